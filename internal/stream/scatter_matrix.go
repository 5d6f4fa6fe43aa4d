package stream

import (
	"gonum.org/v1/gonum/floats"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/scatter"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// scatterMatrix stores XᵀY, or the upper triangle of XᵀX, row after row.
type scatterMatrix struct {
	rows, cols int
	symmetric  bool
	data       []float64
}

// newScatterMatrix returns a matrix with arbitrary entries.
func newScatterMatrix(rows, cols int, symmetric bool) scatterMatrix {
	m := scatterMatrix{rows: rows, cols: cols, symmetric: symmetric}
	m.data = dense.Allocate[float64](m.start(rows))
	return m
}

func (m scatterMatrix) start(row int) int {
	if m.symmetric {
		return row*m.cols - row*(row-1)/2
	}
	return row * m.cols
}

// row returns what is stored of row i, and the column at which that starts.
func (m scatterMatrix) row(i int) (entries []float64, first int) {
	entries = m.data[m.start(i):m.start(i+1)]
	return entries, m.cols - len(entries)
}

// sumRows visits the rows in parallel, and returns the totals of the count sums that visit adds to.
func (m scatterMatrix) sumRows(c engine.Call, count int, visit func(sums []float64, i, first int, row []float64)) ([]float64, error) {
	const height = 32
	totals := engine.Zeros[float64](c.Arena, count)
	return totals, engine.Reduce(c, engine.Work{Tasks: engine.Pieces(m.rows, height), Cycles: 2 * float64(len(m.data))}, count, engine.Funcs{
		Func: func(t engine.Task) {
			for i := t.Index * height; i < min((t.Index+1)*height, m.rows); i++ {
				row, first := m.row(i)
				visit(t.Sums, i, first, row)
			}
		},
		Then: func(t engine.Task) { engine.Add(totals, t.Sums) },
	})
}

func (m scatterMatrix) squaredNorm(c engine.Call) (float64, error) {
	norm, err := m.sumRows(c, 1, func(sums []float64, i, first int, row []float64) {
		sums[0] += scatter.Squares(row, m.symmetric, i == first)
	})
	return norm[0], err
}

// times returns uᵀM and Mv. If M is symmetric, u and v must be equal.
func (m scatterMatrix) times(c engine.Call, u, v []float64) (left, right []float64, err error) {
	right = engine.Zeros[float64](c.Arena, m.rows)
	left, err = m.sumRows(c, m.cols, func(sums []float64, i, first int, row []float64) {
		floats.AddScaled(sums[first:], u[i], row)
		if m.symmetric {
			row, first = row[1:], first+1
		}
		simd.For[float64]().MatVec(right[i:], dense.Of(1, len(row), row), v[first:])
	})
	if m.symmetric {
		engine.Add(left, right)
		right = left
	}
	return left, right, err
}

// forms returns the sum of uᵢᵀMvᵢ over the rows of u and v. If M is symmetric, they must be equal.
func (m scatterMatrix) forms(c engine.Call, u, v dense.Matrix[float64]) (float64, error) {
	// After the total comes room for the products of one row.
	sums, err := m.sumRows(c, 1+v.Rows, func(sums []float64, i, first int, row []float64) {
		products := sums[1:]
		clear(products)
		simd.For[float64]().MatVec(products, v.View(0, first, v.Rows, len(row)), row)
		for o, product := range products {
			if m.symmetric {
				product = 2*product - row[0]*v.Row(o)[i]
			}
			sums[0] += u.Row(o)[i] * product
		}
	})
	return sums[0], err
}
