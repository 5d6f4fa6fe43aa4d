package fairkl_test

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/fairkl/fairkl-go/fairkl"
)

// These are faults that users have reported in other libraries.

func TestKnownFaults(t *testing.T) { inBothPrecisions(t, knownFaults[float32], knownFaults[float64]) }

func knownFaults[F fairkl.Float](t *testing.T) {
	column := func(values ...F) fairkl.Matrix[F] { return fairkl.Column(values) }
	expect := func(what string, got, want, within float64) {
		if !(math.Abs(got-want) <= within) {
			t.Errorf("%s is %v, want %v ± %v", what, got, want, within)
		}
	}
	unit := fairkl.RBF(1)
	expect("RBF of 10000 and 10001", must(fairkl.Gram(unit, column(10000, 10001))).At(0, 1), 0.60653, 5e-6)
	expect("the median of {0, 0, 0, 0, 1}", must(fairkl.MedianBandwidth(column(0, 0, 0, 0, 1))), 1, 0)
	expect("the median of {0, 0, 0, 0, 5}", must(fairkl.MedianBandwidth(column(0, 0, 0, 0, 5))), 5, 0)
	expect("debiased MMD of {0, 1} with itself", must(fairkl.MMD(unit, column(0, 1), column(0, 1), fairkl.Debiased())), -0.39347, 5e-6)

	z := tableOf(must(must(fairkl.NewFourierMap[F](1, 100_000, math.Sqrt(0.5), 0)).Transform(column(0, 1))))
	expect("the product of the Fourier features of 0 and 1", products(z, z)[0][1], 0.368, 0.01)

	if _, err := fairkl.Center(normal[F](1, 3, 2)); !errors.Is(err, fairkl.ErrShape) {
		t.Errorf("centering a 3 × 2 matrix gives %v", err)
	}
	if _, err := fairkl.HSIC(unit, unit, column(1, 2, 3), column(1, 2, 3), fairkl.Debiased()); !errors.Is(err, fairkl.ErrTooFewRows) {
		t.Errorf("debiased HSIC on 3 rows gives %v", err)
	}
}

// A float32 sum stops growing at 2²⁴, which is less than 5000².
func TestMeanOfManyOnes(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes 200 MB")
	}
	const n = 5000
	ones := fairkl.FromSlice(n, n, slices.Repeat([]float32{1}, n*n))
	// MMD² is the mean of the first matrix when the others are 0.
	mean := must(fairkl.MMDFromGram(ones, fairkl.Column([]float32{0}), fairkl.Column(make([]float32, n))))
	if mean != 1 {
		t.Errorf("the mean is %v", mean)
	}
	if centered := must(fairkl.Center(ones)).Data; slices.Max(centered) != 0 || slices.Min(centered) != 0 {
		t.Errorf("centering leaves entries from %v to %v", slices.Min(centered), slices.Max(centered))
	}
	// Here the first Gram matrix is all ones, the second is 1, and the third is all zeros.
	mmd := must(fairkl.MMD(fairkl.RBF(1), fairkl.Column(ones.Data[:n]), fairkl.Column([]float32{100})))
	near[float32](t, "MMD² of distant points", mmd, 2, 0.1)
}
