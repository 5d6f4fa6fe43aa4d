package fairkl_test

import (
	"math"
	"testing"

	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/internal/dense"
)

// The dot products are far apart, but their even powers nearly the same.
func TestMMDKeepsTheContractOnMirroredClusters(t *testing.T) {
	const n, split = 12, 5
	z, k := around(1e4, n, 2, nil), definedPolynomial(2, 1)
	x := generate[float32](n, 2, func(i, j int) float64 { return z.At(i, j) * float64(1-i%2*2) })
	gram := k.gram(tableOf(x))
	want, scale := referenceMMD(gram.less(func(int, int) exact { return gram[0][0] }), split, true)
	near[float32](t, "MMD", must(fairkl.MMD(k.Kernel, rowsBetween(x, 0, split), rowsBetween(x, split, n), fairkl.Debiased())), want, scale)
}

// Between two points that are repeated, nothing averages the entries' errors out.
func TestMMDKeepsTheContractOnRepeatedRows(t *testing.T) {
	inBothPrecisions(t, onRepeatedRows[float32], onRepeatedRows[float64])
}

func onRepeatedRows[F fairkl.Float](t *testing.T) {
	for seed := range uint64(3000) {
		cols, sigma := 1+int(seed%6), (2+float64(seed%7))*dense.Pick[F](1./8, 1./200)
		points := normal[float64](seed, 2, cols)
		for _, order := range [][]int{{0, 0, 1, 1}, {0, 1, 0, 1}} {
			x := fairkl.FromSlice(4, cols, make([]F, 4*cols))
			for i := range x.Data {
				x.Data[i] = F(points.At(order[i/cols], i%cols) * math.Pi / 3) // with all of F's digits
			}
			want, scale := referenceMMD(referenceRBF(sigma).shifted(tableOf(x)), 2, false)
			near[F](t, "MMD", must(fairkl.MMD(fairkl.RBF(sigma), rowsBetween(x, 0, 2), rowsBetween(x, 2, 4))), want, scale)
		}
	}
}
