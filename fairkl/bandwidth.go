package fairkl

import (
	"github.com/fairkl/fairkl-go/internal/api"
	"github.com/fairkl/fairkl-go/internal/check"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/kernel"
	"github.com/fairkl/fairkl-go/internal/recipe"
)

// FixBandwidth returns k with every median bandwidth in it replaced by its value
// on the rows of x. The result is the same function on any data, as a model
// needs between fitting and predicting. A kernel without a median is unchanged.
func FixBandwidth[F Float](k Kernel, x Matrix[F], opts ...Option) (_ Kernel, err error) {
	c, err := begin(opts, []check.Input[F]{check.Named("x", x)}, k.check())
	if err != nil {
		return Kernel{}, err
	}
	defer c.End(&err)
	fixed, err := api.FixBandwidth(c.Engine, k.recipe(), x.view())
	return Kernel(fixed), err
}

// resolve returns k with its bandwidths chosen from the samples, if it has none.
func (c *call[F]) resolve(k Kernel, samples ...dense.Matrix[F]) (kernel.Spec, error) {
	err := c.Resolve((*recipe.Kernel)(&k), samples...)
	return k.recipe().Spec(), err
}

// resolveBetween is resolve for a matrix between x and y, which count once if they are the same.
func (c *call[F]) resolveBetween(k Kernel, x, y dense.Matrix[F]) (kernel.Spec, error) {
	if x.Same(y) {
		return c.resolve(k, x)
	}
	return c.resolve(k, x, y)
}
