package statistic

import (
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/lowrank"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// Rows of one level have the same features. So the other side's may be added up
// level by level, and only those sums be multiplied.

// talliedSide returns the side by whose levels it is cheapest to add, if that beats multiplying.
func talliedSide(n int, factors [2]*lowrank.Factor) (side int, ok bool) {
	least := float64(n) * lowrank.ProductCycles(factors[0], factors[1])
	for s, f := range factors {
		if levels := len(f.Levels.First); 0 < levels && levels <= lowrank.BandRows {
			if cycles := tallyCycles(n, f, factors[1-s]); cycles < least {
				side, ok, least = s, true, cycles
			}
		}
	}
	return side, ok
}

// tallyCycles returns the cost of one cell, with its share of transposing.
func tallyCycles(n int, tallied, other *lowrank.Factor) float64 {
	return float64(n)*(2+0.6*float64(other.Height())) + 4*float64(len(tallied.Levels.First))*lowrank.ProductCycles(tallied, other)
}

// tallyOrders is multiplyOrders by the levels of side s.
func tallyOrders(c engine.Call, rowCycles float64, factors [2]*lowrank.Factor, orders [2][][]int32, s int) (dense.Matrix[float64], error) {
	routines, levels := simd.For[float64](), factors[s].Levels
	count, height, width := len(levels.First), factors[s].Height(), len(orders[1-s])*factors[1-s].Height()
	padded, wide := engine.RoundUp(count, routines.Lanes), engine.RoundUp(width, routines.Lanes) // for transposing
	tallies, err := lowrank.Sum(c, lowrank.NewRun(0, len(levels.Of)), rowCycles, len(orders[s])*padded, wide,
		func(a *engine.Arena, sums dense.Matrix[float64]) func(lowrank.Rows) {
			room, byRow := lowrank.NewBands(a, wide), engine.TakeMatrix[float64](a, lowrank.BandRows, wide)
			chosen := engine.Indices(a, lowrank.BandRows)
			clear(room.Data[width*room.Stride:])
			return func(rows lowrank.Rows) {
				stack := stackOrders(a, room, factors[1-s], orders[1-s], rows)
				routines.Transpose(byRow.View(0, 0, stack.Cols, wide), stack)
				for k, order := range orders[s] {
					for i, row := range order[rows.First:][:rows.Count] { // apart, so that the cache misses overlap
						chosen[i] = levels.Of[row]
					}
					for i, level := range chosen[:rows.Count] {
						routines.Accumulate(sums.Row(k*padded+int(level)), byRow.View(i, 0, 1, wide))
					}
				}
			}
		})

	band := factors[s].Fill(lowrank.NewBands(c.Arena, height), lowrank.Rows{Count: count, Order: levels.First}, c.Arena)
	shape := [2]int{len(orders[0]) * factors[0].Height(), len(orders[1]) * factors[1].Height()}
	total, byLevel := dense.Of(shape[0], shape[1], engine.Zeros[float64](c.Arena, shape[0]*shape[1])), engine.TakeMatrix[float64](c.Arena, width, padded)
	for k := range orders[s] {
		routines.Transpose(byLevel, tallies.View(k*padded, 0, padded, width))
		if s == 0 {
			engine.AddInner(total.View(k*height, 0, height, width), band, byLevel)
		} else {
			engine.AddInner(total.View(0, k*height, width, height), byLevel, band)
		}
	}
	return total, err
}
