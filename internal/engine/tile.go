package engine

import (
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/simd"
)

const tallestMicroTile = 8

// Scratch is room for any one tile of a grid, with the padding that pairing needs.
type Scratch[T dense.Float] []T

// NewScratch takes room for a tile of g from a.
func NewScratch[T dense.Float](a *Arena, g *Grid) Scratch[T] {
	return Take[T](a, TileSize[T](Rect{Rows: min(max(g.Tile.Rows, g.Strip), g.Rows), Cols: min(g.Tile.Cols, g.Cols)}))
}

// For returns the room as a matrix of at's shape, with rows of whole vectors.
func (s Scratch[T]) For(at Rect) dense.Matrix[T] {
	return dense.Matrix[T]{Rows: at.Rows, Cols: at.Cols, Data: s, Stride: TileStride[T](at)}
}

// TileStride returns the distance between the rows of the tile for at.
func TileStride[T dense.Float](at Rect) int {
	lanes := simd.For[T]().Lanes
	return (at.Cols + lanes - 1) & -lanes
}

// TileSize returns the room that the tile for at needs.
func TileSize[T dense.Float](at Rect) int {
	return RoundUp(at.Rows, tallestMicroTile) * TileStride[T](at)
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
