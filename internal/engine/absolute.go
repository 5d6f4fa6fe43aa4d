package engine

import (
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// FillAbsolute is Fill with ‖aᵢ − bⱼ‖₁ for aᵢ·bⱼ, for a product whose biases are 0.
// Several chunks are added up in float64.
func (p *Product[T]) FillAbsolute(tile dense.Matrix[T], at Rect, a *Arena) {
	chunk := func(k int) {
		simd.For[T]().AbsoluteDistance(tile, p.A.from(at.I, k), p.B.from(at.J, k), p.B.width(k), p.Scale, p.RowBias[at.I:], p.ColBias[at.J:])
		preemptible()
	}
	if p.B.Depth <= p.B.chunk {
		chunk(0)
		return
	}
	defer a.Rewind(a.Mark())
	total := dense.Of(at.Rows, at.Cols, Zeros[float64](a, at.Rows*at.Cols))
	for k := 0; k < p.B.Depth; k += p.B.chunk {
		chunk(k)
		AddWide(total, tile)
	}
	dense.Convert(tile, total)
}
