package table

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/fairkl/fairkl-go/internal/dense"
)

// maxIndicators bounds the entries that one-hot columns add to a matrix.
const maxIndicators = min(1<<31, math.MaxInt/16)

// encode replaces each text column with one-hot columns, the same ones in all
// the frames, which must be equally wide.
func encode[T dense.Float](frames ...*frame[T]) (categories []Category, err error) {
	first := frames[0]
	shared := make([][]string, first.Cols)
	for k := range shared {
		for _, f := range frames[1:] {
			if f.isText(k) != first.isText(k) {
				return nil, fmt.Errorf("column %s of %s and column %s of %s are compared, but one has text and the other numbers",
					first.label(k), first.table.Name, f.label(k), f.table.Name)
			}
		}
		if first.isText(k) {
			shared[k] = levelsInUse(k, frames...)
			if err := checkSpellings(shared[k]); err != nil {
				return nil, first.table.blame(fmt.Errorf("column %s: %w", first.label(k), err))
			}
			categories = append(categories, Category{first.table.columns.name(first.chosen.at(k)), shared[k]})
		}
	}
	if categories == nil {
		return nil, nil
	}
	for _, f := range frames {
		if f.Matrix, err = f.oneHot(shared); err != nil {
			return nil, f.table.blame(err)
		}
	}
	return categories, nil
}

// levelsInUse returns the words left in column k, sorted so that the order of rows does not matter.
func levelsInUse[T dense.Float](k int, frames ...*frame[T]) []string {
	var levels []string
	for _, f := range frames {
		seen := make([]bool, len(f.levels[k]))
		for i := range f.Rows {
			if code := int(f.Data[i*f.Stride+k]); !seen[code] {
				levels, seen[code] = append(levels, f.levels[k][code]), true
			}
		}
	}
	slices.Sort(levels)
	return slices.Compact(levels)
}

// checkSpellings refuses levels such as "Male", "male." and "ma le", which are more
// often one value typed twice than two values.
func checkSpellings(levels []string) error {
	seen := map[string]string{}
	for _, level := range levels {
		key := strings.TrimSuffix(strings.Map(dropBlank, fold(level)), ".")
		if other, ok := seen[key]; ok {
			return fmt.Errorf("%.60q and %.60q may be one value or two; spell them alike, or clearly apart", other, level)
		}
		seen[key] = level
	}
	return nil
}

func dropBlank(r rune) rune {
	if r == ' ' || unicode.IsControl(r) {
		return -1
	}
	return r
}

func (f *frame[T]) oneHot(shared [][]string) (dense.Matrix[T], error) {
	places := make([][]int, f.Cols) // in the result, of a number or of each level
	width := 0
	for k, levels := range shared {
		if levels == nil {
			places[k] = []int{width}
		}
		for _, level := range f.levels[k] {
			rank, _ := slices.BinarySearch(levels, level)
			places[k] = append(places[k], width+rank)
		}
		width += max(1, len(levels))
	}
	if width-f.Cols > maxIndicators/f.Rows {
		return dense.Matrix[T]{}, fmt.Errorf("one-hot columns would make the table %d × %d; leave out text columns with many values", f.Rows, width)
	}
	m := dense.New[T](f.Rows, width)
	for i := range f.Rows {
		row := m.Row(i)
		clear(row)
		for k, v := range f.Row(i) {
			if shared[k] == nil {
				row[places[k][0]] = v
			} else {
				row[places[k][int(v)]] = 1
			}
		}
	}
	return m, nil
}
