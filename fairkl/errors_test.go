package fairkl_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/simd"
)

func second[V any](_ V, err error) error { return err }

func expectError(t *testing.T, err, kind error, mention string) {
	t.Helper()
	if !errors.Is(err, kind) || !strings.Contains(err.Error(), mention) {
		t.Errorf("got %v, want %q that mentions %q", err, kind, mention)
	}
}

func TestBadInput(t *testing.T) { inBothPrecisions(t, badInput[float32], badInput[float64]) }

func badInput[F fairkl.Float](t *testing.T) {
	x, narrow, square, k := normal[F](1, 5, 3), normal[F](2, 4, 2), normal[F](3, 5, 5), fairkl.RBF(1)
	one, debiased, linear := normal[F](4, 1, 3), fairkl.Debiased(), fairkl.Linear()
	largest := dense.Pick[F](math.MaxFloat32, math.MaxFloat64)
	huge := fairkl.Column([]F{F(largest / 2), F(-largest / 2)})
	other := dense.Pick[F](fairkl.Into(normal[float64](1, 5, 5)), fairkl.Into(normal[float32](1, 5, 5)))
	fourier := must(fairkl.NewFourierMap[F](3, 8, 1, 0))

	for _, c := range []struct {
		err, kind error
		mention   string
	}{
		{second(fairkl.CrossGram(k, x, narrow)), fairkl.ErrShape, "x has 3 columns but y has 2"},
		{second(fairkl.MMD(k, x, narrow)), fairkl.ErrShape, "x has 3 columns but y has 2"},
		{second(fairkl.PooledMedianBandwidth(x, narrow)), fairkl.ErrShape, "x has 3 columns but y has 2"},
		{second(fairkl.CKA(k, k, x, narrow)), fairkl.ErrShape, "x has 5 rows but y has 4"},
		{second(fairkl.HSICFromGram(square, x)), fairkl.ErrShape, "l is 5 × 3, but must be square"},
		{second(fairkl.MMDFromGram(square, square, x)), fairkl.ErrShape, "kyy has 5 columns but kxy has 3"},
		{second(fairkl.FourierMapFrom(x, make([]F, 2))), fairkl.ErrShape, "w has 3 columns but b has 2"},
		{second(fourier.Transform(narrow)), fairkl.ErrShape, "x has 2 columns"},
		{second(fairkl.Gram(k, fairkl.FromSlice(4, 4, x.Data))), fairkl.ErrShape, "x is 4 × 4 but has 15 values"},
		{second(fairkl.Gram(k, fairkl.FromSlice(2, 3, x.Data))), fairkl.ErrShape, "x is 2 × 3 but has 15 values"},
		{second(fairkl.Gram(k, fairkl.FromSlice(math.MaxInt, 3, x.Data))), fairkl.ErrShape, "has 15 values"},
		{second(fairkl.Gram(k, fairkl.FromSlice(-1, 3, x.Data))), fairkl.ErrShape, "x is -1 × 3"},
		{second(fairkl.Gram(k, fairkl.Matrix[F]{Rows: 5, Cols: 3, Data: x.Data})), fairkl.ErrShape, "stride of 0"},
		{second(fairkl.Gram(k, x, fairkl.Into(narrow))), fairkl.ErrShape, "dst is 4 × 2, but the result is 5 × 5"},
		{second(fairkl.Gram(k, x, fairkl.Into(fairkl.FromSlice(5, 5, narrow.Data)))), fairkl.ErrShape, "dst is 5 × 5 but has 8"},

		{second(fairkl.Gram(k, fairkl.Matrix[F]{})), fairkl.ErrEmpty, "x has no rows"},
		{second(fairkl.Gram(k, fairkl.FromDense(nil))), fairkl.ErrEmpty, "x has no rows"},
		{second(fairkl.HSIC(k, k, x, fairkl.FromSlice[F](5, 0, nil))), fairkl.ErrEmpty, "y has no columns"},

		{second(fairkl.CKA(k, k, one, one, debiased)), fairkl.ErrTooFewRows, "x has 1, but the debiased estimator needs at least 4"},
		{second(fairkl.CKAFromGram(normal[F](1, 3, 3), normal[F](1, 3, 3), debiased)), fairkl.ErrTooFewRows, "k has 3"},
		{second(fairkl.MMD(k, x, one, debiased)), fairkl.ErrTooFewRows, "y has 1"},
		{second(fairkl.UCenter(normal[F](1, 2, 2))), fairkl.ErrTooFewRows, "k has 2"},

		{second(fairkl.Gram(fairkl.RBF(0), x)), fairkl.ErrParameter, "sigma is 0"},
		{second(fairkl.CKA(k, fairkl.RBF(-1), x, x)), fairkl.ErrParameter, "sigma is -1"},
		{second(fairkl.MMD(fairkl.RBF(math.NaN()), x, x)), fairkl.ErrParameter, "sigma is NaN"},
		{second(fairkl.Gram(fairkl.RBFGamma(math.Inf(1)), x)), fairkl.ErrParameter, "gamma is +Inf"},
		{second(fairkl.Gram(fairkl.Polynomial(-1, 0), x)), fairkl.ErrParameter, "degree is -1"},
		{second(fairkl.Gram(fairkl.Polynomial(2, math.NaN()), x)), fairkl.ErrParameter, "coef0 is NaN"},
		{second(fairkl.Gram(fairkl.ScaledPolynomial(2, 1, 0), x)), fairkl.ErrParameter, "scale is 0"},
		{second(fairkl.Gram(fairkl.Kernel{}, x)), fairkl.ErrParameter, "zero Kernel"},
		{second(fairkl.Gram(k, x, fairkl.Threads(-1))), fairkl.ErrParameter, "Threads is -1"},
		{second(fairkl.Gram(k, x, other)), fairkl.ErrParameter, "dst is not a matrix of float"},
		{second(fairkl.CenteringMatrix[F](0)), fairkl.ErrParameter, "n is 0"},
		{second(fairkl.NewFourierMap[F](3, 0, 1, 0)), fairkl.ErrParameter, "features is 0"},

		{second(fairkl.Gram(linear, huge)), fairkl.ErrOverflow, "range of float"},
		{second(fairkl.SquaredDistances(huge, huge)), fairkl.ErrOverflow, "range of float"},
		{second(fairkl.Gram(fairkl.Polynomial(1000, 9), x)), fairkl.ErrOverflow, "range of float"},
		{second(fairkl.HSIC(linear, linear, fairkl.Column([]float64{0, 1e200}), fairkl.Column([]float64{0, 1}))), fairkl.ErrOverflow, "range of"},
		{second(must(fairkl.FourierMapFrom(fairkl.Column([]F{100}), []F{0})).Transform(huge)), fairkl.ErrOverflow, "range of float"},

		{second(fairkl.NewFourierMap[F](3, 8, 1e-320, 0)), fairkl.ErrOverflow, "sigma is 1e-320"},

		{second(fairkl.Center(square, fairkl.Into(square))), fairkl.ErrOverlap, "dst shares memory with k"},
		{second(fairkl.CrossGram(k, x, fairkl.FromSlice(1, 3, square.Data[4:7]), fairkl.Into(fairkl.Column(square.Data[:5])))), fairkl.ErrOverlap, "with y"},

		{second(fairkl.Gram(k, x, fairkl.MemoryLimit(99))), fairkl.ErrTooLarge, "5 × 5"},
		{second(fairkl.Gram(k, fairkl.Column(make([]F, 4<<20)))), fairkl.ErrTooLarge, "4194304 × 4194304"},
		{second(fairkl.CenteringMatrix[F](math.MaxInt, fairkl.MemoryLimit(math.MaxInt64))), fairkl.ErrTooLarge, "memory limit"},
		{second(fairkl.NewFourierMap[F](math.MaxInt, math.MaxInt, 1, 0)), fairkl.ErrTooLarge, "memory limit"},
	} {
		expectError(t, c.err, c.kind, c.mention)
	}
}

