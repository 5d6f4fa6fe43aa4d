package table

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/fairkl/fairkl-go/internal/dense"
)

// ReadGroups splits the rows of one table into X and Y by the column by, which
// must have two values. An empty spec chooses all the other columns.
func ReadGroups[T dense.Float](t *Table, spec, by string) (d Data[T], err error) {
	features, group, err := t.columns.chooseSides(spec, by)
	if err != nil {
		return d, t.blame(err)
	}
	if by == "" || len(group) != 1 {
		return d, t.blame(fmt.Errorf("rows are split by one column, not by %q", by))
	}
	x, g, err := loadBoth[T](t, features, group)
	if err != nil {
		return d, err
	}
	if d.Dropped, err = dropIncomplete(&x, &g); err != nil {
		return d, err
	}
	values, labels, sizes := g.groups()
	if len(values) != 2 {
		return d, t.blame(fmt.Errorf("column %s must have 2 values to split the rows, but has %d: %s", g.label(0), len(values), list(labels)))
	}
	if d.Categories, err = encode(&x); err != nil {
		return d, err
	}
	rowsWith := func(value T) dense.Matrix[T] {
		data := dense.Allocate[T](sizes[value] * x.Cols)[:0]
		for i := range x.Rows {
			if g.Row(i)[0] == value {
				data = append(data, x.Row(i)...)
			}
		}
		return dense.Of(sizes[value], x.Cols, data)
	}
	d.X, d.Y, d.Groups = rowsWith(values[0]), rowsWith(values[1]), [2]string(labels)
	return d, nil
}

// groups returns the sorted distinct values of f's only column, how users
// know them, and how often each occurs.
func (f *frame[T]) groups() (values []T, labels []string, sizes map[T]int) {
	sizes = map[T]int{}
	for i := range f.Rows {
		sizes[f.Row(i)[0]]++
	}
	label := func(v T) string { return fmt.Sprint(v) }
	order := cmp.Compare[T]
	if f.isText(0) {
		label = func(v T) string { return f.levels[0][int(v)] }
		order = func(a, b T) int { return cmp.Compare(label(a), label(b)) }
	}
	values = slices.SortedFunc(maps.Keys(sizes), order)
	for _, v := range values {
		labels = append(labels, label(v))
	}
	return values, labels, sizes
}
