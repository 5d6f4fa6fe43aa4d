package solve

import (
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// Operator is a square matrix that is known by its products.
type Operator[T dense.Float] interface {
	// Apply sets each row of dst to the matrix times that row of vectors. pass
	// counts the products before this one.
	Apply(c engine.Call, dst, vectors dense.Matrix[T], pass int) error
}

// Stored is the operator of a matrix in memory. It reads it once for all vectors.
type Stored[T dense.Float] struct{ A dense.Matrix[T] }

// From this many vectors on, it pays to pack the matrix as it is read.
const leastPackedVectors = 8

// Apply implements Operator. Every other pass goes upward, so that each starts
// with the rows that are still in cache.
func (s Stored[T]) Apply(c engine.Call, dst, vectors dense.Matrix[T], pass int) (err error) {
	defer c.Arena.Rewind(c.Arena.Mark())
	job := storedJob[T]{a: s.A, dst: dst, vectors: vectors, upward: pass%2 == 1}
	if vectors.Rows >= leastPackedVectors {
		job.how = engine.Plain[T](c.Arena, vectors.Cols)
		if job.packed, err = engine.Pack(c, vectors, job.how); err != nil {
			return err
		}
	}
	const readCycles = 3
	n := float64(s.A.Rows)
	cycles := n * n * (readCycles + float64(vectors.Rows)/2) / float64(simd.For[T]().Lanes)
	return engine.Each(c, engine.Work{Tasks: engine.Pieces(s.A.Rows, engine.Unit), Cycles: cycles}, job)
}

type storedJob[T dense.Float] struct {
	a, dst, vectors dense.Matrix[T]
	upward          bool
	how             engine.Packing[T]
	packed          engine.Packed[T]
}

func (job storedJob[T]) Do(t engine.Task) {
	top, count := t.Index*engine.Unit, job.vectors.Rows
	if job.upward {
		top = engine.RoundUp(job.a.Rows, engine.Unit) - engine.Unit - top
	}
	rows := job.a.View(top, 0, min(engine.Unit, job.a.Rows-top), job.a.Cols)
	dst := job.dst.View(0, top, count, rows.Rows)
	if count >= leastPackedVectors {
		zeros := engine.Bias[T](t.Arena, max(count, rows.Rows), 0)
		product := engine.Product[T]{A: job.packed, B: engine.PackHere(t, rows, job.how), Scale: 1, RowBias: zeros, ColBias: zeros}
		tile := engine.TakeMatrix[T](t.Arena, engine.RoundUp(count, engine.Unit), engine.Unit).View(0, 0, count, rows.Rows)
		product.Fill(tile, engine.Rect{Rows: count, Cols: rows.Rows}, t.Arena)
		engine.Copy(dst, tile)
		return
	}
	const cachedRows = 4
	sums := dense.Of(count, rows.Rows, engine.Zeros[float64](t.Arena, count*rows.Rows))
	for i := 0; i < rows.Rows; i += cachedRows {
		for v := range count {
			simd.For[T]().MatVec(sums.Row(v)[i:], rows.View(i, 0, min(cachedRows, rows.Rows-i), rows.Cols), job.vectors.Row(v))
		}
	}
	dense.Convert(dst, sums)
}

// Func is the operator of a function that takes its vectors as columns.
type Func[T dense.Float] func(dst, v dense.Matrix[T]) error

// Apply implements Operator. f gets a copy of the vectors, and zeros in dst.
func (f Func[T]) Apply(c engine.Call, dst, vectors dense.Matrix[T], _ int) error {
	defer c.Arena.Rewind(c.Arena.Mark())
	n, count := vectors.Cols, vectors.Rows
	columns, products := engine.TakeMatrix[T](c.Arena, n, count), dense.Of(n, count, engine.Zeros[T](c.Arena, n*count))
	transpose(columns, vectors)
	if err := f(products, columns); err != nil {
		return err
	}
	transpose(dst, products)
	return nil
}

func transpose[T dense.Float](dst, src dense.Matrix[T]) {
	routines := simd.For[T]()
	whole := src.Rows / routines.Lanes * routines.Lanes
	if whole > 0 {
		routines.Transpose(dst, src.View(0, 0, whole, src.Cols))
	}
	for i := whole; i < src.Rows; i++ {
		for j, x := range src.Row(i) {
			dst.Data[j*dst.Stride+i] = x
		}
	}
}
