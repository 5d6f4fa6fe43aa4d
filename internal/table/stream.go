package table

import (
	"errors"
	"io"

	"github.com/fairkl/fairkl-go/internal/dense"
)

// A Stream gives what Read would, a batch of rows at a time.
type Stream[T dense.Float] struct {
	Rows, Cols int
	Width      int // the values in memory for each row of a batch, chosen or not
	Report

	array *arrayRows[T]   // nil if the rows are in whole
	whole dense.Matrix[T] // all the rows
	done  int
}

// NewStream streams an array from its file. Text is read whole first, as is an
// array whose rows may be dropped, because only that gives Rows and Cols. So
// is a pipe whose rows are wanted twice.
func NewStream[T dense.Float](t *Table, spec string, twice bool) (*Stream[T], error) {
	if t.IsText() || t.dropMissing || twice && t.restart == nil {
		d, err := Read[T](t, spec)
		if err != nil {
			return nil, err
		}
		return &Stream[T]{Rows: d.X.Rows, Cols: d.X.Cols, Width: d.X.Cols, Report: d.Report, whole: d.X}, nil
	}
	chosen, err := t.columns.choose(spec)
	if err != nil {
		return nil, t.blame(err)
	}
	array := &arrayRows[T]{table: t, chosen: chosen}
	return &Stream[T]{Rows: t.array.Rows, Cols: t.columns.size(chosen), Width: t.array.Cols, array: array}, nil
}

// InMemory reports whether all the rows were read at the start.
func (s *Stream[T]) InMemory() bool { return s.array == nil }

// Rewind goes back to the first row of a stream that was made to be read twice.
func (s *Stream[T]) Rewind() error {
	if s.done = 0; s.InMemory() {
		return nil
	}
	s.array.done = 0
	t := s.array.table
	err := t.restart()
	if err == nil && (t.IsText() || t.array.Rows != s.Rows || t.array.Cols != s.Width) {
		err = errors.New("the file changed while it was read")
	}
	return t.blame(err)
}

// Next returns the next rows, or as many as are left, valid until the next
// call. After the last row it returns io.EOF.
func (s *Stream[T]) Next(rows int) (dense.Matrix[T], error) {
	if s.done == s.Rows {
		return dense.Matrix[T]{}, io.EOF
	}
	first := s.done
	s.done += min(rows, s.Rows-first)
	if s.InMemory() {
		return s.whole.View(first, 0, s.done-first, s.Cols), nil
	}
	m, err := s.array.next(rows)
	return m, s.array.table.blame(err)
}
