package engine

import (
	"slices"

	"github.com/fairkl/fairkl-go/internal/dense"
)

// Gather returns the n rows that index names.
func Gather[T dense.Float](a *Arena, rows dense.Stack[T], n int, index func(k int) int) dense.Matrix[T] {
	m := TakeMatrix[T](a, n, rows.Cols())
	for k := range n {
		copy(m.Row(k), rows.Row(index(k)))
	}
	return m
}

// MedianRow returns each column's median over a few rows.
func MedianRow[T dense.Float](a *Arena, x dense.Matrix[T]) []T {
	median, sample := Take[T](a, x.Cols), Take[T](a, min(x.Rows, 15))
	for j := range median {
		for k := range sample {
			sample[k] = x.Row(k * x.Rows / len(sample))[j]
		}
		slices.Sort(sample)
		median[j] = sample[len(sample)/2]
	}
	return median
}
