package fairkl_test

import (
	"errors"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/fairkl/fairkl-go/fairkl"
)

func drawKernel(t *rapid.T, depth int) fairkl.Kernel {
	if depth == 0 {
		sigma := math.Exp2(rapid.Float64Range(-4, 20).Draw(t, "log of sigma"))
		return rapid.SampledFrom([]fairkl.Kernel{
			fairkl.RBF(sigma), fairkl.RBFMedian(), fairkl.Linear(), fairkl.ScaledPolynomial(2, 1, 0.1),
			fairkl.Laplacian(sigma), fairkl.LaplacianMedian(), fairkl.Matern(0.5, sigma), fairkl.MaternMedian(1.5), fairkl.Matern(2.5, sigma),
			fairkl.Cosine(), fairkl.Delta(), fairkl.Arcsine(), fairkl.NTK(1), fairkl.NTK(5),
		}).Draw(t, "kernel")
	}
	k := drawKernel(t, depth-1)
	switch rapid.IntRange(0, 5).Draw(t, "combination") {
	case 0:
		return fairkl.Sum(k, drawKernel(t, depth-1))
	case 1:
		return fairkl.Product(k, drawKernel(t, 0), drawKernel(t, 0))
	case 2:
		return fairkl.Scaled(rapid.SampledFrom([]float64{0, 1e-9, 0.3, 7}).Draw(t, "factor"), k)
	case 3:
		return fairkl.Power(k, rapid.IntRange(0, 3).Draw(t, "degree"))
	case 4:
		return fairkl.Exp(fairkl.Normalized(k))
	}
	return fairkl.Normalized(k)
}

func TestKernelsAndTheirCombinationsPassMercer(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		k, cols := drawKernel(t, rapid.IntRange(0, 3).Draw(t, "depth")), rapid.IntRange(1, 6).Draw(t, "cols")
		noise, grain := normal[float64](rapid.Uint64().Draw(t, "seed"), 60, cols), rapid.SampledFrom([]float64{1, 1e6}).Draw(t, "grain")
		x := generate[float32](rapid.IntRange(1, 60).Draw(t, "rows"), cols, func(i, j int) float64 { return math.Round(grain*noise.At(i, j)) / grain })
		if _, err := fairkl.CheckMercer(k, x); err != nil {
			t.Fatal(err)
		}
		gram, err := fairkl.Gram(k, x)
		if errors.Is(err, fairkl.ErrOverflow) || slices.Max(must(gram, err).Data) < 1e-30 {
			return // float32 cannot hold it
		}
		if _, err := fairkl.CheckMercerFromGram(gram); err != nil {
			t.Fatalf("%v in float32: %v", k, err)
		}
	})
}

func expectProof(t *testing.T, k fairkl.Matrix[float64], alpha []float64, err error) {
	t.Helper()
	if !errors.Is(err, fairkl.ErrNotPositiveDefinite) {
		t.Fatalf("got error %v", err)
	}
	v := mat.NewVecDense(k.Rows, alpha)
	if form, length := mat.Inner(v, k, v), v.Norm(2); !(form < 0 && math.Abs(length-1) < 1e-14) {
		t.Errorf("the quadratic form is %v, for a vector of length %v", form, length)
	}
}

// pathMetric is that of the complete bipartite graph whose sides are {0, 1} and {2, 3, 4}.
func pathMetric(scale float64) fairkl.Kernel {
	return fairkl.DistanceKernel(func(x, y []float64) float64 {
		switch {
		case x[0] == y[0]:
			return 0
		case (x[0] < 2) == (y[0] < 2):
			return 2 * scale
		}
		return scale
	})
}

func TestNotEveryMetricGivesAKernel(t *testing.T) {
	// The least eigenvalue changes sign at a scale of ln √2 = 0.3466.
	vertices := fairkl.Column([]float64{0, 1, 2, 3, 4})
	for _, scale := range []float64{1e-6, 0.1, 0.346} {
		alpha, err := fairkl.CheckMercer(pathMetric(scale), vertices)
		expectProof(t, must(fairkl.Gram(pathMetric(scale), vertices)), alpha, err)
	}
	if alpha, err := fairkl.CheckMercer(pathMetric(0.347), vertices); alpha != nil || err != nil {
		t.Errorf("a large scale gave %v and error %v", alpha, err)
	}
}

func TestMercerLooksAtEigenvalues(t *testing.T) {
	for _, unit := range []float64{1, 1e-300, 1e300} {
		// Both have the singular values 3 and 1.
		if _, err := fairkl.CheckMercerFromGram(fairkl.FromSlice(2, 2, []float64{2 * unit, -unit, -unit, 2 * unit})); err != nil {
			t.Error(err)
		}
		k := fairkl.FromSlice(2, 2, []float64{unit, 2 * unit, 2 * unit, unit})
		alpha, err := fairkl.CheckMercerFromGram(k)
		expectProof(t, k, alpha, err)
	}
	// A singular matrix of several blocks, less a little on the diagonal.
	for lowered, passes := range map[float64]bool{0.9e-11: true, 1.1e-11: false, 2: false} {
		k := must(fairkl.Gram(fairkl.Linear(), normal[float64](1, 130, 70)))
		norm := mat.Norm(k, 2)
		for i := range k.Rows {
			k.Row(i)[i] -= lowered * norm
		}
		if alpha, err := fairkl.CheckMercerFromGram(k); !passes {
			expectProof(t, k, alpha, err)
		} else if err != nil {
			t.Error(err)
		}
	}
}

func TestMercerRefusals(t *testing.T) {
	x, lopsided := normal[float64](1, 5, 2), fairkl.FuncKernel(func(x, _ []float64) float64 { return x[0] })
	for want, err := range map[error]error{
		fairkl.ErrNotSymmetric: second(fairkl.CheckMercer(lopsided, x)),
		fairkl.ErrShape:        second(fairkl.CheckMercerFromGram(x)),
		fairkl.ErrNotFinite:    second(fairkl.CheckMercerFromGram(fairkl.Column([]float64{math.Inf(1)}))),
		fairkl.ErrTooLarge:     second(fairkl.CheckMercer(fairkl.Cosine(), x, fairkl.MemoryLimit(100))),
		nil:                    second(fairkl.CheckMercerFromGram(fairkl.Column([]float64{0}))),
	} {
		if !errors.Is(err, want) {
			t.Errorf("got error %v, want %v", err, want)
		}
	}
}
