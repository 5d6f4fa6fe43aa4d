package engine

import "github.com/fairkl/fairkl-go/internal/dense"

// Bands cuts the rows of a matrix into tasks for a pass that only reads it.
type Bands[T dense.Float] struct {
	dense.Matrix[T]
	Height int
}

// NewBands cuts x by its shape alone.
func NewBands[T dense.Float](x dense.Matrix[T]) Bands[T] {
	const taskEntries, leastRows = 1 << 14, 8
	return Bands[T]{x, max(taskEntries/x.Cols, leastRows)}
}

// Work is a task for each band.
func (b Bands[T]) Work() Work {
	return Work{Tasks: (b.Rows + b.Height - 1) / b.Height, Cycles: float64(b.Rows) * float64(b.Cols+4) * float64(dense.SizeOf[T]()) / 4}
}

// At returns a task's band, and the row at which it starts.
func (b Bands[T]) At(task int) (top int, rows dense.Matrix[T]) {
	top = task * b.Height
	return top, b.View(top, 0, min(b.Height, b.Rows-top), b.Cols)
}
