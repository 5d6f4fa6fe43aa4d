package stream

import (
	"slices"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// hold appends batch to the held rows. If they must move, it makes room for so many.
func (s *Linear[T]) hold(c engine.Call, batch [2]dense.Matrix[T], room int) error {
	var added [2][]T
	for side := range s.held {
		held := &s.held[side]
		held.Rows, held.Stride = held.Rows+batch[side].Rows, held.Cols
		old, size := len(held.Data), held.Rows*held.Cols
		if size > cap(held.Data) {
			held.Data = append(dense.Allocate[T](max(size, room*held.Cols))[:0], held.Data...)
		}
		held.Data, added[side] = held.Data[:size], held.Data[old:size]
	}
	largest, err := survey(c, batch, added)
	s.largest = [2]float64{max(s.largest[0], largest[0]), max(s.largest[1], largest[1])}
	return err
}

// release forgets the held rows. Their memory is not reused, since an earlier stream may be reading it.
func (s *Linear[T]) release() {
	for side, held := range s.held {
		s.held[side], s.largest[side] = dense.Matrix[T]{Cols: held.Cols}, 0
	}
}

// survey returns the largest magnitude on each side of batch. While the rows are in
// cache it copies them to copies, unless those are nil.
func survey[T dense.Float](c engine.Call, batch [2]dense.Matrix[T], copies [2][]T) (largest [2]float64, err error) {
	const cyclesPerByte, fewBytes = 0.5, 1 << 16
	bytes := float64(batch[0].Rows) * float64(batch[0].Cols+batch[1].Cols) * float64(dense.SizeOf[T]())
	if bytes < fewBytes {
		largest = [2]float64{surveyBand(batch[0], copies[0], 0), surveyBand(batch[1], copies[1], 0)}
		return largest, engine.Finite(largest[:]...)
	}
	job := surveyJob[T]{copies: copies, bands: [2]engine.Bands[T]{engine.NewBands(batch[0]), engine.NewBands(batch[1])}}
	job.split = job.bands[0].Work().Tasks
	job.largest = engine.Zeros[float64](c.Arena, job.split+job.bands[1].Work().Tasks)
	if err := engine.Each(c.Aside(), engine.Work{Tasks: len(job.largest), Cycles: cyclesPerByte * bytes}, job); err != nil {
		return largest, err
	}
	largest = [2]float64{slices.Max(job.largest[:job.split]), slices.Max(job.largest[job.split:])}
	return largest, engine.Finite(largest[:]...)
}

type surveyJob[T dense.Float] struct {
	bands   [2]engine.Bands[T]
	copies  [2][]T
	split   int       // the first task of the second side
	largest []float64 // for each task
}

func (job surveyJob[T]) Do(t engine.Task) {
	side := min(t.Index/job.split, 1)
	top, rows := job.bands[side].At(t.Index - side*job.split)
	job.largest[t.Index] = surveyBand(rows, job.copies[side], top)
}

// surveyBand is survey for the rows of a side from top on. It returns NaN if one is not finite.
func surveyBand[T dense.Float](rows dense.Matrix[T], dst []T, top int) float64 {
	if dst != nil {
		copyRows(dst[top*rows.Cols:], rows)
	}
	largest, _ := engine.Largest(rows)
	return largest
}

// copyRows writes the rows of m to dst, one after another.
func copyRows[T dense.Float](dst []T, m dense.Matrix[T]) {
	if m.Stride == m.Cols {
		copy(dst, m.Data[:m.Rows*m.Cols])
	} else {
		simd.For[T]().Copy(dense.Of(m.Rows, m.Cols, dst), m)
	}
}
