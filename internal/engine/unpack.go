package engine

import (
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// UnpackColumns writes the rows of p as the columns of dst, which undoes PackColumns.
func (p *Packed[T]) UnpackColumns(dst dense.Matrix[T]) {
	routines := simd.For[T]()
	for k := 0; k < p.Depth; k += p.chunk {
		for i := 0; i < p.Rows; i += routines.Lanes {
			panel := dense.Matrix[T]{Rows: p.width(k), Cols: min(routines.Lanes, p.Rows-i), Data: p.from(i, k), Stride: routines.Lanes}
			routines.Copy(dst.View(k, i, panel.Rows, panel.Cols), panel)
		}
		preemptible()
	}
}
