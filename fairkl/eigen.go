package fairkl

import (
	"errors"
	"slices"

	"github.com/fairkl/fairkl-go/internal/check"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/solve"
)

// Eigen returns the decomposition k = UΛUᵀ of a symmetric n × n matrix: the
// eigenvalues from the greatest down, and the matrix U with a unit vector for each
// as a column. In each vector the entry of greatest magnitude is positive.
//
// It works in float64, in time of order n³. Eigenvalues are accurate relative to
// the largest, so one that should be 0 may come out slightly negative.
func Eigen[F Float](k Matrix[F], opts ...Option) (values []float64, vectors Matrix[F], err error) {
	in := []check.Input[F]{check.Named("k", k)}
	c, err := begin(opts, in, in[0].Square())
	if err != nil {
		return nil, Matrix[F]{}, err
	}
	defer c.End(&err)
	return c.eigen("k", k.Rows, k.Rows, k.Rows*dense.Pick[F](6, 3), func() (solve.Spectrum, error) {
		if err := solve.CheckSymmetric(c.Engine.Aside(), k.view(), solve.Epsilon[F]()); err != nil {
			return solve.Spectrum{}, err
		}
		return solve.Eigen(c.Engine, k.view(), k.Rows)
	})
}

// TopEigen is [Eigen] for the count greatest eigenvalues of [Gram](k, x), which
// is never stored. vectors is n × count.
//
// An iteration is one product like [MulGram]'s. They end when no ‖Kv − λv‖ is
// above [Tolerance] times the largest |λ|: by default 10⁻⁶ in float32 and 10⁻¹¹ in
// float64, and never less than rounding allows. After [MaxIterations], by default
// 300, the best pairs so far come with [ErrNotConverged].
func TopEigen[F Float](k Kernel, x Matrix[F], count int, opts ...Option) (values []float64, vectors Matrix[F], err error) {
	in := []check.Input[F]{check.Named("x", x)}
	c, err := begin(opts, in, k.check(), check.Positive("count", float64(count)), in[0].AtLeast(count, "that count of eigenvalues"))
	if err != nil {
		return nil, Matrix[F]{}, err
	}
	defer c.End(&err)
	stop, err := c.Stop(solve.EigenStop[F]())
	if err != nil {
		return nil, Matrix[F]{}, err
	}
	return c.eigen("the Gram matrix", x.Rows, count, solve.EigenWorkspace[F](x.Rows, count), func() (solve.Spectrum, error) {
		spec, err := c.resolve(k, x.view())
		if err != nil {
			return solve.Spectrum{}, err
		}
		return solve.TopEigen(c.Engine, solve.Gram[F]{Kernel: spec, X: x.view(), Y: x.view()}, x.Rows, count, stop)
	})
}

// eigen returns the count pairs that decompose finds, in a workspace of so many columns.
func (c *call[F]) eigen(name string, n, count, workspace int, decompose func() (solve.Spectrum, error)) ([]float64, Matrix[F], error) {
	if err := c.Fits(n, workspace); err != nil {
		return nil, Matrix[F]{}, err
	}
	vectors, err := c.result(n, count)
	if err != nil {
		return nil, Matrix[F]{}, err
	}
	s, err := decompose()
	if err = check.Blame(name, err); err != nil && !errors.Is(err, ErrNotConverged) {
		return nil, Matrix[F]{}, err
	}
	solve.Transpose(vectors.view(), dense.Convert(engine.TakeMatrix[F](c.Engine.Arena, count, n), s.Vectors))
	return slices.Clone(s.Values), vectors, err
}
