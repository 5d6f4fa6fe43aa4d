package fairkl_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/fairkl/fairkl-go/fairkl"
)

func TestCallersFunctionsMatchBuiltInKernels(t *testing.T) {
	inBothPrecisions(t, callersFunctionsMatch[float32], callersFunctionsMatch[float64])
}

func callersFunctionsMatch[F fairkl.Float](t *testing.T) {
	manhattan := func(sigma float64) fairkl.Kernel {
		return fairkl.DistanceKernel(func(x, y []float64) float64 { return floats.Distance(x, y, 1) / sigma })
	}
	quadratic := fairkl.FeatureKernel(3, func(dst, x []float64) { dst[0], dst[1], dst[2] = x[0]*x[0], math.Sqrt2*x[0]*x[1], x[1]*x[1] })
	apart := fairkl.DistanceKernel(func(x, y []float64) float64 { return map[bool]float64{false: math.Inf(1)}[floats.Equal(x, y)] })
	x, y := normal[F](1, 53, 2), normal[F](2, 53, 2)
	for _, pair := range [][2]fairkl.Kernel{
		{manhattan(2), fairkl.Laplacian(2)}, {manhattan(1e14), fairkl.Laplacian(1e14)}, {apart, fairkl.Delta()},
		{quadratic, fairkl.Polynomial(2, 0)},
		{fairkl.Sum(fairkl.Normalized(fairkl.FuncKernel(floats.Dot)), fairkl.RBFMedian()), fairkl.Sum(fairkl.Cosine(), fairkl.RBFMedian())},
	} {
		ours, builtIn := pair[0], pair[1]
		want := tableOf(must(fairkl.CrossGram(builtIn, x, y)))
		if _, scale := want.bounds(); !(worstGap(must(fairkl.CrossGram(ours, x, y)), want, 0) <= tolerance[F]()*scale) {
			t.Errorf("%v differs from %v", ours, builtIn)
		}
		if cka := must(fairkl.CKA(ours, builtIn, x, x)); !(cka >= 1-tolerance[F]()) {
			t.Errorf("%v has a CKA of %v with %v", ours, cka, builtIn)
		}
		if got, want := must(fairkl.MMD(ours, x, y)), must(fairkl.MMD(builtIn, x, y)); !(math.Abs(got-want) <= 10*tolerance[F]()*want) {
			t.Errorf("MMD of %v is %v, want %v", ours, got, want)
		}
	}
}

func TestAFailingFunctionIsNamed(t *testing.T) {
	x := generate[float32](300, 1, func(i, _ int) float64 { return float64(i) })
	// Each fails for one row, which no survey meets.
	at := func(bad func() float64) func(x, y []float64) float64 {
		return func(x, y []float64) float64 {
			if x[0] == 298 || y[0] == 298 {
				return bad()
			}
			return math.Abs(x[0] - y[0])
		}
	}
	nan := at(math.NaN)
	for _, test := range []struct {
		k    fairkl.Kernel
		kind error
		text string
	}{
		{fairkl.FuncKernel(nan), fairkl.ErrNotFinite, "function is NaN for the row ["},
		{fairkl.Exp(fairkl.DistanceKernel(at(func() float64 { return -1 }))), fairkl.ErrParameter, "distance is -1"},
		{fairkl.FuncKernel(at(func() float64 { panic("lost") })), fairkl.ErrParameter, "function panicked: lost"},
		{fairkl.FeatureKernel(1, func(dst, x []float64) { dst[0] = nan(x, x) }), fairkl.ErrNotFinite, "NaN or Inf for the row [298]"},
		{fairkl.FeatureKernel(1, func(dst, x []float64) { dst[1] = 0 }), fairkl.ErrParameter, "feature map panicked"},
		{fairkl.FuncKernel(nil), fairkl.ErrParameter, "FuncKernel is nil"},
	} {
		for _, err := range []error{
			second(fairkl.Gram(test.k, x)), second(fairkl.HSIC(test.k, fairkl.Linear(), x, x)),
			second(fairkl.MMD(test.k, x, rowsBetween(x, 0, 9))), second(fairkl.CheckMercer(test.k, x)),
			second(fairkl.MulGram(test.k, x, x, x)),
		} {
			if !errors.Is(err, test.kind) || !strings.Contains(err.Error(), test.text) {
				t.Errorf("%v gave error %v, want %q", test.k, err, test.text)
			}
		}
	}
}

func TestTooManyFeaturesAreRefused(t *testing.T) {
	wide, x := fairkl.FeatureKernel(1<<16, func(_, _ []float64) {}), fairkl.Column(make([]float64, 1<<20))
	if _, err := fairkl.MMD(fairkl.Sum(wide, slices.Repeat([]fairkl.Kernel{wide}, 200)...), x, x); !errors.Is(err, fairkl.ErrTooLarge) {
		t.Errorf("got error %v", err)
	}
	few := rowsBetween(x, 0, 4)
	for limit, want := range map[int64]error{1 << 20: fairkl.ErrTooLarge, 1 << 24: nil} {
		for _, err := range []error{
			second(fairkl.Gram(wide, few, fairkl.MemoryLimit(limit))), second(fairkl.CheckMercer(wide, few, fairkl.MemoryLimit(limit))),
			second(fairkl.MulGram(wide, few, few, few, fairkl.MemoryLimit(limit))),
			second(fairkl.CKA(wide, fairkl.Linear(), few, few, fairkl.MemoryLimit(limit))), second(fairkl.MMD(wide, few, few, fairkl.MemoryLimit(limit))),
			second(fairkl.Nystrom(wide, few, few, fairkl.MemoryLimit(limit))), second(fairkl.NewNystromMap(wide, few, fairkl.MemoryLimit(limit))),
		} {
			if !errors.Is(err, want) {
				t.Errorf("a limit of %d gave error %v, want %v", limit, err, want)
			}
		}
	}
}

// An indefinite kernel has a negative MMD, which must not be clamped or lost in a factor.
func TestACallersFunctionIsNotTakenForPositive(t *testing.T) {
	negated := fairkl.Scaled(2, fairkl.FuncKernel(func(x, y []float64) float64 { return -x[0] * y[0] }))
	x := generate[float64](400, 1, func(i, _ int) float64 { return float64(i / 200 * 3) })
	if got := must(fairkl.MMD(negated, rowsBetween(x, 0, 200), rowsBetween(x, 200, 400))); got != -18 {
		t.Errorf("MMD is %v, want -18", got)
	}
}
