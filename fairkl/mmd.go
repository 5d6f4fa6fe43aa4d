package fairkl

import (
	"cmp"

	"github.com/fairkl/fairkl-go/internal/check"
	"github.com/fairkl/fairkl-go/internal/kernel"
	"github.com/fairkl/fairkl-go/internal/statistic"
)

// MMD returns the squared maximum mean discrepancy between the rows of x and
// those of y: mean Kxx + mean Kyy − 2·mean Kxy. It tends to 0 if both come from
// one distribution.
//
// [Debiased] leaves out the diagonals of Kxx and Kyy. It needs at least 2 rows
// in each sample.
func MMD[F Float](k Kernel, x, y Matrix[F], opts ...Option) (_ float64, err error) {
	c, spec, err := beginDiscrepancy(k, x, y, opts, nil)
	if err != nil {
		return 0, err
	}
	defer c.End(&err)
	return statistic.Discrepancy(c.Engine, spec, x.view(), y.view(), c.Debiased)
}

// beginDiscrepancy is begin for two samples of one space, whose bandwidth it chooses.
func beginDiscrepancy[F Float](k Kernel, x, y Matrix[F], opts []Option, problem error) (c call[F], spec kernel.Spec, err error) {
	in := []check.Input[F]{check.Named("x", x), check.Named("y", y)}
	if c, err = begin(opts, in, k.check(), check.SameCols(in[0], in[1]), problem); err != nil {
		return c, spec, err
	}
	if err = c.twoRowsIfDebiased(); err == nil {
		spec, err = c.resolve(k, x.view(), y.view())
	}
	if err != nil {
		c.End(&err)
	}
	return c, spec, err
}

// MMDFromGram is [MMD] for matrices that are already computed: kxx is n × n,
// kyy is m × m and kxy is n × m.
func MMDFromGram[F Float](kxx, kyy, kxy Matrix[F], opts ...Option) (_ float64, err error) {
	in := []check.Input[F]{check.Named("kxx", kxx), check.Named("kyy", kyy), check.Named("kxy", kxy)}
	c, err := begin(opts, in, in[0].Square(), in[1].Square(), check.SameRows(in[0], in[2]), check.SameCols(in[1], in[2]))
	if err != nil {
		return 0, err
	}
	defer c.End(&err)
	if err := c.twoRowsIfDebiased(); err != nil {
		return 0, err
	}
	return statistic.DiscrepancyOfGrams(c.Engine, kxx.view(), kyy.view(), kxy.view(), c.Debiased)
}

func (c *call[F]) twoRowsIfDebiased() error {
	if !c.Debiased {
		return nil
	}
	return cmp.Or(c.Inputs[0].AtLeast(2, "the debiased estimator"), c.Inputs[1].AtLeast(2, "the debiased estimator"))
}
