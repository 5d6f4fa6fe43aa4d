package reference

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/fairkl/fairkl-go/bench/internal/job"
)

// Center checks the centered form of a symmetric matrix, or if debiased the U-centered one.
func Center(c job.Call, in []Matrix) *Check {
	k, at := in[0], stored(in[0])
	sums := make([]float64, k.Rows)
	for i := range sums {
		if sums[i] = floats.SumCompensated(k.Row(i)); c.Debiased {
			sums[i] -= at(i, i)
		}
	}
	total := floats.SumCompensated(sums)
	perRow, perTotal := divisors(k.Rows, c.Debiased)
	return sampled(k.Rows, k.Rows, floats.Norm(k.Data, math.Inf(1)), func(i, j int) float64 {
		if c.Debiased && i == j {
			return 0
		}
		return at(i, j) - (sums[i]+sums[j])/perRow + total/perTotal
	})
}

// divisors returns what centering divides a row's sum by, and the sum of all entries.
func divisors(rows int, debiased bool) (perRow, perTotal float64) {
	n := float64(rows)
	if debiased {
		return n - 2, (n - 1) * (n - 2)
	}
	return n, n * n
}

// CenteringMatrix checks I − 11ᵀ/n.
func CenteringMatrix(c job.Call, _ []Matrix) *Check {
	return sampled(c.Count, c.Count, 1, func(i, j int) float64 {
		if i == j {
			return 1 - 1/float64(c.Count)
		}
		return -1 / float64(c.Count)
	})
}
