package statistic

import (
	"slices"

	"github.com/fairkl/fairkl-go/internal/centering"
	"github.com/fairkl/fairkl-go/internal/compensated"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/scatter"
)

// With linear kernels and centered columns, ⟨XXᵀ, YYᵀ⟩ = ‖XᵀY‖², which takes
// O(nd²) where tiles take O(n²d).

// tileOverhead is the cost of the sums over a pair of entries, in multiply-adds.
const tileOverhead = 12

func featureSpaceIsCheaper(n, dx, dy int, r Request) bool {
	x, y := float64(dx), float64(dy)
	cost := x * y
	if r.Normalized || r.Debiased && r.careful {
		cost += (x*x + y*y) / 2
	}
	return cost < float64(n)*(x+y+tileOverhead)/2
}

func alignFeatures[T dense.Float](c engine.Call, x, y dense.Matrix[T], r Request) (alignment, error) {
	var sides [2]engine.Columns[T]
	for s, m := range [2]dense.Matrix[T]{x, y} {
		mean, err := scatter.Mean(c, m)
		if err != nil {
			return alignment{}, err
		}
		sides[s] = engine.Columns[T]{Matrix: m, Shift: engine.Rounded[T](c.Arena, mean)}
	}
	withNorms := r.Normalized || r.Debiased && r.careful
	products, rests, err := scatter.Norms(c, sides, withNorms)
	if err != nil {
		return alignment{}, err
	}
	least := products[0]
	if withNorms {
		least = min(products[1], products[2])
	}
	if least < underflow[T]() && !r.careful {
		return alignment{}, errImprecise
	}
	if r.Debiased {
		if err := debias(c.Part(1, 1), &products, sides, rests, withNorms); err != nil {
			return alignment{}, err
		}
	}
	return alignment{kl: products[0], kk: products[1], ll: products[2]}, engine.Finite(products[:]...)
}

// HarmlessDiagonal returns by how much a squared norm may shrink when its diagonal is left out.
func HarmlessDiagonal[T dense.Float]() float64 { return dense.Pick[T, float64](4, 4096) }

// debias turns inner products of centered matrices into those of U-centered
// ones. Their rows sum to zero, so only the diagonals are needed.
func debias[T dense.Float](c engine.Call, products *[3]float64, sides [2]engine.Columns[T], rests [2][]float64, withNorms bool) (err error) {
	var diagonals [2][]float64
	for s, side := range sides {
		if diagonals[s], err = scatter.Spreads(c, side.Matrix, side.Shift, rests[s]); err != nil {
			return err
		}
	}
	shrinkage := 1.0
	for p, pair := range Pairs {
		k, l, centered := diagonals[pair[0]], diagonals[pair[1]], products[p]
		if p > 0 && !withNorms {
			shrinkage *= 1 + compensated.Dot(k, k)/typicalNorm(sides[p-1], rests[p-1], k)
			continue
		}
		products[p] = lessDiagonals(centered, k, l)
		if p > 0 && centered > HarmlessDiagonal[T]()*products[p] {
			return errImprecise // one row outweighs the others
		}
	}
	if !(shrinkage <= HarmlessDiagonal[T]()*HarmlessDiagonal[T]()) {
		return errImprecise
	}
	return nil
}

// lessDiagonals is debias for one inner product, of matrices with the diagonals k and l.
func lessDiagonals(centered float64, k, l []float64) float64 {
	both := compensated.Dot(k, l)
	return centering.UProduct(float64(len(k)), centered-both, both, compensated.Sum(k)*compensated.Sum(l))
}

// typicalNorm is a low guess at the squared norm of a U-centered linear Gram
// matrix, for HSIC, which needs that only to tell how much its sums have cancelled.
func typicalNorm[T dense.Float](x engine.Columns[T], rest, diagonal []float64) float64 {
	perRow, overall := centering.Weights(x.Rows, true)
	constant := compensated.Sum(diagonal) * overall
	var squares [engine.SamplePairs]float64
	for k := range squares {
		i, j := engine.SamplePair(k, x.Rows, x.Rows)
		entry, first, second := (diagonal[i]+diagonal[j])*perRow-constant, x.Row(i), x.Row(j)
		for col, shift := range x.Shift {
			entry += (float64(first[col]-shift) - rest[col]) * (float64(second[col]-shift) - rest[col])
		}
		squares[k] = entry * entry
	}
	slices.Sort(squares[:])
	return squares[len(squares)/2] * float64(x.Rows) * float64(x.Rows)
}
