package fairkl_test

import (
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/fairkl/fairkl-go/fairkl"
)

func TestNullKeepsTheContractBesideAnOutlier(t *testing.T) {
	inBothPrecisions(t, nullBesideAnOutlier[float32], nullBesideAnOutlier[float64])
}

func nullBesideAnOutlier[F fairkl.Float](t *testing.T) {
	const n = 5
	for _, c := range []struct {
		kx, ky   definedKernel
		inX, inY float64
	}{
		{definedLinear, definedRBF(2), 1e9, 1},
		{definedPolynomial(4, 1), definedPolynomial(4, 1), 1e3, 1e3}, // whose diagonals multiply to more than float32 holds
	} {
		x, y := around(0, n, 2, map[int]float64{3: c.inX}), around(1, n, 3, map[int]float64{3: c.inY})
		k, l := c.kx.gram(tableOf(x)).lessMargins(), c.ky.gram(tableOf(y)).lessMargins()
		for _, debiased := range []bool{false, true} {
			test := must(fairkl.HSICTest(c.kx.Kernel, c.ky.Kernel, generate[F](n, 2, x.At), generate[F](n, 3, y.At), 3, 1, debiasedIf(debiased)))
			for _, got := range test.Null {
				gap := math.Inf(1)
				for _, order := range combin.Permutations(n, n) {
					want, scale := referenceHSIC(k, tabulate(n, n, func(i, j int) float64 { return l[order[i]][order[j]] }), debiased)
					gap = min(gap, math.Abs(got-want)/scale)
				}
				near[F](t, fmt.Sprintf("the gap to the nearest permutation for %v, debiased %v,", c.kx, debiased), gap, 0, 1)
			}
		}
	}
}
