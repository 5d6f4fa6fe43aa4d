package scatter

import (
	"gonum.org/v1/gonum/floats"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// narrowColumns is the most columns, on both sides together, at which visitNarrowPairs is the faster.
const narrowColumns = 12

// visitNarrowPairs is VisitPairs for sides that would leave most of a tile empty.
// It fills the vectors with rows instead of columns.
func visitNarrowPairs[T dense.Float](c engine.Call, sides [2]engine.Columns[T], withNorms bool, visit func(p, i, j int, row []float64)) ([2][]float64, error) {
	const band = 2048
	n, split, width := sides[0].Rows, sides[0].Cols, sides[0].Cols+sides[1].Cols
	// As in Visit, a sum in T is short, since few sums have no others to average their errors with.
	run := 32 * simd.For[T]().Lanes
	ones := engine.Bias[T](c.Arena, run, 1)
	// The last row has the sums of the columns.
	sums := dense.Of(width+1, width, engine.Zeros[float64](c.Arena, (width+1)*width))
	work := engine.Work{Tasks: engine.Pieces(n, band), Cycles: float64(n) * float64(width*dense.SizeOf[T]()) / 4}
	err := engine.Reduce(c, work, len(sums.Data), engine.Funcs{
		Func: func(t engine.Task) {
			top := t.Index * band
			columns := transposeShifted(t.Arena, sides, top, min(band, n-top))
			for k := 0; k < columns.Cols; k += run {
				part := columns.View(0, k, width, min(run, columns.Cols-k))
				engine.AddInner(dense.Of(width, width, t.Sums), part, part)
				simd.For[T]().MatVec(t.Sums[width*width:], part, ones)
			}
		},
		Then: func(t engine.Task) { engine.Add(sums.Data, t.Sums) },
	})
	rest := sums.Row(width)
	floats.Scale(1/float64(n), rest)
	for i := range width {
		row := sums.Row(i)
		floats.AddScaled(row, -float64(n)*rest[i], rest)
		switch {
		case i < split:
			if visit(0, i, 0, row[split:]); withNorms {
				visit(1, i, i, row[i:split])
			}
		case withNorms:
			visit(2, i-split, i-split, row[i:])
		}
	}
	return [2][]float64{rest[:split], rest[split:]}, err
}

// transposeShifted returns count rows of the shifted sides as columns, padded with zeros to whole vectors.
func transposeShifted[T dense.Float](a *engine.Arena, sides [2]engine.Columns[T], top, count int) dense.Matrix[T] {
	routines := simd.For[T]()
	columns := engine.TakeMatrix[T](a, sides[0].Cols+sides[1].Cols, engine.RoundUp(count, routines.Lanes))
	zeros, whole, first := engine.Zeros[T](a, count), count-count%routines.Lanes, 0
	for _, side := range sides {
		rows, dst := side.View(top, 0, count, side.Cols), columns.View(first, 0, side.Cols, count)
		src := dst
		if side.Stride == 1 {
			src = dense.Of(1, count, rows.Data)
		} else {
			routines.Transpose(dst, rows.View(0, 0, whole, side.Cols))
			for i := whole; i < count; i++ {
				for j, value := range rows.Row(i) {
					dst.Row(j)[i] = value
				}
			}
		}
		routines.Offset(dst, src, 0, 1, side.Shift, zeros)
		first += side.Cols
	}
	for j := range columns.Rows {
		clear(columns.Row(j)[count:])
	}
	return columns
}
