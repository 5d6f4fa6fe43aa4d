package statistic

import (
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
)

// worthKeeping reports whether a second walk should read s from memory. It does
// where entries are dear, and their half matrix is neither large nor many times the sample.
func (s *side[T]) worthKeeping() bool {
	const leastDepth, mostRowsPerColumn, mostRows = 48, 32, 4096
	return s.depth >= leastDepth && s.n <= min(mostRowsPerColumn*s.depth, mostRows)
}

// keep has s store the tiles of an upper grid as it fills them, and returns what reads them back.
func (s *side[T]) keep(a *engine.Arena) (recall filler[T]) {
	// Each band of rows is stored from its diagonal on, in squares, which makes a tile a few runs of memory.
	const unit = engine.Unit
	across := engine.Pieces(s.n, unit)
	kept, fill := engine.Take[T](a, across*(across+1)/2*unit*unit), s.fill
	eachPart := func(tile dense.Matrix[T], at engine.Rect, visit func(ofTile, ofKept dense.Matrix[T])) {
		for i := at.I; i < at.I+at.Rows; i += unit - i%unit {
			for j := at.J; j < at.J+at.Cols; j += unit - j%unit {
				band, rows, cols := i/unit, min(unit-i%unit, at.I+at.Rows-i), min(unit-j%unit, at.J+at.Cols-j)
				square := dense.Of(unit, unit, kept[(band*across-band*(band+1)/2+j/unit)*unit*unit:])
				visit(tile.View(i-at.I, j-at.J, rows, cols), square.View(i%unit, j%unit, rows, cols))
			}
		}
	}
	s.fill = func(tile dense.Matrix[T], at engine.Rect, a *engine.Arena) {
		fill(tile, at, a)
		eachPart(tile, at, func(ofTile, ofKept dense.Matrix[T]) { engine.Copy(ofKept, ofTile) })
	}
	return func(tile dense.Matrix[T], at engine.Rect, _ *engine.Arena) { eachPart(tile, at, engine.Copy[T]) }
}
