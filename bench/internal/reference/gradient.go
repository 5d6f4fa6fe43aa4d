package reference

import (
	"math"

	"github.com/viterin/vek"
	"gonum.org/v1/gonum/floats"

	"github.com/fairkl/fairkl-go/bench/internal/job"
)

// HSICGradient checks the biased value under RBF kernels, and then its gradient with respect to the first input.
func HSICGradient(c job.Call, in []Matrix) *Check {
	l, n := centeredGram(c.KernelY, in[1]), float64(in[0].Rows)
	return HSIC(c, in).followedBy(gradient(c.Kernel, in[0], in[0], heaviest(l)/(n*n), func(i, j int) float64 {
		return l.Row(i)[j] / (n * n)
	}))
}

// CKAGradient is like HSICGradient.
func CKAGradient(c job.Call, in []Matrix) *Check {
	k, l := centeredGram(c.Kernel, in[0]), centeredGram(c.KernelY, in[1])
	cross, norm := align(c, in[0], in[1])
	own := floats.SumCompensated(vek.Mul(k.Data, k.Data))
	return CKA(c, in).followedBy(gradient(c.Kernel, in[0], in[0], heaviest(l)/norm+heaviest(k)/own, func(i, j int) float64 {
		return (l.Row(i)[j] - cross/own*k.Row(i)[j]) / norm
	}))
}

// MMDGradient is like HSICGradient.
func MMDGradient(c job.Call, in []Matrix) *Check {
	n, m := in[0].Rows, in[1].Rows
	return MMD(c, in).followedBy(gradient(c.Kernel, in[0], pooled(in), 1/float64(n), func(_, j int) float64 {
		if j < n {
			return 1 / float64(n) / float64(n)
		}
		return -1 / float64(n) / float64(m)
	}))
}

// heaviest bounds the sum of the magnitudes in a row.
func heaviest(w Matrix) float64 { return math.Sqrt(float64(w.Cols)) * longestRow(w) }

// gradient checks 2·Σⱼ wᵢⱼ·∂k(xᵢ, zⱼ)/∂xᵢ. The scale is that of docs/gradients.md, for rows over σ apart.
func gradient(k job.Kernel, x, z Matrix, weight float64, w entries) *Check {
	kernel := gram(k, x, z)
	return sampled(x.Rows, x.Cols, 2*weight/k.Sigma, func(i, col int) float64 {
		var pull total
		for j := range z.Rows {
			pull.add(w(i, j) * kernel(i, j) * (z.Row(j)[col] - x.Row(i)[col]))
		}
		return 2 * pull.sum / (k.Sigma * k.Sigma)
	})
}
