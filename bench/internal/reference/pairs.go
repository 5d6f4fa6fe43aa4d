package reference

import (
	"math"

	"github.com/fairkl/fairkl-go/bench/internal/parallel"
)

// eachPair visits every j < i < n in parallel, as parallel.Run does. A run of
// pairs (first, j) to (end − 1, j) stays in cache, and is summed on its own.
func eachPair[S any](n int, start func() S, visit func(state S, first, end, j int)) []S {
	const strip = 32
	return parallel.Run(n/strip+1, start, func(state S, task int) {
		end := min(n, (task+1)*strip)
		for j := range end - 1 {
			visit(state, max(task*strip, j+1), end, j)
		}
	})
}

// total is a sum with Kahan's compensation.
type total struct{ sum, lost float64 }

func (t *total) add(x float64) {
	x -= t.lost
	sum := t.sum + x
	t.sum, t.lost = sum, (sum-t.sum)-x
}

// typical returns the mean of some entries off the diagonal.
func typical(n int, k entries) (mean float64) {
	for i := 1; i < n; i++ {
		mean += (k(i, i/2) - mean) / float64(i)
	}
	return mean
}

// leveled takes a constant from k, which changes no statistic and keeps their sums from cancelling.
func leveled(n int, k entries) entries {
	level := typical(n, k)
	return func(i, j int) float64 { return k(i, j) - level }
}

// leveledRBF is the leveled Gram matrix of x, with every digit kept even if σ is huge.
func leveledRBF(sigma float64, x Matrix) entries {
	t, exp := exponents(sigma, x, x), math.Exp
	if typical(x.Rows, t) > -0.01 {
		exp = math.Expm1
	}
	return leveled(x.Rows, func(i, j int) float64 { return exp(t(i, j)) })
}
