package fairkl_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/fairkl/fairkl-go/fairkl"
)

func TestMulGram(t *testing.T) { inBothPrecisions(t, mulGram[float32], mulGram[float64]) }

func mulGram[F fairkl.Float](t *testing.T) {
	sizes := [][4]int{{1, 1, 1, 1}, {50, 205, 3, 2}, {7, 401, 17, 9}, {49, 97, 131, 19}}
	if testing.Short() {
		sizes = sizes[:1]
	}
	for _, size := range sizes {
		n, m, depth, count := size[0], size[1], size[2], size[3]
		x, y, v := normal[F](1, n, depth), normal[F](2, m, depth), normal[F](3, m, count+1)
		v.Cols--
		for _, k := range []fairkl.Kernel{fairkl.RBFMedian(), fairkl.Linear(), fairkl.ScaledPolynomial(20, 1, 0.01), fairkl.Sum(fairkl.LaplacianMedian(), fairkl.NTK(1))} {
			got, gram := must(fairkl.MulGram(k, x, y, v)), must(fairkl.CrossGram(k, widen(x), widen(y)))
			for i := range n * count {
				term := func(j int) float64 { return gram.At(i/count, j) * v.At(j, i%count) }
				near[F](t, fmt.Sprint(k, size), got.At(i/count, i%count), sumOf(0, m, term), sumOf(0, m, func(j int) float64 { return math.Abs(term(j)) }))
			}
		}
	}
	rbf, x, v := fairkl.RBF(1), normal[F](1, 200, 5), normal[F](2, 200, 9)
	honoursOptions(t, func(opts ...fairkl.Option) (fairkl.Matrix[F], error) { return fairkl.MulGram(rbf, x, x, v, opts...) })
	broken := fairkl.FuncKernel(func(_, _ []float64) float64 { return math.NaN() })
	expectError(t, second(fairkl.MulGram(broken, x, x, v)), fairkl.ErrNotFinite, "function is NaN")
	expectError(t, second(fairkl.MulGram(rbf, x, x, normal[F](2, 5, 1))), fairkl.ErrShape, "y has 200 rows but v has 5")
	expectError(t, second(fairkl.MulGram(rbf, x, x, withEntry(v, 7, 8, math.NaN()))), fairkl.ErrNotFinite, "v has NaN at row 7, column 8")
}

func ExampleMulGram() {
	// With equal weights, the product is a kernel density estimate.
	sample := fairkl.Column([]float64{0, 0, 1, 5})
	weights := fairkl.Column([]float64{0.25, 0.25, 0.25, 0.25})
	density, err := fairkl.MulGram(fairkl.RBF(1), fairkl.Column([]float64{0, 3, 5}), sample, weights)
	fmt.Printf("%.2f %v\n", density.Data, err)
	// Output: [0.65 0.07 0.25] <nil>
}
