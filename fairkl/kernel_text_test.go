package fairkl_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/fairkl/fairkl-go/fairkl"
)

func TestKernelTextRoundTrips(t *testing.T) {
	for _, k := range []fairkl.Kernel{
		fairkl.RBF(math.Pi), fairkl.RBF(5e-324), fairkl.RBFGamma(0.3), fairkl.RBFMedian(),
		fairkl.Linear(), fairkl.Polynomial(0, -1./3), fairkl.ScaledPolynomial(3, 1e300, 0.1),
	} {
		var back fairkl.Kernel
		if err := back.UnmarshalText(must(k.MarshalText())); err != nil || back != k {
			t.Errorf("%v came back as %v, with error %v", k, back, err)
		}
	}
}

func TestCombinationsRoundTrip(t *testing.T) {
	x := normal[float64](1, 5, 2)
	rapid.Check(t, func(t *rapid.T) {
		var back fairkl.Kernel
		k := drawKernel(t, rapid.IntRange(0, 3).Draw(t, "depth"))
		if err := back.UnmarshalText(must(k.MarshalText())); err != nil || back.String() != k.String() {
			t.Fatalf("%v came back as %v, with error %v", k, back, err)
		}
		if !slices.Equal(must(fairkl.Gram(back, x)).Data, must(fairkl.Gram(k, x)).Data) {
			t.Fatalf("%v came back with other values", k)
		}
	})
}

func TestBadKernelTextIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		"":                           "the name of a kernel at byte 0",
		"rbf(1)":                     `the name of a kernel at byte 0, but has "rbf(1)"`,
		"RBF":                        `"(" at byte 3`,
		"RBF()":                      "a number at byte 4",
		"RBF(1, 2)":                  `")" at byte 5`,
		"RBF(1) x":                   "the end at byte 7",
		"RBF(-1)":                    "sigma is -1",
		"RBF(NaN)":                   "sigma is NaN",
		"Polynomial(2)":              "argument 2 of Polynomial",
		"Polynomial(2.5, 1)":         "a whole number",
		"Sum()":                      "the name of a kernel at byte 4",
		"Sum(Delta(), 2)":            "the name of a kernel at byte 13",
		"FuncKernel(func)":           "the name of a kernel at byte 0",
		strings.Repeat("Exp(", 1000): "more than 16 deep",
		"Sum(" + strings.Repeat("Delta(), ", 1000): "have 256 parts",
		strings.Repeat(" ", 1<<20):                 "1048576 bytes",
	} {
		k := fairkl.Linear()
		err := k.UnmarshalText([]byte(text))
		if !errors.Is(err, fairkl.ErrParameter) || !strings.Contains(err.Error(), want) || k != fairkl.Linear() {
			t.Errorf("%.40q gave %v and error %v, want %q", text, k, err, want)
		}
	}
	for _, k := range []fairkl.Kernel{{}, fairkl.RBF(0), fairkl.Sum(fairkl.Linear(), pathMetric(1))} {
		if _, err := k.MarshalText(); !errors.Is(err, fairkl.ErrParameter) {
			t.Errorf("marshalling %v gave error %v", k, err)
		}
	}
}

func TestFixBandwidth(t *testing.T) {
	// The distances are 5, 10 and 15, and 7, 14 and 21 along the axes.
	x := fairkl.FromSlice(3, 2, []float64{0, 0, 3, 4, 9, 12})
	for k, want := range map[fairkl.Kernel]string{
		fairkl.RBFMedian(): "RBF(10)",
		fairkl.RBF(2):      "RBF(2)",
		fairkl.Sum(fairkl.Power(fairkl.MaternMedian(1.5), 2), fairkl.LaplacianMedian(), fairkl.Delta()): "Sum(Power(Matern(1.5, 10), 2), Laplacian(14), Delta())",
	} {
		if got := must(fairkl.FixBandwidth(k, x)).String(); got != want {
			t.Errorf("%v became %s, want %s", k, got, want)
		}
	}
}

func TestLaplacianMedian(t *testing.T) {
	for want, x := range map[string]fairkl.Matrix[float32]{
		"Laplacian(1)":                    fairkl.Column([]float32{5}),
		"Laplacian(2)":                    fairkl.Column([]float32{0, 0, 0, 0, 0, 2}),
		"Laplacian(6)":                    generate[float32](4096, 2, func(i, _ int) float64 { return float64(i % 2 * 3) }), // a sample of every other row would miss it
		"Laplacian(6.80564733841877e+38)": fairkl.FromSlice(2, 2, []float32{-0x1p127, -0x1p127, 0x1p127, 0x1p127}),
	} {
		if got := must(fairkl.FixBandwidth(fairkl.LaplacianMedian(), x)).String(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
