package table

import (
	"cmp"
	"fmt"

	"github.com/fairkl/fairkl-go/internal/dense"
)

// Data is what was read. X and Y may be strided views.
type Data[T dense.Float] struct {
	X, Y   dense.Matrix[T]
	Groups [2]string // from ReadGroups: the values that X and Y stand for
	Report
}

// A Report is what users should be told about how their rows were read.
type Report struct {
	Dropped    int // rows that had a missing value
	Categories []Category
}

// A Category is a text column that became a one-hot column for each level.
type Category struct {
	Column string // its name, or else its number
	Levels []string
}

// Read reads into X the columns that spec lists, such as "age,3,s1-s6". An
// empty spec chooses all.
func Read[T dense.Float](t *Table, spec string) (d Data[T], err error) {
	chosen, err := t.columns.choose(spec)
	if err != nil {
		return d, t.blame(err)
	}
	f, err := load[T](t, chosen)
	if err != nil {
		return d, err
	}
	if d.Dropped, err = dropIncomplete(&f); err != nil {
		return d, err
	}
	d.Categories, err = encode(&f)
	d.X = f.Matrix
	return d, err
}

// ReadPaired reads two sets of columns about the same rows. If x and y are one
// table, an empty spec chooses the columns that the other spec does not.
func ReadPaired[T dense.Float](x *Table, xSpec string, y *Table, ySpec string) (d Data[T], err error) {
	fx, fy, err := loadPaired[T](x, xSpec, y, ySpec)
	if err != nil {
		return d, err
	}
	if fx.Rows != fy.Rows {
		return d, fmt.Errorf("the rows are paired, but %s has %d and %s has %d", x.Name, fx.Rows, y.Name, fy.Rows)
	}
	if d.Dropped, err = dropIncomplete(&fx, &fy); err != nil {
		return d, err
	}
	xCategories, xErr := encode(&fx)
	yCategories, yErr := encode(&fy)
	d.X, d.Y, d.Categories = fx.Matrix, fy.Matrix, append(xCategories, yCategories...)
	return d, cmp.Or(xErr, yErr)
}

func loadPaired[T dense.Float](x *Table, xSpec string, y *Table, ySpec string) (fx, fy frame[T], err error) {
	if x == y {
		a, b, err := x.columns.chooseSides(xSpec, ySpec)
		if err != nil {
			return fx, fy, x.blame(err)
		}
		return loadBoth[T](x, a, b)
	}
	a, xErr := x.columns.choose(xSpec)
	b, yErr := y.columns.choose(ySpec)
	if err := cmp.Or(x.blame(xErr), y.blame(yErr)); err != nil {
		return fx, fy, err
	}
	return loadEach[T](x, a, y, b)
}

func loadEach[T dense.Float](x *Table, a choice, y *Table, b choice) (fx, fy frame[T], err error) {
	if fx, err = load[T](x, a); err == nil {
		fy, err = load[T](y, b)
	}
	return fx, fy, err
}

// ReadSamples reads the same columns from two different tables, with the same
// one-hot columns in both. An empty spec chooses all, matched by name if both
// tables have names.
func ReadSamples[T dense.Float](x, y *Table, spec string) (d Data[T], err error) {
	a, xErr := x.columns.choose(spec)
	b, yErr := y.columns.choose(spec)
	if spec == "" {
		b, yErr = y.columns.matching(x.columns)
	}
	if err := cmp.Or(x.blame(xErr), y.blame(yErr)); err != nil {
		return d, err
	}
	if n, m := x.columns.size(a), y.columns.size(b); n != m {
		return d, fmt.Errorf("the samples need the same columns, but %s has %d and %s has %d%s; choose them with --x",
			x.Name, n, y.Name, m, unshared(x.columns, y.columns))
	}
	fx, fy, err := loadEach[T](x, a, y, b)
	if err != nil {
		return d, err
	}
	xDropped, xErr := dropIncomplete(&fx)
	yDropped, yErr := dropIncomplete(&fy)
	if err := cmp.Or(xErr, yErr); err != nil {
		return d, err
	}
	d.Categories, err = encode(&fx, &fy)
	d.X, d.Y, d.Dropped = fx.Matrix, fy.Matrix, xDropped+yDropped
	return d, err
}
