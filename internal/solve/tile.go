package solve

import (
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// subtractProduct takes a·bᵀ from tile, for packed a and b.
func subtractProduct[T dense.Float](tile dense.Matrix[T], a, b []T, depth int) {
	simd.For[T]().Dot(tile, a, b, depth, -1, nil, nil)
}

// subtractRows is subtractProduct for an a that is not yet packed.
func subtractRows[T dense.Float](tile, a dense.Matrix[T], b []T, arena *engine.Arena) {
	defer arena.Rewind(arena.Mark())
	packed := engine.Take[T](arena, a.Rows*a.Cols)
	simd.For[T]().PackRows(packed, a, engine.Zeros[T](arena, a.Cols), 1, engine.Zeros[T](arena, a.Rows))
	subtractProduct(tile, packed, b, a.Cols)
}

func packColumns[T dense.Float](dst []T, src dense.Matrix[T], a *engine.Arena) {
	simd.For[T]().PackColumns(dst, src, engine.Zeros[T](a, src.Cols), 1, engine.Zeros[T](a, src.Cols))
}

// packUpward is packColumns from the last row to the first. The rows of a factor
// tend to shrink, steeply for a kernel, and a sum rounds less if it starts small.
func packUpward[T dense.Float](dst []T, src dense.Matrix[T], a *engine.Arena) {
	defer a.Rewind(a.Mark())
	flipped := engine.TakeMatrix[T](a, src.Rows, src.Cols)
	for i := range src.Rows {
		copy(flipped.Row(src.Rows-1-i), src.Row(i))
	}
	packColumns(dst, flipped, a)
}

// load copies m to the corner of a contiguous tile, and zeros to the rest.
func load[T dense.Float](tile, m dense.Matrix[T]) {
	if m.Rows < tile.Rows || m.Cols < tile.Cols {
		clear(tile.Data)
	}
	simd.For[T]().Copy(tile, m)
}

// Epsilon returns the distance from 1 to the next T.
func Epsilon[T dense.Float]() float64 { return dense.Pick[T](0x1p-23, 0x1p-52) }
