package fairkl

import (
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/kernel"
	"github.com/fairkl/fairkl-go/internal/statistic"
)

// FixBandwidth returns k with every median bandwidth in it replaced by its value
// on the rows of x. The result is the same function on any data, as a model
// needs between fitting and predicting. A kernel without a median is unchanged.
func FixBandwidth[F Float](k Kernel, x Matrix[F], opts ...Option) (_ Kernel, err error) {
	c, err := begin(opts, []input[F]{{"x", x}}, k.check())
	if err != nil {
		return Kernel{}, err
	}
	defer c.end(&err)
	return fixBandwidth(c.engine, k, x.view())
}

// resolve returns k with its bandwidths chosen from the samples, if it has none.
func resolve[F Float](c engine.Call, k Kernel, samples ...dense.Matrix[F]) (kernel.Spec, error) {
	k, err := fixBandwidth(c.Aside(), k, samples...)
	return k.spec, err
}

func fixBandwidth[F Float](c engine.Call, k Kernel, samples ...dense.Matrix[F]) (Kernel, error) {
	if !k.median {
		return k, nil
	}
	// The copy is what escapes to the heap, so other kernels allocate nothing.
	sigma, err := statistic.MedianDistance(c, append([]dense.Matrix[F](nil), samples...)...)
	return RBF(sigma), err
}
