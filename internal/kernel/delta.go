package kernel

import (
	"slices"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
)

// Delta returns the kernel that is 1 for equal rows and 0 for any others.
func Delta() Spec {
	between := func(x, y []float64) value {
		if slices.Equal(x, y) {
			return value{1, 0}
		}
		return value{1, -1}
	}
	f := radialForm(between, delta[float32], delta[float64])
	f.pairings, f.cost = 0, 2
	return f.spec()
}

// delta numbers the distinct rows. A narrow Gaussian of those numbers is exactly
// 0 or 1, and costs the same for any number of columns.
func delta[T dense.Float](r request[T]) (tiles[T], error) {
	rows := dense.Stack[T]{r.x, r.y}
	if r.x.Same(r.y) {
		rows = rows[:1]
	}
	order := make([]int, rows.Rows())
	for i := range order {
		order[i] = i
	}
	compare := func(i, j int) int { return slices.Compare(rows.Row(i), rows.Row(j)) }
	slices.SortFunc(order, compare)

	const base = 1 << 20 // two such digits are exact in float32
	codes, number := engine.TakeMatrix[T](r.Arena, len(order), 2), 0
	for k, i := range order {
		if k > 0 && compare(order[k-1], i) != 0 {
			number++
		}
		codes.Row(i)[0], codes.Row(i)[1] = T(number/base), T(number%base)
	}
	x, y := codes.View(0, 0, r.x.Rows, 2), codes.View(len(order)-r.y.Rows, 0, r.y.Rows, 2)
	return r.part(Spec{Kind: Gaussian, Sigma: 0x1p-6}, x, y)
}
