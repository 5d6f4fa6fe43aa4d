package reference

import (
	"math"
	"math/rand/v2"

	"github.com/viterin/vek"

	"github.com/fairkl/fairkl-go/bench/internal/job"
)

// HSICTest checks the biased statistic, and its p-value from Count permutations.
func HSICTest(c job.Call, in []Matrix) *Check {
	k, l := centeredGram(c.Kernel, in[0]), centeredGram(c.KernelY, in[1])
	return HSIC(c, in).followedBy(pValue(k.Rows, c.Count, func(order []int) (sum float64) {
		for i, from := range order {
			own, other := k.Row(i), l.Row(from)
			for j, to := range order[:i] {
				sum += own[j] * other[to]
			}
			sum += own[i] * other[from] / 2
		}
		return sum
	}))
}

// MMDTest is like HSICTest.
func MMDTest(c job.Call, in []Matrix) *Check {
	k := centeredGram(c.Kernel, pooled(in))
	// With k centered, the statistic is a multiple of its sum over the first sample.
	return MMD(c, in).followedBy(pValue(k.Rows, c.Count, func(order []int) (sum float64) {
		first, chosen := order[:in[0].Rows], make([]float64, k.Rows)
		for _, i := range first {
			chosen[i] = 1
		}
		for _, i := range first {
			sum += vek.Dot(k.Row(i), chosen)
		}
		return sum
	}))
}

// pValue draws permutations of its own. The error is how far a p-value is beyond
// four standard deviations of the difference between two such estimates.
func pValue(rows, permutations int, statistic func(order []int) float64) *Check {
	observed, count := statistic(upTo(rows)), float64(permutations)
	larger := store(permutations, 1, func(i, _ int) float64 {
		return indicator(statistic(rand.New(rand.NewPCG(uint64(i), 0)).Perm(rows)) >= observed)
	})
	want := (1 + vek.Sum(larger.Data)) / (1 + count)
	allowed := 4 * math.Sqrt(2*(want*(1-want)+1/count)/count)
	return digested(1, 1, 0, 0, func(p []float64) float64 { return max(math.Abs(p[0]-want)-allowed, 0) })
}
