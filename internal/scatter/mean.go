package scatter

import (
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// Mean returns the mean of the rows of x.
func Mean[T dense.Float](c engine.Call, x dense.Matrix[T]) ([]float64, error) {
	mean, bands := engine.Zeros[float64](c.Arena, x.Cols), engine.NewBands(x)
	err := engine.Reduce(c.Aside(), bands.Work(), x.Cols, engine.Funcs{
		Func: func(t engine.Task) {
			_, rows := bands.At(t.Index)
			if wide, together := sideBySide(rows); together > 0 {
				sums := engine.Zeros[float64](t.Arena, wide.Cols)
				simd.For[T]().Accumulate(sums, wide)
				simd.For[float64]().Accumulate(t.Sums, dense.Of(together, x.Cols, sums))
				rows = rows.View(wide.Rows*together, 0, rows.Rows%together, x.Cols)
			}
			simd.For[T]().Accumulate(t.Sums, rows)
		},
		Then: func(t engine.Task) { engine.Add(mean, t.Sums) },
	})
	if err != nil {
		return nil, err
	}
	for j := range mean {
		mean[j] /= float64(x.Rows)
	}
	return mean, engine.Finite(mean...)
}

// Spreads returns each row's squared distance from the point origin + rest.
// The two parts hold more digits of the mean than one T can.
func Spreads[T dense.Float](c engine.Call, x dense.Matrix[T], origin []T, rest []float64) ([]float64, error) {
	return scaledSpreads(c, x, origin, rest, 1)
}

// scaledSpreads multiplies the distances by scale, which keeps their squares in range.
func scaledSpreads[T dense.Float](c engine.Call, x dense.Matrix[T], origin []T, rest []float64, scale T) ([]float64, error) {
	norms, bands := engine.Take[float64](c.Arena, x.Rows), engine.NewBands(x)
	how := engine.Packing[T]{Shift: engine.Rounded[T](c.Arena, rest), Scale: scale, Chunk: 32}
	return norms, engine.Each(c.Aside(), bands.Work(), engine.Func(func(t engine.Task) {
		top, rows := bands.At(t.Index)
		if x.Cols < engine.LongRow {
			copy(norms[top:], engine.PackHere(t, ShiftRows(t.Arena, rows, origin), how).Norms)
			return
		}
		for i := range rows.Rows {
			norms[top+i] = engine.Spread(rows.Row(i), origin, how.Shift, scale)
		}
	}))
}

// ShiftRows returns a copy of x with origin taken from each row.
func ShiftRows[T dense.Float](a *engine.Arena, x dense.Matrix[T], origin []T) dense.Matrix[T] {
	shifted, done := engine.TakeMatrix[T](a, x.Rows, x.Cols), 0
	if wide, together := sideBySide(x); together > 0 {
		origins := engine.Take[T](a, wide.Cols)
		for j := range origins {
			origins[j] = origin[j%x.Cols]
		}
		simd.For[T]().Offset(dense.Of(wide.Rows, wide.Cols, shifted.Data), wide, 0, 1, engine.Zeros[T](a, wide.Rows), origins)
		done = wide.Rows * together
	}
	left := x.Rows - done
	simd.For[T]().Offset(shifted.View(done, 0, left, x.Cols), x.View(done, 0, left, x.Cols), 0, 1, engine.Zeros[T](a, left), origin)
	return shifted
}

// sideBySide views narrow rows that follow one another in memory as wider ones, which
// fill the vectors. together is how many make one, or 0. The last few may be left out.
func sideBySide[T dense.Float](x dense.Matrix[T]) (wide dense.Matrix[T], together int) {
	if together = 128 / x.Cols / 8 * 8; x.Stride != x.Cols || together == 0 || x.Rows <= together {
		return wide, 0
	}
	return dense.Of(x.Rows/together, together*x.Cols, x.Data), together
}
