package fairkl

import (
	"slices"
	"strings"
	"sync"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/kernel"
	"github.com/fairkl/fairkl-go/internal/median"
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
func (c *call[F]) resolve(k Kernel, samples ...dense.Matrix[F]) (kernel.Spec, error) {
	if err := c.fitsKernel(k, samples); err != nil {
		return kernel.Spec{}, err
	}
	k, err := fixBandwidth(c.engine.Aside(), k, samples...)
	return k.spec, err
}

// fitsKernel checks the workspace that k takes beyond any other kernel's: two copies
// of the rows for each further part, and two of a caller's features.
func (c *call[F]) fitsKernel(k Kernel, rows dense.Stack[F]) error {
	if k.recipe == nil {
		return nil
	}
	width := float64(k.recipe.size-1)*float64(rows.Cols()) + float64(k.recipe.features)
	return c.affords(2*float64(rows.Rows())*width, "the kernel's workspace for %d × %d rows", rows.Rows(), rows.Cols())
}

// resolveBetween is resolve for a matrix between x and y, which count once if they are the same.
func (c *call[F]) resolveBetween(k Kernel, x, y dense.Matrix[F]) (kernel.Spec, error) {
	if x.Same(y) {
		return c.resolve(k, x)
	}
	return c.resolve(k, x, y)
}

func fixBandwidth[F Float](c engine.Call, k Kernel, samples ...dense.Matrix[F]) (Kernel, error) {
	if !k.median {
		return k, nil
	}
	// The copy is what escapes to the heap, so other kernels allocate nothing.
	pooled := append([]dense.Matrix[F](nil), samples...)
	return k.withMedians(func(metric median.Metric) (float64, error) {
		return median.Distance(c, metric, pooled...)
	})
}

// withMedians makes k again with its bandwidths in place, and finds no median twice.
func (k Kernel) withMedians(find func(median.Metric) (float64, error)) (Kernel, error) {
	return k.withBandwidths(
		sync.OnceValues(func() (float64, error) { return find(median.Euclidean) }),
		sync.OnceValues(func() (float64, error) { return find(median.Absolute) }))
}

// withMedian returns k with the median for its last argument.
func (k Kernel) withMedian() Kernel {
	open := called(k.recipe.name+"Median", k.recipe.args[:len(k.recipe.args)-1]...).is(k.spec, k.err)
	open.median = true
	return open
}

// withBandwidths makes k again, with the medians of the two distances in place.
func (k Kernel) withBandwidths(euclidean, absolute func() (float64, error)) (_ Kernel, err error) {
	if !k.median {
		return k, nil
	}
	if k.recipe == nil {
		sigma, err := euclidean()
		return RBF(sigma), err
	}
	args := slices.Clone(k.recipe.args)
	if name, open := strings.CutSuffix(k.recipe.name, "Median"); open {
		median := euclidean
		if name == "Laplacian" {
			median = absolute
		}
		sigma, err := median()
		return construct(name, append(args, sigma)), err
	}
	for i, arg := range args {
		if part, ok := arg.(Kernel); ok {
			if args[i], err = part.withBandwidths(euclidean, absolute); err != nil {
				return Kernel{}, err
			}
		}
	}
	return construct(k.recipe.name, args), nil
}
