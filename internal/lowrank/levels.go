package lowrank

import (
	"math"
	"math/bits"
	"slices"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
)

// Levels sorts out the rows of a sample that has few distinct ones.
type Levels struct {
	// Of has the level of each row.
	Of []int32
	// First has a row of each level, and Counts how many there are.
	First  []int32
	Counts []float64
}

// FewLevels finds the levels of x, unless they are too many to be of use. It
// then gives up within the first rows, as a rule, and gives its memory back.
func FewLevels[T dense.Float](a *engine.Arena, x dense.Stack[T]) (_ Levels, few bool) {
	if x.Cols() > 8 {
		// One column tells as much of most wide rows, without reading them.
		mark, column := a.Mark(), make(dense.Stack[T], 0, 2)
		for _, sample := range x {
			column = append(column, sample.View(0, sample.Cols/2, sample.Rows, 1))
		}
		_, few = countLevels(a, column)
		if a.Rewind(mark); !few {
			return Levels{}, false
		}
	}
	return countLevels(a, x)
}

func countLevels[T dense.Float](a *engine.Arena, x dense.Stack[T]) (_ Levels, few bool) {
	const mostLevels, leastRepeats = 1024, 8
	mark, limit := a.Mark(), min(x.Rows()/leastRepeats, mostLevels)
	size := bits.Len(uint(2 * limit))
	l := Levels{Of: engine.Indices(a, x.Rows())[:0], First: engine.Indices(a, limit)[:0], Counts: engine.Zeros[float64](a, limit)}
	slots := engine.Indices(a, 1<<size) // a level plus one, or 0
	clear(slots)
	for _, sample := range x {
		for i := range sample.Rows {
			row := sample.Row(i)
			slot := int(hash(row) >> (64 - size))
			for slots[slot] != 0 && !slices.Equal(row, x.Row(int(l.First[slots[slot]-1]))) {
				slot = (slot + 1) & (len(slots) - 1)
			}
			if slots[slot] == 0 {
				if len(l.First) == limit {
					a.Rewind(mark)
					return Levels{}, false
				}
				l.First = append(l.First, int32(len(l.Of)))
				slots[slot] = int32(len(l.First))
			}
			l.Of = append(l.Of, slots[slot]-1)
			l.Counts[slots[slot]-1]++
		}
	}
	l.Counts = l.Counts[:len(l.First)]
	return l, true
}

func hash[T dense.Float](row []T) (h uint64) {
	const goldenRatio = 0x9e3779b97f4a7c15
	for _, value := range row {
		h = (bits.RotateLeft64(h, 29) ^ bits.RotateLeft64(math.Float64bits(float64(value)), 32)) * goldenRatio
	}
	return h
}

// Sorted returns the rows in order of their level.
func (l Levels) Sorted(a *engine.Arena) []int32 {
	order, next, start := engine.Indices(a, len(l.Of)), engine.Indices(a, len(l.Counts)), int32(0)
	for level, count := range l.Counts {
		next[level], start = start, start+int32(count)
	}
	for i, level := range l.Of {
		order[next[level]] = int32(i)
		next[level]++
	}
	return order
}
