package fairkl

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/fairkl/fairkl-go/internal/check"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/statistic"
)

// CKAMatrix returns the len(xs) × len(ys) matrix of the [CKA] of xs[i] under kx and
// ys[j] under ky. These layers have the same rows, and any numbers of columns.
//
// Each layer's kernel is computed once, and no n × n matrix is stored. To compare
// a network's layers with each other, give the same list and kernel twice.
func CKAMatrix[F Float](kx, ky Kernel, xs, ys []Matrix[F], opts ...Option) (Matrix[float64], error) {
	comparison, err := compare(kx, ky, xs, ys, opts)
	if err != nil {
		return Matrix[float64]{}, err
	}
	return ckaOf(comparison, opts)
}

// ckaOf ends a call whose result is float64, whatever the type of its input.
func ckaOf(comparison statistic.Comparison, opts []Option) (_ Matrix[float64], err error) {
	c, err := begin[float64](opts, nil)
	if err != nil {
		return Matrix[float64]{}, err
	}
	defer c.End(&err)
	return c.fill(comparison.Products.Rows, comparison.Products.Cols, func(dst dense.Matrix[float64]) error {
		comparison.CKA(dst)
		return nil
	})
}

func compare[F Float](kx, ky Kernel, xs, ys []Matrix[F], opts []Option) (none statistic.Comparison, err error) {
	in := slices.Concat(layerInputs("xs", xs), layerInputs("ys", ys))
	problem := cmp.Or(kx.check(), ky.check())
	if len(xs) == 0 || len(ys) == 0 {
		problem = check.Fail(ErrEmpty, "xs has %d layers and ys has %d", len(xs), len(ys))
	}
	for _, layer := range in {
		problem = cmp.Or(problem, check.SameRows(in[0], layer))
	}
	c, err := begin(opts, in, problem)
	if err != nil {
		return none, err
	}
	defer c.End(&err)
	defer func() { // End knows only the first few inputs
		for i := 0; i < len(in) && err == engine.ErrNotFinite; i++ {
			err = cmp.Or(in[i].Finite(), err)
		}
	}()
	request, err := c.request(true)
	if err != nil {
		return none, err
	}
	// A few sums for each pair of layers, on each thread.
	const sumsOfPair = 16
	if err := c.Affords(sumsOfPair*float64(len(in))*float64(len(in)), "comparing %d layers with %d", len(xs), len(ys)); err != nil {
		return none, err
	}

	layers := make([]statistic.Sample[F], len(in))
	for i, layer := range in {
		k, twin := kx, i-len(xs)
		if twin >= 0 {
			k = ky
		}
		layers[i].Data = layer.Matrix
		if 0 <= twin && twin < len(xs) && kx == ky && layers[twin].Data.Same(layers[i].Data) {
			layers[i] = layers[twin] // which spares a second median
		} else if layers[i].Kernel, err = c.resolve(k, layers[i].Data); err != nil {
			return none, err
		}
	}
	return statistic.Compare(c.Engine, layers[:len(xs)], layers[len(xs):], request.Debiased)
}

func layerInputs[F Float](name string, layers []Matrix[F]) []check.Input[F] {
	in := make([]check.Input[F], len(layers))
	for i, layer := range layers {
		in[i] = check.Named(fmt.Sprintf("%s[%d]", name, i), layer)
	}
	return in
}
