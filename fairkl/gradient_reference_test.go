package fairkl_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/fairkl/fairkl-go/fairkl"
)

// slopedKernel is a kernel beside its derivative.
type slopedKernel struct {
	referenceKernel
	// slopes returns the s for which ∂k(xᵢ, zⱼ)/∂xᵢ is s[i][j]·(zⱼ − xᵢ) if
	// relative, and otherwise s[i][j]·zⱼ.
	slopes   func(x, z table) table
	relative bool
	// steepest is the gradient's unit for rows among x.
	steepest func(x table) float64
}

func diameter(x table) float64 {
	_, greatest := distances(x, x).bounds()
	return math.Sqrt(greatest)
}

func slopedRBF(sigma float64) slopedKernel {
	k := slopedKernel{referenceKernel: referenceRBF(sigma), relative: true}
	k.slopes = func(x, z table) table {
		entries, _ := k.gram(x, z)
		return entries.apply(func(entry float64) float64 { return entry / sigma / sigma })
	}
	k.steepest = func(x table) float64 { return min(diameter(x), sigma) / sigma / sigma }
	return k
}

func slopedPolynomial(degree int, coef0, scale float64) slopedKernel {
	slope := func(base float64) float64 { return float64(degree) * scale * math.Pow(base, float64(degree-1)) }
	return slopedKernel{
		referenceKernel: referencePolynomial(degree, coef0, scale),
		relative:        degree == 1, // the weights of a row sum to 0, and this keeps digits
		slopes: func(x, z table) table {
			return products(x, z).apply(func(dot float64) float64 { return slope(scale*dot + coef0) })
		},
		steepest: func(x table) float64 {
			if degree == 1 {
				return scale * diameter(x)
			}
			return slope(scale*x.longestRow()*x.longestRow()+math.Abs(coef0)) * x.longestRow()
		},
	}
}

// gradient returns 2·Σⱼ weights[i][j]·∂k(xᵢ, zⱼ)/∂xᵢ.
func (k slopedKernel) gradient(weights, x, z table) table {
	slopes := k.slopes(x, z)
	return tabulate(len(x), len(x[0]), func(i, col int) float64 {
		origin := 0.0
		if k.relative {
			origin = x[i][col]
		}
		return 2 * sumOf(0, len(z), func(j int) float64 { return weights[i][j] * slopes[i][j] * (z[j][col] - origin) })
	})
}

func (t table) norm() float64 {
	return math.Sqrt(t.sum(func(i, j int) float64 { return t[i][j] * t[i][j] }))
}

// dependenceGradient is HSICGradient or CKAGradient.
type dependenceGradient[F fairkl.Float] func(kx, ky fairkl.Kernel, x, y fairkl.Matrix[F], opts ...fairkl.Option) (float64, fairkl.Matrix[F], error)

// valued is a value with its gradient.
type valued[F fairkl.Float] struct {
	value    float64
	gradient fairkl.Matrix[F]
}

func mustBoth[F fairkl.Float](value float64, gradient fairkl.Matrix[F], err error) valued[F] {
	return must(valued[F]{value, gradient}, err)
}

func checkDependenceGradients[F fairkl.Float](t *testing.T, kx slopedKernel, ky referenceKernel, x, y fairkl.Matrix[F]) {
	t.Helper()
	rows, n := tableOf(x), float64(x.Rows)
	rawK, rawL, unit := kx.shifted(rows), ky.shifted(tableOf(y)), 2*math.Sqrt(n)*kx.steepest(rows)
	for _, debiased := range []bool{false, true} {
		what := fmt.Sprintf("of %v and %v, debiased %v,", kx, ky, debiased)
		k, l, pairs := centered(rawK, debiased), centered(rawL, debiased), n*n
		if debiased {
			pairs = n * (n - 3)
		}
		hsic, scale := referenceHSIC(rawK, rawL, debiased)
		got := mustBoth(fairkl.HSICGradient(kx.Kernel, ky.Kernel, x, y, debiasedIf(debiased)))
		near[F](t, "HSIC "+what, got.value, hsic, scale)
		weights := l.apply(func(entry float64) float64 { return entry / pairs })
		nearAll(t, "HSIC's gradient "+what, got.gradient, kx.gradient(weights, rows, rows), unit*weights.longestRow())

		cka, kNorm, lNorm := hsic/scale, k.norm(), l.norm()
		got = mustBoth(fairkl.CKAGradient(kx.Kernel, ky.Kernel, x, y, debiasedIf(debiased)))
		near[F](t, "CKA "+what, got.value, cka, 1)
		weights = tabulate(x.Rows, x.Rows, func(i, j int) float64 { return (l[i][j]/lNorm - cka*k[i][j]/kNorm) / kNorm })
		nearAll(t, "CKA's gradient "+what, got.gradient, kx.gradient(weights, rows, rows), unit*(l.longestRow()/lNorm+k.longestRow()/kNorm)/kNorm)
	}
}

func checkMMDGradient[F fairkl.Float](t *testing.T, k slopedKernel, x, y fairkl.Matrix[F]) {
	t.Helper()
	pooled, n := slices.Concat(tableOf(x), tableOf(y)), float64(x.Rows)
	for _, debiased := range []bool{false, true} {
		what := fmt.Sprintf("of %v, debiased %v,", k, debiased)
		weights := tabulate(x.Rows, len(pooled), func(i, j int) float64 {
			switch {
			case j >= x.Rows:
				return -1 / (n * float64(y.Rows))
			case !debiased:
				return 1 / (n * n)
			case i != j:
				return 1 / (n * (n - 1))
			}
			return 0
		})
		want, scale := referenceMMD(k.shifted(pooled), x.Rows, debiased)
		got := mustBoth(fairkl.MMDGradient(k.Kernel, x, y, debiasedIf(debiased)))
		near[F](t, "MMD "+what, got.value, want, scale)
		nearAll(t, "MMD's gradient "+what, got.gradient, k.gradient(weights, pooled[:x.Rows], pooled), 2*k.steepest(pooled)/n)
	}
}
