package engine

import (
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// NewStoreGrid plans a matrix that is written to memory. Of a symmetric one it
// may plan the upper half, for StoreMirrored.
func NewStoreGrid[T dense.Float](rows, cols, depth int, symmetric bool) Grid {
	// Pairing gives the same bits either way round, so mirroring is only for speed.
	const leastMirroredDepth = 12
	g := NewGrid[T](rows, cols, depth, symmetric && depth >= leastMirroredDepth)
	if g.Upper {
		g.Tile.Rows = g.Tile.Cols // the rows of the mirror image are as long
	} else if depth <= Chunk {
		// Wide blocks write long runs of memory.
		g.Block = Shape{Unit, RoundUp(g.Block.Rows*g.Block.Cols/Unit, Unit)}
	}
	return g
}

// StoreMirrored writes a tile of an upper grid to dst, and its mirror image too.
func StoreMirrored[T dense.Float](dst, tile dense.Matrix[T], at Rect) {
	Copy(In(dst, at), tile)
	square := 0
	if at.I == at.J {
		square = at.Rows
	}
	if width := at.Cols - square; width > 0 {
		simd.For[T]().Transpose(dst.View(at.J+square, at.I, width, at.Rows), tile.View(0, square, at.Rows, width))
	}
}

// Copy copies a tile from src to dst, unless they are the same.
func Copy[T dense.Float](dst, src dense.Matrix[T]) {
	if !dst.Same(src) {
		simd.For[T]().Copy(dst, src)
	}
}
