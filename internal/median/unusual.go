package median

import (
	"math"
	"slices"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
)

// mayHaveUnderflowed reports whether the middle sums are faint, and some entry so small
// beside the largest that its difference from another may have been lost.
func (m search[T]) mayHaveUnderflowed(sums middle, scale float64) bool {
	faint := dense.Pick[T](0x1p-100, 0x1p-960)
	if sums.low >= faint && !sums.lessZeros {
		return false
	}
	small := math.Sqrt(faint) * dense.Pick[T](0x1p24, 0x1p53) / scale
	for i := range m.rows.Rows() {
		if slices.ContainsFunc(m.rows.Row(i), func(x T) bool { return x != 0 && math.Abs(float64(x)) < small }) {
			return true
		}
	}
	return false
}

// oneByOne serves rows whose squares span more than T's range.
func (m search[T]) oneByOne(c engine.Call) (float64, error) {
	count, size := 1, m.rows.Rows()
	if m.isSampled() {
		count, size = groups, groupRows
	}
	const entryCycles = 20
	distances := engine.TakeMatrix[float64](c.Arena, count, size*(size-1)/2)
	work := engine.Work{Tasks: count * size, Cycles: entryCycles * float64(len(distances.Data)) * float64(m.rows.Cols())}
	err := engine.Each(c.Aside(), work, engine.Func(func(t engine.Task) {
		g, i, row := t.Index/size, t.Index%size, m.rows.Row
		if m.isSampled() {
			chosen := m.rowsOf(g)
			row = func(k int) []T { return m.rows.Row(chosen[k]) }
		}
		for j := range i {
			distances.Row(g)[i*(i-1)/2+j] = m.between(row(i), row(j))
		}
	}))
	if err != nil {
		return 0, err
	}
	return medianOf(c, distances.Data)
}

// fromCommonRow serves rows that are nearly all the same. Nearly all distances
// that are not 0 then lie between that common row and another.
func (m search[T]) fromCommonRow(c engine.Call) (float64, error) {
	n := m.rows.Rows()
	common := engine.MedianRow(c.Arena, engine.Gather(c.Arena, m.rows, 15, func(k int) int { return engine.SampleIndex(k, n) }))
	distances := engine.Take[float64](c.Arena, n)
	for i := range distances {
		distances[i] = m.between(m.rows.Row(i), common)
	}
	return medianOf(c, distances)
}

// between is the distance of two rows, without a square that could leave the range.
func (m search[T]) between(x, y []T) (distance float64) {
	for j := range x {
		difference := math.Abs(float64(x[j]) - float64(y[j]))
		if m.Metric == Absolute {
			distance += difference
		} else if difference > 0 {
			distance = math.Hypot(distance, difference)
		}
	}
	return distance
}

func medianOf(c engine.Call, distances []float64) (float64, error) {
	found, err := middleOf(c, distances)
	return (found.low + found.high) / 2, err
}
