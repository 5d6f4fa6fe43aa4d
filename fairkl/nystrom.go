package fairkl

import (
	"github.com/fairkl/fairkl-go/internal/check"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/features"
)

// Nystrom returns Kxz Kzz⁺ Kzx, the n × n approximation of [Gram](k, x) through
// the rows of landmarks (Williams and Seeger, 2001). It is exactly symmetric.
// [RBFMedian] takes its bandwidth from the landmarks.
//
// Kzz is factored in float64. A landmark that float64 cannot tell from a
// combination of the others, such as a repeated one, changes nothing.
func Nystrom[F Float](k Kernel, x, landmarks Matrix[F], opts ...Option) (_ Matrix[F], err error) {
	in := []check.Input[F]{check.Named("x", x), check.Named("landmarks", landmarks)}
	c, err := begin(opts, in, k.check(), check.SameCols(in[0], in[1]))
	if err != nil {
		return Matrix[F]{}, err
	}
	defer c.End(&err)
	return c.approximate(x, landmarks.Rows, func(part engine.Call) (*features.Nystrom[F], error) {
		spec, err := c.resolve(k, landmarks.view())
		if err != nil {
			return nil, err
		}
		return features.NewNystrom(part, part.Arena, spec, landmarks.view())
	})
}

// NystromFromGram is [Nystrom] for the n × m matrix kxz and the symmetric m × m
// matrix kzz, which may be singular or indefinite.
//
// The pseudo-inverse leaves out what is within rounding of 0, and so does not
// amplify noise. That is float32's rounding if kzz has the digits of a float32,
// whatever F is. Where kzz is ill conditioned, Nystrom can therefore keep more.
func NystromFromGram[F Float](kxz, kzz Matrix[F], opts ...Option) (_ Matrix[F], err error) {
	in := []check.Input[F]{check.Named("kxz", kxz), check.Named("kzz", kzz)}
	c, err := begin(opts, in, in[1].Square(), check.SameCols(in[0], in[1]))
	if err != nil {
		return Matrix[F]{}, err
	}
	defer c.End(&err)
	return c.approximate(kxz, kzz.Rows, func(part engine.Call) (*features.Nystrom[F], error) {
		n, err := features.NystromOfGram(part, kzz.view())
		return n, check.Blame("kzz", err)
	})
}

// approximate returns the approximation on x by the map that build makes from m landmarks.
func (c *call[F]) approximate(x Matrix[F], m int, build func(engine.Call) (*features.Nystrom[F], error)) (Matrix[F], error) {
	if err := c.fitsNystrom(x.Rows, m); err != nil {
		return Matrix[F]{}, err
	}
	return c.fill(x.Rows, x.Rows, func(dst dense.Matrix[F]) error {
		share := float64(m) / float64(m+x.Rows)
		n, err := build(c.Engine.Part(0, share*share))
		if err != nil {
			return err
		}
		return n.Approximate(c.Engine.Part(share*share, 1), dst, x.view())
	})
}

// fitsNystrom checks the workspace for n rows and m landmarks: the features,
// plain and packed, and a few square matrices of float64.
func (c *call[F]) fitsNystrom(n, m int) error { return c.Fits(2*n+m*dense.Pick[F](10, 5), m) }

// NewNystromMap returns the map from a row to one feature for each row of
// landmarks, which it copies. The dot products of the features are the [Nystrom]
// approximation of k. If Kzz has a lower rank, the last features are 0.
//
// A kernel that is indefinite on the landmarks has no features: [ErrNotPositiveDefinite].
func NewNystromMap[F Float](k Kernel, landmarks Matrix[F], opts ...Option) (_ *FeatureMap[F], err error) {
	c, err := begin(opts, []check.Input[F]{check.Named("landmarks", landmarks)}, k.check())
	if err != nil {
		return nil, err
	}
	defer c.End(&err)
	if err := c.fitsNystrom(0, landmarks.Rows); err != nil {
		return nil, err
	}
	fixed := k.recipe()
	if err := c.Resolve(&fixed, landmarks.view()); err != nil {
		return nil, err
	}
	n, err := features.NewNystrom(c.Engine, new(engine.Arena), fixed.Spec(), landmarks.view())
	if err != nil {
		return nil, err
	}
	if n.Negative() > 0 {
		return nil, check.Fail(ErrNotPositiveDefinite, "%v has %d negative eigenvalues on the landmarks, so no features give it", fixed, n.Negative())
	}
	return &FeatureMap[F]{n, Kernel(fixed)}, nil
}

// SampleLandmarks returns a copy of count different rows of x, in their order, for
// [NewNystromMap]. Every such set is equally likely. A seed gives the same rows in
// every release and on every machine.
func SampleLandmarks[F Float](x Matrix[F], count int, seed uint32, opts ...Option) (_ Matrix[F], err error) {
	in := []check.Input[F]{check.Named("x", x)}
	c, err := begin(opts, in, check.Positive("the number of landmarks", float64(count)), in[0].AtLeast(count, "choosing the landmarks"))
	if err != nil {
		return Matrix[F]{}, err
	}
	defer c.End(&err)
	return c.fill(count, x.Cols, func(dst dense.Matrix[F]) error {
		for i, from := range features.DrawRows(x.Rows, count, seed) {
			copy(dst.Row(i), x.Row(from))
		}
		_, err := engine.Largest(dst)
		return err
	})
}
