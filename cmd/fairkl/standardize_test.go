package main

import (
	"math"
	"testing"

	"github.com/fairkl/fairkl-go/fairkl"
)

func TestStandardizePoolsAtAnyScale(t *testing.T) {
	x := fairkl.FromSlice(2, 5, []float64{
		0.1, 1, 1e15 + 1, 1e300, 1e-300,
		0.1, 2, 1e15 + 2, 2e300, 2e-300,
	})
	y := fairkl.FromSlice(1, 5, []float64{0.1, 6, 1e15 + 6, 6e300, 6e-300})
	standardize(x, y)
	unit := math.Sqrt(3.0 / 14)
	a, b, c := -2*unit, -unit, 3*unit
	expectNear(t, "x", x.Data, 0, a, a, a, a, 0, b, b, b, b)
	expectNear(t, "y", y.Data, 0, c, c, c, c)
}

// The columns: a late jump by 600 orders of magnitude, zeros before a tiny value, and the ends of the range.
func TestStandardizeOverManyBands(t *testing.T) {
	const n = 4000
	wide, narrow := fairkl.FromSlice(n, 3, make([]float64, 3*n)), fairkl.FromSlice(n, 3, make([]float32, 3*n))
	for i := range n {
		late := i / (n / 2)
		copy(wide.Row(i), [][]float64{{1e-300, 0, -8e307}, {1e300, 1e-310, 8e307}}[late])
		copy(narrow.Row(i), [][]float32{{1e-30, 0, -3e38}, {1e30, 1e-42, 3e38}}[late])
	}
	standardize(wide)
	standardize(narrow)
	for k, value := range wide.Data {
		if want := float64(k/3/(n/2)*2 - 1); !(math.Abs(value-want) < 1e-12 && math.Abs(float64(narrow.Data[k])-want) < 1e-6) {
			t.Fatalf("row %d, column %d is %v and %v, want %v", k/3, k%3, value, narrow.Data[k], want)
		}
	}
}