func TestNotFinite(t *testing.T) { inBothPrecisions(t, notFinite[float32], notFinite[float64]) }

// Every path must notice a bad entry wherever it is, even in what it would not need.
func notFinite[F fairkl.Float](t *testing.T) {
	for _, n := range []int{4, 60} {
		good, constant := normal[F](1, n, n), generate[F](n, 1, func(int, int) float64 { return 1 })
		for _, value := range []float64{math.NaN(), math.Inf(1), math.Inf(-1)} {
			for place, mention := range map[int]string{3*n + 2: "row 3, column 2", n + 1: "row 1, column 1"} {
				bad := fairkl.FromSlice(n, n, slices.Clone(good.Data))
				bad.Data[place] = F(value)
				thin := fairkl.Matrix[F]{Rows: n, Cols: 3, Data: bad.Data, Stride: n}
				errs := []error{
					second(fairkl.SquaredDistances(good, bad)), second(fairkl.MedianBandwidth(bad)),
					second(fairkl.Center(bad)), second(fairkl.UCenter(bad)),
					second(must(fairkl.FourierMapFrom(good, good.Row(0))).Transform(bad)), second(fairkl.FourierMapFrom(bad, good.Row(0))),
				}
				for _, option := range []fairkl.Option{nil, fairkl.Debiased()} {
					errs = append(errs, second(fairkl.CKAFromGram(good, bad, option)), second(fairkl.MMDFromGram(bad, good, good, option)))
					for _, k := range []fairkl.Kernel{
						fairkl.RBF(9), fairkl.RBFMedian(), fairkl.Linear(), fairkl.Polynomial(0, 1), fairkl.Polynomial(2, 1), fairkl.Polynomial(20, 0),
					} {
						errs = append(errs, second(fairkl.CrossGram(k, good, bad)), second(fairkl.Gram(k, thin)),
							second(fairkl.MMD(k, good, bad, option)), second(fairkl.CKA(k, k, good, bad, option)),
							second(fairkl.HSIC(k, k, thin, thin, option)), second(fairkl.HSIC(k, k, constant, bad, option)))
					}
				}
				for _, err := range errs {
					expectError(t, err, fairkl.ErrNotFinite, mention)
				}
			}
			row := fairkl.FromSlice(1, n, append(make([]F, n-1), F(value)))
			expectError(t, second(must(fairkl.FourierMapFrom(good, good.Row(0))).Transform(row)), fairkl.ErrNotFinite, "x has")
			expectError(t, second(fairkl.FourierMapFrom(good, row.Data)), fairkl.ErrNotFinite, "b has")
		}
	}
}

func TestUnavailableBackend(t *testing.T) {
	defer simd.Use(must(fairkl.Backend()))
	simd.Use("vax")
	expectError(t, second(fairkl.Backend()), fairkl.ErrBackend, "vax")
	expectError(t, second(fairkl.Gram(fairkl.Linear(), normal[float32](1, 2, 2))), fairkl.ErrBackend, "generic")
}
