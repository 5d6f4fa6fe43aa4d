package fairkl_test

import (
	"errors"
	"math"
	"strings"
	"testing"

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

func TestBadKernelTextIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		"":                   "the name of a kernel at byte 0",
		"rbf(1)":             `the name of a kernel at byte 0, but has "rbf(1)"`,
		"RBF":                `"(" at byte 3`,
		"RBF()":              "a number at byte 4",
		"RBF(1, 2)":          `")" at byte 5`,
		"RBF(1) x":           "the end at byte 7",
		"RBF(-1)":            "sigma is -1",
		"RBF(NaN)":           "sigma is NaN",
		"Polynomial(2)":      "argument 2 of Polynomial",
		"Polynomial(2.5, 1)": "a whole number",
	} {
		k := fairkl.Linear()
		err := k.UnmarshalText([]byte(text))
		if !errors.Is(err, fairkl.ErrParameter) || !strings.Contains(err.Error(), want) || k != fairkl.Linear() {
			t.Errorf("%.40q gave %v and error %v, want %q", text, k, err, want)
		}
	}
	for _, k := range []fairkl.Kernel{{}, fairkl.RBF(0)} {
		if _, err := k.MarshalText(); !errors.Is(err, fairkl.ErrParameter) {
			t.Errorf("marshalling %v gave error %v", k, err)
		}
	}
}

func TestFixBandwidth(t *testing.T) {
	x := fairkl.Column([]float64{0, 1, 4})
	for k, want := range map[fairkl.Kernel]string{fairkl.RBFMedian(): "RBF(3)", fairkl.RBF(2): "RBF(2)"} {
		if got := must(fairkl.FixBandwidth(k, x)).String(); got != want {
			t.Errorf("%v became %s, want %s", k, got, want)
		}
	}
}
