package lowrank

import (
	"math"
	"unsafe"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/simd"
)

const bins = 32

// histogram counts the values of a column in equal bins.
type histogram struct {
	middle, radius float64
	counts         [bins]float64
	rows           float64
}

func newHistogram[T dense.Float](c engine.Call, x dense.Stack[T]) (*histogram, error) {
	least, greatest := x[0].Data[0], x[0].Data[0]
	for _, sample := range x {
		low, high := engine.Bounds(sample)
		least, greatest = min(least, low), max(greatest, high)
	}
	if err := engine.Finite(float64(least), float64(greatest)); err != nil {
		return nil, err
	}
	const margin = 1.0001 // keeps the extremes inside their bins
	middle := least/2 + greatest/2
	h := &histogram{middle: float64(middle), radius: margin * float64(max(greatest-middle, middle-least)), rows: float64(x.Rows())}
	density := T(bins / 2 / h.radius)
	if engine.Finite(h.radius, float64(density)) != nil {
		return nil, ErrTooCostly
	}
	for _, sample := range x {
		const taskRows = 1 << 15
		err := engine.Reduce(c, engine.Work{Tasks: engine.Pieces(sample.Rows, taskRows), Cycles: 2 * float64(sample.Rows)}, bins, engine.Funcs{
			Func: func(t engine.Task) {
				top := t.Index * taskRows
				count(t.Sums, sample.View(top, 0, min(taskRows, sample.Rows-top), 1), middle, density)
			},
			Then: func(t engine.Task) { simd.For[float64]().Accumulate(h.counts[:], dense.Of(1, bins, t.Sums)) },
		})
		if err != nil {
			return nil, err
		}
	}
	return h, nil
}

// count reads a value's bin from its leading bits, once it has been moved between bins and 2·bins.
func count[T dense.Float](counts []float64, column dense.Matrix[T], middle, density T) {
	var tally [bins]int32
	values := column.Data[:(column.Rows-1)*column.Stride+1]
	for i := uint(0); i < uint(len(values)); i += uint(column.Stride) {
		place := (values[i]-middle)*density + 1.5*bins
		if unsafe.Sizeof(place) == 4 {
			tally[math.Float32bits(float32(place))/(1<<23/bins)%bins]++
		} else {
			tally[math.Float64bits(float64(place))/(1<<52/bins)%bins]++
		}
	}
	for b, n := range tally {
		counts[b] = float64(n)
	}
}
