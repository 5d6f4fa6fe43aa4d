package stream

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/fairkl/fairkl-go/internal/centering"
	"github.com/fairkl/fairkl-go/internal/compensated"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/simd"
	"github.com/fairkl/fairkl-go/internal/statistic"
)

// align returns the inner products for the rows of s and, if it is debiased, those
// of apart, which it overwrites. Entries between those and the rest come from the
// scatter matrices, and entries among them are computed one by one.
func (s *summary) align(c engine.Call, apart [2]dense.Matrix[float64]) (a statistic.Products, err error) {
	exponent, count := s.exponent, apart[0].Rows
	for side, m := range apart {
		if largest, _ := engine.Largest(m); largest > 0 && (largest > 0x1p100 || exponent[side] < 0) {
			exponent[side] = max(exponent[side], engine.Exponent[float64](largest))
		}
	}
	s = s.inUnits(exponent)

	var sums [2][]float64 // of the rows apart, once centered
	var grams [2]dense.Matrix[float64]
	var rowSums [2][]float64
	for side, m := range apart {
		floats.Scale(math.Ldexp(1, -exponent[side]), m.Data)
		sums[side], rowSums[side] = engine.Zeros[float64](c.Arena, m.Cols), engine.Zeros[float64](c.Arena, count)
		grams[side] = dense.Of(count, count, engine.Zeros[float64](c.Arena, count*count))
		for i := range count {
			floats.Sub(m.Row(i), s.origin[side])
			floats.Sub(m.Row(i), s.rest[side])
			engine.Add(sums[side], m.Row(i))
			entries := grams[side].Row(i)[:i]
			simd.For[float64]().MatVec(entries, m.View(0, 0, i, m.Cols), m.Row(i))
			engine.Add(rowSums[side], entries)
			rowSums[side][i] = compensated.Sum(entries)
		}
	}

	var products [3]float64
	for p, m := range s.scatters {
		k, l := statistic.Pairs[p][0], statistic.Pairs[p][1]
		norm, err := m.squaredNorm(c.Aside())
		if products[p] = norm; err != nil {
			return a, err
		}
		if !s.debiased {
			continue
		}
		across, err := m.forms(c.Aside(), apart[k], apart[l])
		if err != nil {
			return a, err
		}
		ofSums, err := m.forms(c.Aside(), dense.Of(1, m.rows, sums[k]), dense.Of(1, m.cols, sums[l]))
		if err != nil {
			return a, err
		}
		// Off the diagonal, one of the rest has the row sum zₛ·sumsₛ − aₛ.
		withDiagonal := norm + 2*across + 2*compensated.Dot(grams[k].Data, grams[l].Data)
		along := s.fourth[p] - compensated.Dot(s.third[k][l], sums[l]) - compensated.Dot(s.third[l][k], sums[k]) + ofSums + compensated.Dot(rowSums[k], rowSums[l])
		totals := (compensated.Sum(rowSums[k]) - s.trace[k]) * (compensated.Sum(rowSums[l]) - s.trace[l])
		products[p] = centering.UProduct(s.n+float64(count), withDiagonal-s.fourth[p], along, totals)
		if p > 0 && products[p] <= 0x1p-44*withDiagonal {
			return a, c.Checkpoint(1) // only rounding is left
		}
	}
	a = statistic.Products{OfPairs: products, Exponent: 2 * float64(exponent[0]+exponent[1])}
	return a, c.Checkpoint(1)
}
