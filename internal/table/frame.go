package table

import (
	"errors"
	"math"
	"slices"

	"github.com/fairkl/fairkl-go/internal/dense"
)

// A frame is chosen columns as they were read. A missing cell is NaN, and a
// word is its index in the column's levels.
type frame[T dense.Float] struct {
	dense.Matrix[T]
	table  *Table
	chosen choice
	levels [][]string // nil for an array; an entry is nil for a column of numbers
}

func load[T dense.Float](t *Table, chosen choice) (f frame[T], err error) {
	if t.array != nil {
		f, err = loadArray[T](t, chosen)
	} else {
		f, err = loadText[T](t, chosen)
	}
	return f, t.blame(err)
}

// loadBoth reads two choices, neither nil, in one pass over a table.
func loadBoth[T dense.Float](t *Table, a, b choice) (x, y frame[T], err error) {
	f, err := load[T](t, slices.Concat(a, b))
	if err != nil {
		return x, y, err
	}
	x = frame[T]{Matrix: f.View(0, 0, f.Rows, len(a)), table: t, chosen: a}
	y = frame[T]{Matrix: f.View(0, len(a), f.Rows, len(b)), table: t, chosen: b}
	if f.levels != nil {
		x.levels, y.levels = f.levels[:len(a)], f.levels[len(a):]
	}
	return x, y, nil
}

func (f *frame[T]) label(k int) string { return f.table.columns.label(f.chosen.at(k)) }

func (f *frame[T]) isText(k int) bool { return f.levels != nil && f.levels[k] != nil }

// dropIncomplete removes from all the frames each row that is incomplete in
// any, and returns how many went.
func dropIncomplete[T dense.Float](frames ...*frame[T]) (int, error) {
	if !slices.ContainsFunc(frames, func(f *frame[T]) bool { return f.table.dropMissing }) {
		return 0, nil
	}
	rows, kept := frames[0].Rows, 0
	isNaN := func(v T) bool { return math.IsNaN(float64(v)) }
	for i := range rows {
		if slices.ContainsFunc(frames, func(f *frame[T]) bool { return slices.ContainsFunc(f.Row(i), isNaN) }) {
			continue
		}
		for _, f := range frames {
			copy(f.Row(kept), f.Row(i))
		}
		kept++
	}
	if kept == 0 {
		return 0, frames[0].table.blame(errors.New("every row has a missing value in a chosen column"))
	}
	for _, f := range frames {
		f.Rows = kept
	}
	return rows - kept, nil
}
