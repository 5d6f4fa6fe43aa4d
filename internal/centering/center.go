// Package centering takes the row and column effects out of a square matrix:
// HKH or, for the debiased estimators, Székely and Rizzo's U-centering.
package centering

import (
	"math"

	"github.com/fairkl/fairkl-go/internal/compensated"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// Apply writes the square matrix k to dst, centered or, if debiased, U-centered.
func Apply[T dense.Float](c engine.Call, dst, k dense.Matrix[T], debiased bool) error {
	n := k.Rows
	job := centerJob[T]{dst: dst, Bands: engine.NewBands(k), debiased: debiased}
	job.Height = engine.RoundUp(job.Height, marginRows)
	job.rows, job.cols = engine.Zeros[float64](c.Arena, n), engine.Zeros[float64](c.Arena, n)
	if err := engine.Reduce(c.Part(0, 0.4), job.Work(), n, marginsJob[T](job)); err != nil {
		return err
	}
	if debiased {
		for i := range n {
			job.rows[i] -= float64(k.Row(i)[i])
			job.cols[i] -= float64(k.Row(i)[i])
		}
	}

	perRow, overall := Weights(n, debiased)
	mean := compensated.Sum(job.rows) * overall
	job.mean, job.rowOffset, job.colOffset = T(mean), engine.Take[T](c.Arena, n), engine.Take[T](c.Arena, n)
	half := (mean + float64(job.mean)) / 2
	// The two sums of a symmetric matrix differ by rounding, which would make the result lopsided.
	if symmetricMargins(job.rows, job.cols, k) {
		job.cols = job.rows
	}
	for i := range n {
		job.rowOffset[i], job.colOffset[i] = T(job.rows[i]*perRow-half), T(job.cols[i]*perRow-half)
	}
	reach, err := engine.Largest(dense.Of(1, n, job.rowOffset), dense.Of(1, n, job.colOffset))
	if err != nil {
		return err
	}
	if err = engine.Each(c.Part(0.4, 1), job.Work(), job); err == nil && reach+max(mean, -mean) > engine.MaxOf[T]()*0x1p-60 {
		_, err = engine.Largest(dst)
	}
	return err
}

// symmetricMargins reports whether the row and column sums agree to within
// the rounding of sums of k's entries, as far as its diagonal shows their size.
func symmetricMargins[T dense.Float](rows, cols []float64, k dense.Matrix[T]) bool {
	var largest, gap float64
	for i := range rows {
		if size := math.Abs(float64(k.Row(i)[i])); size > largest { // max would mind NaN, slowly
			largest = size
		}
		if difference := math.Abs(rows[i] - cols[i]); difference > gap {
			gap = difference
		}
	}
	return gap <= dense.Pick[T](2e-6, 1e-13)*largest*float64(len(rows))
}

// The part of a band that is summed in T.
const marginRows, marginVectors = 32, 64

type centerJob[T dense.Float] struct {
	engine.Bands[T]
	dst      dense.Matrix[T]
	debiased bool

	rows, cols           []float64
	mean                 T
	rowOffset, colOffset []T
}

func (job centerJob[T]) Do(t engine.Task) {
	top, band := job.At(t.Index)
	offset := simd.For[T]().Offset
	if engine.Streams(job.dst) {
		offset = simd.For[T]().StreamOffset
	}
	const callEntries = 1 << 14
	for i, height := 0, engine.Pieces(callEntries, band.Cols); i < band.Rows; i += height {
		rows := band.View(i, 0, min(height, band.Rows-i), band.Cols)
		offset(job.dst.View(top+i, 0, rows.Rows, rows.Cols), rows, job.mean, 1, job.rowOffset[top+i:], job.colOffset)
	}
	for i := top; i < top+band.Rows && job.debiased; i++ {
		job.dst.Row(i)[i] = 0
	}
}

type marginsJob[T dense.Float] centerJob[T]

func (job marginsJob[T]) Do(t engine.Task) {
	routines := simd.For[T]()
	top, band := job.At(t.Index)
	width, partial := marginVectors*routines.Lanes, engine.Take[T](t.Arena, engine.RoundUp(band.Cols, routines.Lanes))
	height := marginRows
	if band.Cols > width {
		height = 4 // from end to end, which are few enough streams for the prefetcher
	}
	for strip := 0; strip < band.Rows; strip += marginRows {
		clear(partial)
		for i := strip; i < min(strip+marginRows, band.Rows); i += height {
			for j := 0; j < band.Cols; j += width {
				routines.Margins(band.View(i, j, min(height, band.Rows-i), min(width, band.Cols-j)), job.rows[top+i:], partial[j:])
			}
		}
		routines.Accumulate(t.Sums, dense.Of(1, band.Cols, partial))
	}
}

func (job marginsJob[T]) Merge(t engine.Task) { engine.Add(job.cols, t.Sums) }

// Matrix writes I − 11ᵀ/n to dst.
func Matrix[T dense.Float](c engine.Call, dst dense.Matrix[T]) error {
	job := matrixJob[T]{engine.NewBands(dst), engine.Bias(c.Arena, dst.Cols, T(-1/float64(dst.Cols)))}
	return engine.Each(c, job.Work(), job)
}

type matrixJob[T dense.Float] struct {
	engine.Bands[T]
	row []T
}

func (job matrixJob[T]) Do(t engine.Task) {
	top, band := job.At(t.Index)
	for i := range band.Rows {
		copy(band.Row(i), job.row)
		band.Row(i)[top+i] = T(1 - 1/float64(job.Cols))
	}
}
