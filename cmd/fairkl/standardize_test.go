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
