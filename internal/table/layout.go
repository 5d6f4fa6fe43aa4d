package table

import (
	"errors"
	"fmt"
	"slices"

	"github.com/fairkl/fairkl-go/internal/dense"
)

// A Layout says how a table became a matrix, so that later tables can become
// matrices with the same columns.
type Layout struct {
	Width  int      `json:"width"`            // of the whole table
	Names  []string `json:"names,omitempty"`  // of all its columns
	Chosen []int    `json:"chosen,omitempty"` // counted from 0; nil is all
	// Levels has those of each chosen column that was text, by its place among the chosen.
	Levels map[int][]string `json:"levels,omitempty"`
}

// Layout returns that of the columns in spec, whose reading gave the report.
func (t *Table) Layout(spec string, read Report) (Layout, error) {
	chosen, _ := t.columns.choose(spec) // as it was read
	l := Layout{Width: t.columns.count, Names: t.columns.names, Chosen: chosen, Levels: map[int][]string{}}
	for k, left := 0, read.Categories; len(left) > 0 && k < t.columns.size(chosen); k++ {
		if name := t.columns.name(chosen.at(k)); name == left[0].Column {
			if found, err := t.columns.find(name); err != nil || found != chosen.at(k) {
				return l, t.blame(fmt.Errorf("the text column %.60q needs a name of its own", name))
			}
			l.Levels[k], left = left[0].Levels, left[1:]
		}
	}
	return l, nil
}

// Valid reports whether a layout from a file is one that some table could have.
func (l Layout) Valid() bool {
	valid := l.Width > 0 && (l.Names == nil || len(l.Names) == l.Width) && (l.Chosen == nil || len(l.Chosen) > 0)
	for k, levels := range l.Levels {
		valid = valid && 0 <= k && k < l.size() && len(levels) > 0 && slices.IsSorted(levels)
	}
	return valid && !slices.ContainsFunc(l.Chosen, func(j int) bool { return j < 0 || j >= l.Width })
}

func (l Layout) size() int { return columns{count: l.Width}.size(l.Chosen) }

// find returns the layout's columns among c: by name if both have names, and
// otherwise by place in a table as wide.
func (l Layout) find(c columns) (choice, error) {
	if l.Names == nil || c.names == nil || slices.Equal(l.Names, c.names) {
		if c.count != l.Width {
			return nil, fmt.Errorf("it has %d columns, but the map was made from a file of %d; choose its %d with --x", c.count, l.Width, l.size())
		}
		return l.Chosen, nil
	}
	chosen, seen := make(choice, l.size()), make([]bool, c.count)
	for k := range chosen {
		j, err := c.findName(l.Names[choice(l.Chosen).at(k)])
		if err == nil && seen[j] {
			err = fmt.Errorf("column %s matches two of the map's", c.label(j))
		}
		if err != nil {
			return nil, err
		}
		chosen[k], seen[j] = j, true
	}
	return chosen, nil
}

// NewStreamAs is NewStream for the columns of a layout, to be read once. If spec is
// not empty, it lists the columns that take their places.
func NewStreamAs[T dense.Float](t *Table, spec string, l Layout) (*Stream[T], error) {
	chosen, err := t.columns.choose(spec)
	if spec == "" {
		chosen, err = l.find(t.columns)
	}
	if n := t.columns.size(chosen); err == nil && n != l.size() {
		err = fmt.Errorf("%d columns are chosen, but the map takes %d", n, l.size())
	}
	if err == nil && !t.IsText() && len(l.Levels) > 0 {
		err = errors.New("it is an array of numbers, but the map takes text columns")
	}
	if err != nil {
		return nil, t.blame(err)
	}
	if !t.IsText() && !t.dropMissing {
		return &Stream[T]{Rows: t.array.Rows, Cols: l.size(), Width: t.array.Cols, array: &arrayRows[T]{table: t, chosen: chosen}}, nil
	}
	f, err := load[T](t, chosen)
	if err != nil {
		return nil, err
	}
	s := new(Stream[T])
	if s.Dropped, err = dropIncomplete(&f); err != nil {
		return nil, err
	}
	if s.Categories, err = encodeAs(&f, l.Levels); err != nil {
		return nil, t.blame(err)
	}
	s.Rows, s.Cols, s.Width, s.whole = f.Rows, f.Cols, f.Cols, f.Matrix
	return s, nil
}

// encodeAs is encode with the levels that an earlier table had.
func encodeAs[T dense.Float](f *frame[T], levels map[int][]string) (categories []Category, err error) {
	known := make([][]string, f.Cols)
	for k := range known {
		if known[k] = levels[k]; f.isText(k) != (known[k] != nil) {
			return nil, fmt.Errorf("column %s is text in only one of this file and the map", f.label(k))
		}
		if known[k] == nil {
			continue
		}
		for _, level := range levelsInUse(k, f) {
			if _, found := slices.BinarySearch(known[k], level); !found {
				return nil, fmt.Errorf("column %s has %.60q, but the map knows only %s", f.label(k), level, list(known[k]))
			}
		}
		categories = append(categories, Category{f.table.columns.name(f.chosen.at(k)), known[k]})
	}
	if categories != nil {
		f.Matrix, err = f.oneHot(known)
	}
	return categories, err
}
