// Package stream finds linear HSIC and CKA from batches of rows, in memory that
// does not grow with their number.
package stream

import (
	"slices"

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
	// largest is the greatest magnitude that each side of a biased stream holds.
	largest [2]float64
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
	least, most := s.foldedAtOnce(xCols, yCols)
	return 2*8*entries + 2*float64(least+most)*(x+y)*float64(dense.SizeOf[T]())
}

// foldedAtOnce returns how many rows repay a pass over the summary. The least is a band
// or more, with about as many entries as the summary. With the most, the pass costs little.
func (s Linear[T]) foldedAtOnce(xCols, yCols int) (least, most int) {
	least = min(xCols, yCols) / 2
	if s.Normalized {
		least = (xCols + yCols) * 3 / 4
	}
	least = max(least, 8*engine.Chunk, 1<<15/(xCols+yCols))
	return least, min(4*least, max(least, 1<<22/(xCols+yCols)))
}

// Add returns the stream with the rows of x and y, which have its widths.
func (s Linear[T]) Add(c engine.Call, x, y dense.Matrix[T]) (_ Linear[T], err error) {
	batch := [2]dense.Matrix[T]{x, y}
	s.held[0].Cols, s.held[1].Cols = x.Cols, y.Cols
	least, most := s.foldedAtOnce(x.Cols, y.Cols)
	if x.Rows >= least {
		if s.Debiased {
			return s.foldNearest(c, batch, ordinarySpread)
		}
		return s.with(c, batch)
	}
	// A short stream takes little memory, and a long one folds less often.
	enough, room := least, 2*s.held[0].Rows
	if s.folded != nil {
		enough, room = most, most+least
	}
	if err := s.hold(c, batch, room); err != nil {
		return s, err
	}
	if s.held[0].Rows >= enough {
		return s.fold(c, ordinarySpread)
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
		// No spread is ordinary, since the held rows may all be outliers.
		if s, err = s.fold(c.Part(0, 0.9), 0); err != nil {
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

// A row is no outlier if its squared distance from the middle is within ordinarySpread times the nearest's.
const ordinarySpread = 64

// fold moves the held rows into the summary.
func (s Linear[T]) fold(c engine.Call, ordinary float64) (_ Linear[T], err error) {
	if s.Debiased {
		return s.foldNearest(c, [2]dense.Matrix[T]{}, ordinary)
	}
	s.folded, err = extend(c, s.folded, s.held, s.largest, s.Request)
	s.release()
	return s, err
}

// foldNearest moves all but the farthest of the held rows and those of batch into the summary.
func (s Linear[T]) foldNearest(c engine.Call, batch [2]dense.Matrix[T], ordinary float64) (Linear[T], error) {
	defer c.Arena.Rewind(c.Arena.Mark())
	var all [2]dense.Matrix[T]
	for side, held := range s.held {
		all[side] = engine.TakeMatrix[T](c.Arena, held.Rows+batch[side].Rows, held.Cols)
		copyRows(all[side].Data[copy(all[side].Data, held.Data):], batch[side])
	}
	rest, err := scatter.MoveFarthestLast(c, all, ordinary, [2]int{heldApart(all[0].Cols), heldApart(all[1].Cols)})
	if err != nil {
		return s, err
	}
	s.release()
	for side, m := range all {
		s.held[side] = dense.Of(m.Rows-rest, m.Cols, slices.Clone(m.Data[rest*m.Cols:m.Rows*m.Cols]))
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
	largest, err := survey(c, batch, [2][]T{})
	if err == nil {
		s.folded, err = extend(c, s.folded, batch, largest, s.Request)
	}
	return s, err
}
