package fairkl

import (
	"github.com/fairkl/fairkl-go/internal/check"
	"github.com/fairkl/fairkl-go/internal/statistic"
)

// HSIC returns the Hilbert–Schmidt independence criterion of x and y, whose
// rows are pairs: ⟨K̃, L̃⟩/n², where K̃ and L̃ are the centered Gram matrices of kx
// on x and ky on y. It tends to 0 if x and y are independent.
//
// [Debiased] U-centers instead and divides by n(n−3). It needs at least 4 rows.
func HSIC[F Float](kx, ky Kernel, x, y Matrix[F], opts ...Option) (float64, error) {
	return dependence(kx, ky, x, y, false, opts)
}

// CKA returns the centered kernel alignment ⟨K̃, L̃⟩/(‖K̃‖‖L̃‖), which is [HSIC]
// scaled so that a sample has 1 with itself. It is 0 if either side is constant.
//
// Use [Debiased] unless there are many more rows than columns.
func CKA[F Float](kx, ky Kernel, x, y Matrix[F], opts ...Option) (float64, error) {
	return dependence(kx, ky, x, y, true, opts)
}

// HSICFromGram is [HSIC] for Gram matrices that are already computed.
func HSICFromGram[F Float](k, l Matrix[F], opts ...Option) (float64, error) {
	return dependenceFromGram(k, l, false, opts)
}

// CKAFromGram is [CKA] for Gram matrices that are already computed.
func CKAFromGram[F Float](k, l Matrix[F], opts ...Option) (float64, error) {
	return dependenceFromGram(k, l, true, opts)
}

func dependence[F Float](kx, ky Kernel, x, y Matrix[F], normalized bool, opts []Option) (_ float64, err error) {
	c, samples, request, err := beginDependence(kx, ky, x, y, opts, nil)
	if err != nil {
		return 0, err
	}
	defer c.End(&err)
	request.Normalized = normalized
	return statistic.Dependence(c.Engine, samples[0], samples[1], request)
}

// beginDependence is begin for two paired samples, whose bandwidths it chooses.
func beginDependence[F Float](kx, ky Kernel, x, y Matrix[F], opts []Option, problem error) (c call[F], samples [2]statistic.Sample[F], r statistic.Request, err error) {
	in := []check.Input[F]{check.Named("x", x), check.Named("y", y)}
	if c, err = begin(opts, in, kx.check(), ky.check(), check.SameRows(in[0], in[1]), problem); err != nil {
		return c, samples, r, err
	}
	r, err = c.request(false)
	for s, k := range [2]Kernel{kx, ky} {
		if samples[s].Data = in[s].Matrix; err == nil {
			samples[s].Kernel, err = c.resolve(k, samples[s].Data)
		}
	}
	if err != nil {
		c.End(&err)
	}
	return c, samples, r, err
}

func dependenceFromGram[F Float](k, l Matrix[F], normalized bool, opts []Option) (_ float64, err error) {
	in := []check.Input[F]{check.Named("k", k), check.Named("l", l)}
	c, err := begin(opts, in, in[0].Square(), in[1].Square(), check.SameRows(in[0], in[1]))
	if err != nil {
		return 0, err
	}
	defer c.End(&err)
	request, err := c.request(normalized)
	if err != nil {
		return 0, err
	}
	return statistic.DependenceOfGrams(c.Engine, k.view(), l.view(), request)
}

func (c *call[F]) request(normalized bool) (r statistic.Request, err error) {
	if r.Normalized, r.Debiased = normalized, c.Debiased; c.Debiased {
		err = c.Inputs[0].AtLeast(4, "the debiased estimator")
	}
	return r, err
}
