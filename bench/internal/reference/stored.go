package reference

import (
	"github.com/viterin/vek"

	"github.com/fairkl/fairkl-go/bench/internal/job"
	"github.com/fairkl/fairkl-go/bench/internal/parallel"
	"github.com/fairkl/fairkl-go/internal/dense"
)

func store(rows, cols int, k entries) Matrix {
	m := dense.New[float64](rows, cols)
	parallel.Each(rows, func(i int) {
		for j := range cols {
			m.Data[i*cols+j] = k(i, j)
		}
	})
	return m
}

func storedGram(k job.Kernel, x, y Matrix) Matrix { return store(x.Rows, y.Rows, gram(k, x, y)) }

// dots returns abᵀ.
func dots(a, b Matrix) Matrix {
	return store(a.Rows, b.Rows, func(i, j int) float64 { return vek.Dot(a.Row(i), b.Row(j)) })
}

func transposed(x Matrix) Matrix {
	return store(x.Cols, x.Rows, func(i, j int) float64 { return x.Row(j)[i] })
}

func apply(k Matrix, v []float64) []float64 { return dots(k, dense.Of(1, len(v), v)).Data }

func head(x Matrix, rows int) Matrix { return x.View(0, 0, min(rows, x.Rows), x.Cols) }

func rowMeans(k Matrix) []float64 {
	return tabulate(k.Rows, func(i int) float64 { return vek.Mean(k.Row(i)) })
}

// centerOn centers, in place, the kernel between some rows and a sample whose Gram matrix has these row means.
func centerOn(means []float64, k Matrix) Matrix {
	for i := range k.Rows {
		vek.Sub_Inplace(k.Row(i), means)
		vek.SubNumber_Inplace(k.Row(i), vek.Mean(k.Row(i)))
	}
	return k
}

func centeredGram(k job.Kernel, x Matrix) Matrix {
	m := storedGram(k, x, x)
	return centerOn(rowMeans(m), m)
}
