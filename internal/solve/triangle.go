// Package solve factors symmetric matrices and solves systems with them, on the
// engine's product.
//
// It works in square blocks. Each has the products of earlier blocks taken from
// it while it stays in cache, and is then finished by substitution. No block is
// inverted, so the results are backward stable.
package solve

import (
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/simd"
)

const (
	blockSide = 2 * engine.Unit
	groupRows = 4 // that the routines of elimination take at once
)

// upperBlocks plans a task for each block on or above the diagonal, row by row.
func upperBlocks(n int, entryCycles float64) engine.Grid {
	return engine.Grid{
		Shape: engine.Shape{Rows: n, Cols: n}, Block: engine.Shape{Rows: blockSide, Cols: blockSide},
		Upper: true, Cycles: entryCycles,
	}
}

// Triangle is an upper triangular matrix U. It takes the memory of a square
// one, because its blocks are kept both plain and packed. Its methods do not
// change it, and may run at once.
type Triangle[T dense.Float] struct {
	// The identity pads U to whole panels and whole micro-tiles.
	padded, side, blocks int
	plain, packed        []T
}

func newTriangle[T dense.Float](a *engine.Arena, n int) Triangle[T] {
	padded := engine.RoundUp(n, max(simd.For[T]().Lanes, 8))
	u := Triangle[T]{padded: padded, side: min(padded, blockSide), blocks: engine.Pieces(padded, blockSide)}
	plain, packed := u.offset(0, u.blocks), u.offset(0, u.blocks-1)
	room := engine.Take[T](a, plain+packed)
	u.plain, u.packed = room[:plain], room[plain:]
	return u
}

// TriangleOf copies the upper triangle of the square matrix m into a.
func TriangleOf[T dense.Float](a *engine.Arena, m dense.Matrix[T]) Triangle[T] {
	u := newTriangle[T](a, m.Rows)
	for j := range u.blocks {
		for i := range j {
			packUpward(u.columns(i, j), u.load(m, i, j), a)
		}
		u.load(m, j, j)
	}
	return u
}

func (u *Triangle[T]) offset(i, j int) int { return (j*(j+1)/2 + i) * u.side * u.side }

// size returns the number of rows in the blocks of row i.
func (u *Triangle[T]) size(i int) int { return min(u.side, u.padded-i*u.side) }

// block returns block (i, j). What lies below the diagonal is arbitrary.
func (u *Triangle[T]) block(i, j int) dense.Matrix[T] {
	return dense.Of(u.size(i), u.size(j), u.plain[u.offset(i, j):])
}

// columns returns the columns of block (i, j), packed upward, for i < j.
func (u *Triangle[T]) columns(i, j int) []T { return u.packed[u.offset(i, j-1):] }

// load fills block (i, j) from m, and returns it.
func (u *Triangle[T]) load(m dense.Matrix[T], i, j int) dense.Matrix[T] {
	block := u.block(i, j)
	top, left := i*u.side, j*u.side
	load(block, m.View(top, left, min(u.side, m.Rows-top), min(u.side, m.Cols-left)))
	for k := m.Rows - top; k < block.Rows; k++ {
		block.Row(k)[k] = 1
	}
	return block
}
