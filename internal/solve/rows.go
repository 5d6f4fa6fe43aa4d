package solve

import (
	"github.com/fairkl/fairkl-go/asm"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// rowOps is the steps of elimination, made of the engine's routines. They work
// on at most a block of a strip, in whole vectors.
type rowOps[T dense.Float] struct {
	*asm.Routines[T]
	factors, zeros, unread []T
}

func newRowOps[T dense.Float](a *engine.Arena) rowOps[T] {
	room := engine.Zeros[T](a, 2*widestStrip+groupSize[T]())
	return rowOps[T]{simd.For[T](), room[2*widestStrip:], room[:widestStrip], room[widestStrip : 2*widestStrip]}
}

// subtract takes from row each of at most a group of rows, times its factor.
// The factors are step apart.
func (o *rowOps[T]) subtract(row []T, rows dense.Matrix[T], factors []T, step int) {
	for k := range rows.Rows {
		o.factors[k] = -factors[k*step]
	}
	o.VecMat(row, o.factors, rows)
}

func (o *rowOps[T]) scale(row []T, factor T) {
	m := dense.Of(1, len(row), row)
	o.Offset(m, m, 0, factor, o.zeros, o.zeros)
}

// subtractProduct takes a·bᵀ from tile, for packed a and b.
func (o *rowOps[T]) subtractProduct(tile dense.Matrix[T], a, b []T, depth int) {
	o.Dot(tile, a, b, depth, -1, nil, nil)
}

func (o *rowOps[T]) packRows(dst []T, src dense.Matrix[T]) []T {
	o.PackRows(dst, src, o.zeros, 1, o.unread)
	return dst
}

func (o *rowOps[T]) packColumns(dst []T, src dense.Matrix[T]) []T {
	o.PackColumns(dst, src, o.zeros, 1, o.unread)
	return dst
}

// packUpward is packColumns from the last row to the first. The rows of a factor
// tend to shrink, steeply for a kernel, and a sum rounds less if it starts small.
func (o *rowOps[T]) packUpward(dst []T, src dense.Matrix[T], a *engine.Arena) {
	defer a.Rewind(a.Mark())
	flipped := engine.TakeMatrix[T](a, src.Rows, src.Cols)
	for i := range src.Rows {
		copy(flipped.Row(src.Rows-1-i), src.Row(i))
	}
	o.packColumns(dst, flipped)
}

// load fills tile from row i and column j of m on, and with zeros beyond m's edges.
func load[T dense.Float](tile, m dense.Matrix[T], i, j int) {
	for row := range tile.Rows {
		out := tile.Row(row)
		if i+row < m.Rows {
			out = out[copy(out, m.Row(i + row)[j:]):]
		}
		clear(out)
	}
}

// Epsilon returns the distance from 1 to the next T.
func Epsilon[T dense.Float]() float64 { return dense.Pick[T](0x1p-23, 0x1p-52) }
