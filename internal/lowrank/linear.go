package lowrank

import (
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// newLinear takes the columns themselves as features, about their middle.
func newLinear[T dense.Float](c engine.Call, x dense.Stack[T], d Demand) (*Factor, error) {
	if d.EachRow {
		return nil, ErrTooCostly // it has no Range
	}
	middle := engine.Widen(c.Arena, dense.Of(1, x.Cols(), engine.Middle(c.Arena, x...))).Data
	zeros := engine.Zeros[float64](c.Arena, BandRows)
	fill := func(band dense.Matrix[float64], rows Rows, a *engine.Arena) {
		routines, features, points := simd.For[float64](), Features(band), gather(a, x, rows)
		whole := rows.Count / routines.Lanes * routines.Lanes
		routines.Transpose(features, points.View(0, 0, whole, points.Cols))
		for k := whole; k < rows.Count; k++ {
			for j, value := range points.Row(k) {
				features.Row(j)[k] = value
			}
		}
		routines.Offset(features, features, 0, 1, middle, zeros)
	}
	return &Factor{Rank: x.Cols(), Rounding: Epsilon, Cycles: 4 + 2*float64(x.Cols()), fill: fill}, nil
}
