package engine

import (
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// Scratch is room for any one tile of a grid, with the padding that pairing needs.
type Scratch[T dense.Float] struct {
	data  []T
	lanes int
}

// NewScratch takes room for a tile of g from a.
func NewScratch[T dense.Float](a *Arena, g *Grid) Scratch[T] {
	size := RoundUp(min(g.Tile.Rows, g.Rows), Unit) * RoundUp(min(g.Tile.Cols, g.Cols), Unit)
	return Scratch[T]{Take[T](a, size), simd.For[T]().Lanes}
}

// For returns the room as a matrix of at's shape, with rows of whole vectors.
func (s Scratch[T]) For(at Rect) dense.Matrix[T] {
	return dense.Matrix[T]{Rows: at.Rows, Cols: at.Cols, Data: s.data, Stride: (at.Cols + s.lanes - 1) & -s.lanes}
}

// Flat returns a tile from a Scratch, padding included, as one row. A map in
// place is faster on that, since it meets no ends of rows.
func Flat[T dense.Float](tile dense.Matrix[T]) dense.Matrix[T] {
	return dense.Of(1, tile.Rows*tile.Stride, tile.Data)
}

// ClearLower zeroes a tile on the diagonal up to and including the diagonal.
func ClearLower[T dense.Float](tile dense.Matrix[T]) {
	for i := range tile.Rows {
		clear(tile.Data[i*tile.Stride:][:i+1])
	}
}
