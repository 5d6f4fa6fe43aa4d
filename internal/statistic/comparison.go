package statistic

import (
	"math"
	"slices"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
)

// Comparison is the HSIC between the layers of two lists, and of each with itself,
// or a sum of those over batches. It never changes, and its zero value is no batch.
type Comparison struct {
	// Products has a row for each layer of the first list, and a column for each of the second.
	Products dense.Matrix[float64]
	// Norms and Exponents have the first list and then the second. A layer's
	// Gram matrix is in units of 2^exponent, and its norm is 0 if it is constant.
	Norms, Exponents []float64
}

// Compare computes each layer's kernel once, and but once if both lists are the same.
// All layers have the same number of rows.
func Compare[T dense.Float](c engine.Call, xs, ys []Sample[T], debiased bool) (Comparison, error) {
	all := slices.Concat(xs, ys)
	twice := slices.EqualFunc(xs, ys, func(x, y Sample[T]) bool { return x.Kernel == y.Kernel && x.Data.Same(y.Data) })

	var varying []Sample[T]
	plan, place := layerPairs{within: twice}, make([]int, len(all))
	for i, layer := range all {
		switch {
		case twice && i >= len(xs):
			place[i] = place[i-len(xs)]
		case layer.constant():
			if _, err := engine.Largest(layer.Data); err != nil {
				return Comparison{}, err
			}
			place[i] = -1
		default:
			place[i], varying = len(varying), append(varying, layer)
		}
		if i < len(xs) {
			plan.split = len(varying)
		}
	}
	plan.count = len(varying)
	products, exponents, err := alignLayers(c, varying, plan, debiased)
	if err != nil {
		return Comparison{}, err
	}

	n := float64(all[0].Data.Rows)
	entries := n * n
	if debiased {
		entries = n * (n - 3)
	}
	result := newComparison(len(xs), len(ys))
	for i, k := range place {
		if k < 0 {
			continue
		}
		result.Norms[i], result.Exponents[i] = products.Row(k)[k]/entries, exponents[k]
		for j, l := range place[len(xs):] {
			if i >= len(xs) || l < 0 {
				continue
			}
			product := products.Row(min(k, l))[max(k, l)] / entries
			if !debiased && xs[i].Kernel.IsPositive() && ys[j].Kernel.IsPositive() {
				product = max(product, 0) // only rounding makes it negative
			}
			result.Products.Row(i)[j] = product
		}
	}
	return result, nil
}

func newComparison(rows, cols int) Comparison {
	return Comparison{dense.Of(rows, cols, make([]float64, rows*cols)), make([]float64, rows+cols), make([]float64, rows+cols)}
}

// Plus returns the sum of two comparisons of the same shape, either of which may be empty.
func (a Comparison) Plus(b Comparison) Comparison {
	if a.Norms == nil {
		return b
	} else if b.Norms == nil {
		return a
	}
	sum := newComparison(a.Products.Rows, a.Products.Cols)
	for _, term := range [2]Comparison{a, b} {
		factors := make([]float64, len(sum.Norms))
		for i := range factors {
			if term.Norms[i] > 0 {
				sum.Exponents[i] = max(a.exponent(i), b.exponent(i))
				factors[i] = math.Exp2(term.Exponents[i] - sum.Exponents[i])
				sum.Norms[i] += term.Norms[i] * factors[i] * factors[i]
			}
		}
		for i := range sum.Products.Rows {
			for j, product := range term.Products.Row(i) {
				sum.Products.Row(i)[j] += product * factors[i] * factors[sum.Products.Rows+j]
			}
		}
	}
	return sum
}

// exponent is that of a layer, or −∞ for a constant one, which fits any unit.
func (a Comparison) exponent(layer int) float64 {
	if a.Norms[layer] > 0 {
		return a.Exponents[layer]
	}
	return math.Inf(-1)
}

// CKA fills dst, which has the shape of Products.
func (a Comparison) CKA(dst dense.Matrix[float64]) {
	for i := range dst.Rows {
		for j, product := range a.Products.Row(i) {
			other := dst.Rows + j
			pair := alignment{kl: product, kk: a.Norms[i], ll: a.Norms[other], exponent: a.exponent(i) + a.exponent(other)}
			switch {
			case pair.kk > pair.ll:
				pair.kk, pair.ll = pair.ll, pair.kk // so that a list against itself is exactly symmetric
			case pair.kk == pair.kl && pair.ll == pair.kl && pair.kl > 0:
				pair.kl, pair.kk, pair.ll = 1, 1, 1 // and has a diagonal of exactly 1
			}
			dst.Row(i)[j] = pair.value(0, Request{Normalized: true})
		}
	}
}
