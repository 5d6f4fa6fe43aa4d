package table

import (
	"io"

	"github.com/fairkl/fairkl-go/internal/dense"
)

// A Stream gives what Read would, a batch of rows at a time.
type Stream[T dense.Float] struct {
	Rows, Cols int
	Report

	array *arrayRows[T]   // nil if the rows are in whole
	whole dense.Matrix[T] // all the rows
	done  int
}

// NewStream streams an array from its file. Text is read whole first, as is an
// array whose rows may be dropped, because only that gives Rows and Cols.
func NewStream[T dense.Float](t *Table, spec string) (*Stream[T], error) {
	if t.array == nil || t.dropMissing {
		d, err := Read[T](t, spec)
		if err != nil {
			return nil, err
		}
		return &Stream[T]{Rows: d.X.Rows, Cols: d.X.Cols, Report: d.Report, whole: d.X}, nil
	}
	chosen, err := t.columns.choose(spec)
	if err != nil {
		return nil, t.blame(err)
	}
	return &Stream[T]{Rows: t.array.Rows, Cols: t.columns.size(chosen), array: &arrayRows[T]{table: t, chosen: chosen}}, nil
}

// Next returns the next rows, or as many as are left, valid until the next
// call. After the last row it returns io.EOF.
func (s *Stream[T]) Next(rows int) (dense.Matrix[T], error) {
	if s.done == s.Rows {
		return dense.Matrix[T]{}, io.EOF
	}
	first := s.done
	s.done += min(rows, s.Rows-first)
	if s.array == nil {
		return s.whole.View(first, 0, s.done-first, s.Cols), nil
	}
	m, err := s.array.next(rows)
	return m, s.array.table.blame(err)
}
