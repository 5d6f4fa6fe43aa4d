package solve

import (
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/simd"
)

const (
	bandHeight = 4 * engine.Unit // of a halvedJob
	stripWidth = 2 * engine.Unit // of a columnsJob
)

// Symmetric is Stored for a matrix whose mirror image may stand in for any entry.
type Symmetric[T dense.Float] struct{ A dense.Matrix[T] }

// Apply implements Operator. Few vectors wait for a large matrix to be read, so
// they take half of it. A small matrix does not repay packing.
func (s Symmetric[T]) Apply(c engine.Call, dst, vectors dense.Matrix[T], pass int) error {
	const fewVectors, mostUnpackedMiB = 3, 1.5
	// Helpers still spin from the last product, so a shorter job than usual repays them.
	const eagerness = 4
	n, count := s.A.Rows, vectors.Rows
	cycles := eagerness * s.cycles(count)
	switch size := s.mebibytes(); {
	case count <= fewVectors && size >= float64(count):
		defer c.Arena.Rewind(c.Arena.Mark())
		job := halvedJob[T]{a: s.A, vectors: vectors, totals: dense.Of(count, n, engine.Zeros[float64](c.Arena, count*n)), upward: pass%2 == 1}
		sums := count*bandHeight + engine.Pieces(count*n*dense.SizeOf[T](), 8)
		err := engine.Reduce(c, engine.Work{Tasks: engine.Pieces(n, bandHeight), Cycles: cycles}, sums, job)
		dense.Convert(dst, job.totals)
		return err
	case size <= mostUnpackedMiB:
		return engine.Each(c, engine.Work{Tasks: engine.Pieces(n, stripWidth), Cycles: cycles}, columnsJob[T]{s.A, dst, vectors})
	}
	return Stored[T](s).Apply(c, dst, vectors, pass)
}

func (s Symmetric[T]) mebibytes() float64 {
	return float64(s.A.Rows) * float64(s.A.Rows) * float64(dense.SizeOf[T]()) / (1 << 20)
}

func (s Symmetric[T]) cycles(count int) float64 {
	return float64(s.A.Rows) * float64(s.A.Rows) * float64(count+2) / 2 / float64(simd.For[T]().Lanes)
}

// columnsJob multiplies the vectors by strips of columns, which needs no packing.
type columnsJob[T dense.Float] struct{ a, dst, vectors dense.Matrix[T] }

func (job columnsJob[T]) Do(t engine.Task) {
	const depthAtOnce = 64 // rows of a strip, which stay in cache from one group of vectors to the next
	n, count, left := job.a.Rows, job.vectors.Rows, t.Index*stripWidth
	dst := job.dst.View(0, left, count, min(stripWidth, n-left))
	for i := range count {
		clear(dst.Row(i))
	}
	for k := 0; k < n; k += depthAtOnce {
		depth := min(depthAtOnce, n-k)
		simd.For[T]().MatMul(dst, job.vectors.View(0, k, count, depth), job.a.View(k, left, depth, dst.Cols))
	}
}

// halvedJob reads bands of rows from the diagonal on. What lies right of a band's
// square counts both for its own row and, as its mirror image, for its column.
type halvedJob[T dense.Float] struct {
	a, vectors dense.Matrix[T]
	totals     dense.Matrix[float64]
	upward     bool
}

// sums returns the first row of a task's band, and its sums for those rows and for the columns after them.
func (job *halvedJob[T]) sums(t engine.Task) (top int, ofRows dense.Matrix[float64], ofCols dense.Matrix[T]) {
	n, count := job.a.Rows, job.vectors.Rows
	if job.upward {
		t.Index = engine.Pieces(n, bandHeight) - 1 - t.Index
	}
	top = t.Index * bandHeight
	ofRows = dense.Of(count, min(bandHeight, n-top), t.Sums)
	return top, ofRows, dense.Of(count, n-top-ofRows.Cols, engine.Recast[T](t.Sums[len(ofRows.Data):]))
}

func (job halvedJob[T]) Do(t engine.Task) {
	top, ofRows, ofCols := job.sums(t)
	routines, side := simd.For[T](), ofRows.Cols
	height := side
	if ofCols.Cols > 0 {
		height = groupRows // which stay in cache from one vector to the next
	}
	for i := 0; i < side; i += height {
		for v := range ofRows.Rows {
			vector, sums := job.vectors.Row(v)[top:], ofRows.Row(v)[i:]
			routines.MatVec(sums, job.a.View(top+i, top, height, side), vector)
			routines.MatVecMat(sums, ofCols.Row(v), vector[i:], job.a.View(top+i, top+side, height, ofCols.Cols), vector[side:])
		}
	}
}

func (job halvedJob[T]) Merge(t engine.Task) {
	top, ofRows, ofCols := job.sums(t)
	engine.AddWide(job.totals.View(0, top, ofRows.Rows, ofRows.Cols), ofRows)
	engine.AddWide(job.totals.View(0, top+ofRows.Cols, ofCols.Rows, ofCols.Cols), ofCols)
}
