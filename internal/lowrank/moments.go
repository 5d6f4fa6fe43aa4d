package lowrank

import (
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// Moments is the sum, over the rows of two paired samples, of the products of
// their columns in a band: [1, φ, −‖φ‖²]ᵀ[1, ψ, −‖ψ‖²].
type Moments struct{ dense.Matrix[float64] }

// Sum adds up, over all bands of a run, the rows × cols matrices that each adds to.
// prepare is called once in each task, and returns what it does with a band.
func Sum(c engine.Call, run Run, rowCycles float64, rows, cols int, prepare func(a *engine.Arena, sums dense.Matrix[float64]) func(Rows)) (dense.Matrix[float64], error) {
	total := dense.Of(rows, cols, engine.Zeros[float64](c.Arena, rows*cols))
	return total, engine.Reduce(c, run.Work(rowCycles), rows*cols, engine.Funcs{
		Func: func(t engine.Task) { run.Bands(t.Index, prepare(t.Arena, dense.Of(rows, cols, t.Sums))) },
		Then: func(t engine.Task) { simd.For[float64]().Accumulate(total.Data, dense.Of(1, len(t.Sums), t.Sums)) },
	})
}

// ProductCycles returns the cost, for one row, of the Moments of two factors.
func ProductCycles(x, y *Factor) float64 { return float64(x.Height()*y.Height()) / 6 }

// MeasureCycles returns the cost of Measure for one row.
func MeasureCycles(x, y *Factor, own bool) float64 {
	cycles := x.Cycles + y.Cycles + ProductCycles(x, y)
	if own {
		cycles += (ProductCycles(x, x) + ProductCycles(y, y)) * 0.6
	}
	return cycles
}

// Measure returns the moments of x with y and, if own, of x with x and of y with y.
func Measure(c engine.Call, run Run, x, y *Factor, own bool) (m [3]Moments, err error) {
	h, w := x.Height(), y.Height()
	rows, cols := h, w
	if own {
		rows, cols = h+w, h+w
	}
	total, err := Sum(c, run, MeasureCycles(x, y, own), rows, cols, func(a *engine.Arena, sums dense.Matrix[float64]) func(Rows) {
		room := NewBands(a, h+w)
		return func(rows Rows) {
			first, second := x.Fill(room, rows, a), y.Fill(room.View(h, 0, w, room.Cols), rows, a)
			if own {
				first.Rows = h + w
				second = first
			}
			engine.AddInner(sums, first, second)
		}
	})
	if !own {
		return [3]Moments{{total}}, err
	}
	for i := range total.Rows {
		for j := range i {
			total.Row(i)[j] = total.Row(j)[i]
		}
	}
	return [3]Moments{{total.View(0, h, h, w)}, {total.View(0, 0, h, h)}, {total.View(h, h, w, w)}}, err
}

// Margin is what centering needs to know of one side.
type Margin struct {
	// Trace is that of the centered matrix, and Raw that of ΦΦᵀ.
	Trace, Raw float64
	// A row's entry on the centered diagonal is the product of its column with weights.
	weights []float64
}

// Margins returns the margins of both sides.
func (m Moments) Margins(a *engine.Arena) [2]Margin {
	first := engine.Take[float64](a, m.Rows)
	for i := range first {
		first[i] = m.Row(i)[0]
	}
	return [2]Margin{NewMargin(a, first), NewMargin(a, m.Row(0))}
}

// NewMargin takes the sum of a side's columns.
func NewMargin(a *engine.Arena, sums []float64) Margin {
	n, last := sums[0], len(sums)-1
	weights := engine.Zeros[float64](a, len(sums))
	for k := 1; k < last; k++ {
		mean := sums[k] / n
		weights[0], weights[k] = weights[0]+mean*mean, -2*mean
	}
	weights[last] = -1
	return Margin{Trace: -sums[last] - n*weights[0], Raw: -sums[last], weights: weights}
}

// Centered returns the inner product of the two centered matrices, and that of their diagonals.
func (m Moments) Centered(x, y Margin) (whole, diagonals float64) {
	n, sums := m.Data[0], m.Row(0)
	for i, weight := range x.weights {
		var along, squares float64
		row := m.Row(i)
		for j, entry := range row {
			along += entry * y.weights[j]
		}
		for j, mean := 1, row[0]/n; j < len(row)-1 && i > 0 && i < m.Rows-1; j++ {
			covariance := row[j] - mean*sums[j]
			squares += covariance * covariance
		}
		whole, diagonals = whole+squares, diagonals+weight*along
	}
	return whole, diagonals
}
