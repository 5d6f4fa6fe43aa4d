package engine

import (
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// Pairing is what a Product takes of two rows.
type Pairing uint8

// The pairings: a·b, ‖a − b‖² and ‖a − b‖₁.
const (
	Dot Pairing = iota
	SquaredDistance
	AbsoluteDistance
)

// Product is the matrix Scale·Pairing(aᵢ, bⱼ) + (RowBias[i] + ColBias[j]). A and B
// have the same chunks.
type Product[T dense.Float] struct {
	A, B             Packed[T]
	Pairing          Pairing
	Scale            T
	RowBias, ColBias []T // from Bias
}

// Bias returns n copies of value, padded as a Product needs.
func Bias[T dense.Float](a *Arena, n int, value T) []T {
	bias := Take[T](a, RoundUp(n, Unit))
	for i := range bias {
		bias[i] = value
	}
	return bias
}

// NewProduct packs x and y and returns the dot products of their rows. If the
// two are the same view, it is packed once.
func NewProduct[T dense.Float](c Call, x, y dense.Matrix[T], how Packing[T]) (p Product[T], err error) {
	if p.A, err = Pack(c, x, how); err != nil {
		return p, err
	}
	p.Scale, p.RowBias = 1, Bias[T](c.Arena, x.Rows, 0)
	if x.Same(y) {
		p.B, p.ColBias = p.A, p.RowBias
		return p, nil
	}
	p.ColBias = Bias[T](c.Arena, y.Rows, 0)
	p.B, err = Pack(c, y, how)
	return p, err
}

// ChunksInTile is how many chunks are added up in T.
const ChunksInTile = 32

// Fill computes the tile at at. tile comes from a Scratch.
func (p *Product[T]) Fill(tile dense.Matrix[T], at Rect, a *Arena) { p.fill(&tile, nil, at, a) }

// FillRow is Fill for one row of dot products, with row in the place of A.
func (p *Product[T]) FillRow(tile dense.Matrix[T], row []T, at Rect, a *Arena) {
	p.fill(&tile, row, at, a)
}

// Operands returns the packed rows and columns for at, of a product with one chunk.
func (p *Product[T]) Operands(at Rect) (a, b []T) { return p.A.from(at.I, 0), p.B.from(at.J, 0) }

// fill moves the tile to float64 after every few chunks and starts it anew, so
// the error does not grow with the depth.
func (p *Product[T]) fill(tile *dense.Matrix[T], row []T, at Rect, a *Arena) {
	depth, run := p.B.Depth, ChunksInTile*p.B.chunk
	rowBias, colBias := p.RowBias[at.I:], p.ColBias[at.J:]
	if depth <= run {
		p.sumChunks(tile, row, at, 0, depth, rowBias, colBias)
		return
	}
	defer a.Rewind(a.Mark())
	total, zeros := dense.Of(at.Rows, at.Cols, Zeros[float64](a, at.Rows*at.Cols)), Bias[T](a, max(at.Rows, at.Cols), 0)
	for from := 0; from < depth; from += run {
		p.sumChunks(tile, row, at, from, min(from+run, depth), rowBias, colBias)
		AddWide(total, *tile)
		rowBias, colBias = zeros, zeros
	}
	dense.Convert(*tile, total)
}

func (p *Product[T]) sumChunks(tile *dense.Matrix[T], row []T, at Rect, from, to int, rowBias, colBias []T) {
	routines := simd.For[T]()
	for k := from; k < to; k += p.B.chunk {
		switch b, width := p.B.from(at.J, k), p.B.width(k); {
		case row != nil:
			routines.DotRow(*tile, row[k:], b, width, p.Scale, rowBias, colBias)
		case p.Pairing == SquaredDistance:
			routines.SquaredDistance(*tile, p.A.from(at.I, k), b, width, p.Scale, rowBias, colBias)
		case p.Pairing == AbsoluteDistance:
			routines.AbsoluteDistance(*tile, p.A.from(at.I, k), b, width, p.Scale, rowBias, colBias)
		default:
			routines.Dot(*tile, p.A.from(at.I, k), b, width, p.Scale, rowBias, colBias)
		}
		rowBias = nil
		preemptible()
	}
}

// Widen returns a float64 copy of m in a.
func Widen[T dense.Float](a *Arena, m dense.Matrix[T]) dense.Matrix[float64] {
	wide := dense.Of(m.Rows, m.Cols, Zeros[float64](a, m.Rows*m.Cols))
	AddWide(wide, m)
	return wide
}

// AddWide adds src to dst.
func AddWide[T dense.Float](dst dense.Matrix[float64], src dense.Matrix[T]) {
	routines := simd.For[T]()
	if dst.Stride == dst.Cols && src.Stride == src.Cols && src.Cols < 64 {
		const most = 1 << 14 // entries in one call
		for n, from := src.Rows*src.Cols, 0; from < n; from += most {
			routines.Accumulate(dst.Data[from:], dense.Of(1, min(most, n-from), src.Data[from:]))
		}
		return
	}
	for i := range src.Rows {
		routines.Accumulate(dst.Row(i), src.View(i, 0, 1, src.Cols))
	}
}

// preemptible lets the scheduler and the garbage collector in between two
// assembly routines, which they cannot interrupt. Only a function that calls
// another has the check that does so.
//
//go:noinline
func preemptible() { nothing() }

//go:noinline
func nothing() {}
