// Package stream finds linear HSIC and CKA from batches of rows, in memory that
// does not grow with their number.
package stream

import (
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/kernel"
	"github.com/fairkl/fairkl-go/internal/scatter"
	"github.com/fairkl/fairkl-go/internal/statistic"
)

// Linear is what linear HSIC and CKA need of the pairs of rows seen so far.
//
// Add and Merge return the next stream and leave this one readable, so an error
// loses nothing. As with append, only the latest may be added to.
type Linear[T dense.Float] struct {
	// Request is set before the first rows. Without Normalized the stream gives
	// only HSIC, and keeps XᵀY alone.
	statistic.Request

	folded *summary // or nil
	// held is rows that wait until they are enough to repay a pass over the summary.
	// A debiased stream never folds the farthest, whose diagonal entries would cancel.
	held [2]dense.Matrix[T]
}

// Rows returns the number of rows seen.
func (s Linear[T]) Rows() int {
	if s.folded == nil {
		return s.held[0].Rows
	}
	return int(s.folded.n) + s.held[0].Rows
}

// Cols returns the width of each side, or zeros before the first rows.
func (s Linear[T]) Cols() (x, y int) { return s.held[0].Cols, s.held[1].Cols }

// Footprint returns the bytes that a stream of these widths takes while it is added to.
func (s Linear[T]) Footprint(xCols, yCols int) float64 {
	x, y := float64(xCols), float64(yCols)
	entries := x * y
	if s.Normalized {
		entries += (x*x + y*y) / 2
	}
	return 2*8*entries + 2*float64(s.enoughRows(xCols, yCols))*(x+y)*float64(dense.SizeOf[T]())
}

// enoughRows returns the fewest rows that are folded at once: a band or more,
// with about as many entries as the summary.
func (s Linear[T]) enoughRows(xCols, yCols int) int {
	rows := min(xCols, yCols) / 2
	if s.Normalized {
		rows = (xCols + yCols) * 3 / 4
	}
	return max(rows, 8*engine.Chunk, 1<<15/(xCols+yCols))
}

// Add returns the stream with the rows of x and y, which have its widths.
func (s Linear[T]) Add(c engine.Call, x, y dense.Matrix[T]) (Linear[T], error) {
	batch, enough := [2]dense.Matrix[T]{x, y}, s.enoughRows(x.Cols, y.Cols)
	s.held[0].Cols, s.held[1].Cols = x.Cols, y.Cols
	if x.Rows >= enough && !s.Debiased {
		return s.with(c, batch)
	}
	if _, err := engine.Largest(x, y); err != nil {
		return s, err
	}
	if s.held[0].Rows+x.Rows >= enough {
		return s.fold(c, batch)
	}
	for side, rows := range batch {
		if held := &s.held[side]; s.folded != nil && cap(held.Data) < enough*held.Cols {
			held.Data = append(dense.Allocate[T](enough * held.Cols)[:0], held.Data...) // a long stream will fill it
		}
		s.held[side] = appendRows(s.held[side], rows)
	}
	return s, c.Checkpoint(1)
}

// Merge returns the stream with the rows of other, which has its request and widths.
func (s Linear[T]) Merge(c engine.Call, other Linear[T]) (_ Linear[T], err error) {
	if other.folded != nil {
		s.held[0].Cols, s.held[1].Cols = other.Cols()
		merged := other.folded.clone()
		if err := merged.absorb(c.Aside(), s.folded); err != nil {
			return s, err
		}
		s.folded = merged
	}
	if other.held[0].Rows == 0 {
		return s, c.Checkpoint(1)
	}
	return s.Add(c, other.held[0], other.held[1])
}

// Value returns the HSIC or, if normalized, the CKA of all rows seen.
func (s Linear[T]) Value(c engine.Call, normalized bool) (_ float64, err error) {
	r := statistic.Request{Debiased: s.Debiased, Normalized: normalized}
	if s.folded == nil {
		linear := kernel.Spec{Kind: kernel.Polynomial, Degree: 1, Scale: 1}
		return statistic.Dependence(c, statistic.Sample[T]{Kernel: linear, Data: s.held[0]}, statistic.Sample[T]{Kernel: linear, Data: s.held[1]}, r)
	}
	if s.held[0].Rows > 0 {
		if s, err = s.fold(c.Part(0, 0.9), [2]dense.Matrix[T]{}); err != nil {
			return 0, err
		}
	}
	apart := [2]dense.Matrix[float64]{engine.Widen(c.Arena, s.held[0]), engine.Widen(c.Arena, s.held[1])}
	a, err := s.folded.align(c.Part(0.9, 1), apart)
	if err != nil {
		return 0, err
	}
	value := a.Value(s.Rows(), r)
	return value, engine.Finite(value)
}

// fold moves the held rows and those of batch into the summary.
func (s Linear[T]) fold(c engine.Call, batch [2]dense.Matrix[T]) (_ Linear[T], err error) {
	defer c.Arena.Rewind(c.Arena.Mark())
	var all [2]dense.Matrix[T]
	for side, held := range s.held {
		room := engine.Take[T](c.Arena, (held.Rows+batch[side].Rows)*held.Cols)
		all[side] = appendRows(appendRows(dense.Of(0, held.Cols, room), held), batch[side])
	}
	rest := all[0].Rows
	if s.Debiased {
		ordinary := 64.0
		if batch[0].Rows == 0 {
			ordinary = 0 // the held rows may all be outliers
		}
		if rest, err = scatter.MoveFarthestLast(c, all, ordinary, [2]int{heldApart(all[0].Cols), heldApart(all[1].Cols)}); err != nil {
			return s, err
		}
	}
	for side, m := range all {
		s.held[side] = appendRows(dense.Matrix[T]{Cols: m.Cols}, m.View(rest, 0, m.Rows-rest, m.Cols))
		all[side].Rows = rest
	}
	if rest == 0 {
		return s, nil
	}
	return s.with(c, all)
}

// heldApart returns the most of a side's farthest rows that stay out of the summary.
// More outliers than columns cannot be at right angles, so they have large entries
// off the diagonal too, beside which the diagonal is harmless.
func heldApart(cols int) int { return min(max(2*cols, scatter.ApartOfEach), 16*scatter.ApartOfEach) }

// with returns the stream whose summary includes batch.
func (s Linear[T]) with(c engine.Call, batch [2]dense.Matrix[T]) (_ Linear[T], err error) {
	s.folded, err = extend(c, s.folded, batch, s.Request)
	return s, err
}

// appendRows appends to a contiguous matrix.
func appendRows[T dense.Float](m, rows dense.Matrix[T]) dense.Matrix[T] {
	size := rows.Rows * m.Cols
	if len(m.Data)+size > cap(m.Data) {
		m.Data = append(dense.Allocate[T](max(2*len(m.Data), len(m.Data)+size))[:0], m.Data...)
	}
	if rows.Stride == rows.Cols {
		m.Data = append(m.Data, rows.Data[:size]...)
	} else {
		for i := range rows.Rows {
			m.Data = append(m.Data, rows.Row(i)...)
		}
	}
	return dense.Of(m.Rows+rows.Rows, m.Cols, m.Data)
}
