package reference

import (
	"math"

	"github.com/viterin/vek"
	"gonum.org/v1/gonum/floats"

	"github.com/fairkl/fairkl-go/bench/internal/job"
)

// HSICGradient checks the biased value under RBF kernels, and then its gradient with respect to the first input.
func HSICGradient(c job.Call, in []Matrix) *Check {
	l, n := stored(centeredGram(c.KernelY, in[1])), float64(in[0].Rows)
	return HSIC(c, in).followedBy(gradient(c.Kernel, in[0], in[0], func(i, j int) float64 { return l(i, j) / (n * n) }))
}

// CKAGradient is like HSICGradient.
func CKAGradient(c job.Call, in []Matrix) *Check {
	k, l := centeredGram(c.Kernel, in[0]), centeredGram(c.KernelY, in[1])
	cross, norm := align(c, in[0], in[1])
	along := cross / floats.SumCompensated(vek.Mul(k.Data, k.Data))
	return CKA(c, in).followedBy(gradient(c.Kernel, in[0], in[0], func(i, j int) float64 {
		return (l.Row(i)[j] - along*k.Row(i)[j]) / norm
	}))
}

// MMDGradient is like HSICGradient.
func MMDGradient(c job.Call, in []Matrix) *Check {
	n, m := in[0].Rows, in[1].Rows
	return MMD(c, in).followedBy(gradient(c.Kernel, in[0], pooled(in), func(_, j int) float64 {
		if j < n {
			return 1 / float64(n) / float64(n)
		}
		return -1 / float64(n) / float64(m)
	}))
}

// gradient checks 2·Σⱼ wᵢⱼ·∂k(xᵢ, zⱼ)/∂xᵢ, relative to the greatest entry that it samples.
func gradient(k job.Kernel, x, z Matrix, w entries) *Check {
	kernel := gram(k, x, z)
	check := sampled(x.Rows, x.Cols, 0, func(i, col int) float64 {
		var pull total
		for j := range z.Rows {
			pull.add(w(i, j) * kernel(i, j) * (z.Row(j)[col] - x.Row(i)[col]))
		}
		return 2 * pull.sum / (k.Sigma * k.Sigma)
	})
	check.Scale = floats.Norm(check.Values, math.Inf(1))
	return check
}
