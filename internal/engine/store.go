package engine

import (
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// Tiler computes a matrix tile by tile.
type Tiler[T dense.Float] interface {
	// Pair fills tile, which comes from a Scratch, with the products for at.
	Pair(tile dense.Matrix[T], at Rect, a *Arena)
	// Map turns products into entries.
	Map(dst, src dense.Matrix[T])
}

// Store writes to dst the matrix of source, whose entries each pair depth
// columns. Of a symmetric one it may compute half and mirror it.
func Store[T dense.Float, S Tiler[T]](c Call, dst dense.Matrix[T], source S, depth int, symmetric bool) error {
	// Pairing gives the same bits either way round, so mirroring is only for speed.
	const leastMirroredDepth = 12
	g := NewGrid[T](dst.Rows, dst.Cols, depth, symmetric && depth >= leastMirroredDepth)
	if g.Upper {
		g.Tile.Rows = g.Tile.Cols // the rows of the mirror image are as long
	} else if depth <= Chunk {
		// Wide blocks write long runs of memory.
		g.Block = Shape{Unit, RoundUp(g.Block.Rows*g.Block.Cols/Unit, Unit)}
	}
	return Each(c, g.Work(), storeJob[T, S]{dst, source, g})
}

type storeJob[T dense.Float, S Tiler[T]] struct {
	dst    dense.Matrix[T]
	source S
	grid   Grid
}

func (job storeJob[T, S]) Do(t Task) {
	scratch := NewScratch[T](t.Arena, &job.grid)
	for at := range job.grid.Tiles(job.grid.At(t.Index)) {
		tile := scratch.For(at)
		job.source.Pair(tile, at, t.Arena)
		if !job.grid.Upper {
			job.source.Map(In(job.dst, at), tile)
			continue
		}
		job.source.Map(tile, tile)
		Copy(In(job.dst, at), tile)
		square := 0
		if at.I == at.J {
			square = at.Rows
		}
		if width := at.Cols - square; width > 0 {
			simd.For[T]().Transpose(job.dst.View(at.J+square, at.I, width, at.Rows), tile.View(0, square, at.Rows, width))
		}
	}
}

// Copy copies src to dst, unless they are the same.
func Copy[T dense.Float](dst, src dense.Matrix[T]) {
	if !dst.Same(src) {
		for i := range src.Rows {
			copy(dst.Row(i), src.Row(i))
		}
	}
}
