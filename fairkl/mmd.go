package fairkl

import (
	"cmp"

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
	defer c.end(&err)
	return statistic.Discrepancy(c.engine, spec, x.view(), y.view(), c.debiased)
}

// beginDiscrepancy is begin for two samples of one space, whose bandwidth it chooses.
func beginDiscrepancy[F Float](k Kernel, x, y Matrix[F], opts []Option, problem error) (c call[F], spec kernel.Spec, err error) {
	in := []input[F]{{"x", x}, {"y", y}}
	if c, err = begin(opts, in, k.check(), sameCols(in[0], in[1]), problem); err != nil {
		return c, spec, err
	}
	if err = c.twoRowsIfDebiased(); err == nil {
		spec, err = c.resolve(k, x.view(), y.view())
	}
	if err != nil {
		c.end(&err)
	}
	return c, spec, err
}

// MMDFromGram is [MMD] for matrices that are already computed: kxx is n × n,
// kyy is m × m and kxy is n × m.
func MMDFromGram[F Float](kxx, kyy, kxy Matrix[F], opts ...Option) (_ float64, err error) {
	in := []input[F]{{"kxx", kxx}, {"kyy", kyy}, {"kxy", kxy}}
	c, err := begin(opts, in, in[0].square(), in[1].square(), sameRows(in[0], in[2]), sameCols(in[1], in[2]))
	if err != nil {
		return 0, err
	}
	defer c.end(&err)
	if err := c.twoRowsIfDebiased(); err != nil {
		return 0, err
	}
	return statistic.DiscrepancyOfGrams(c.engine, kxx.view(), kyy.view(), kxy.view(), c.debiased)
}

func (c *call[F]) twoRowsIfDebiased() error {
	if !c.debiased {
		return nil
	}
	return cmp.Or(c.inputs[0].atLeast(2, "the debiased estimator"), c.inputs[1].atLeast(2, "the debiased estimator"))
}
