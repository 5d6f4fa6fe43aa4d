package fairkl_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/internal/dense"
)

func ExampleSolveCG() {
	a, b := fairkl.FromSlice(2, 2, []float64{4, 1, 1, 3}), fairkl.Column([]float64{6, 7})
	show(fairkl.SolveCG(a, b))

	_, err := fairkl.SolveCG(a, b, fairkl.MaxIterations(1))
	fmt.Println(errors.Is(err, fairkl.ErrNotConverged))
	// Output:
	// ⎡1.000⎤
	// ⎣2.000⎦
	// true
}

func ExampleSolveCGFunc() {
	diagonal := []float64{2, 4, 5}
	apply := func(dst, v fairkl.Matrix[float64]) error {
		for i, entry := range diagonal {
			dst.Row(i)[0] = entry * v.At(i, 0)
		}
		return nil
	}
	show(fairkl.SolveCGFunc(apply, fairkl.Column([]float64{1, 1, 1})))
	// Output:
	// ⎡0.500⎤
	// ⎢0.250⎥
	// ⎣0.200⎦
}

// multiplying returns the apply of a, which counts its calls.
func multiplying[F fairkl.Float](a fairkl.Matrix[F], calls *int) func(dst, v fairkl.Matrix[F]) error {
	return func(dst, v fairkl.Matrix[F]) error {
		*calls++
		columns := fairkl.FromSlice(v.Cols, v.Rows, make([]F, v.Rows*v.Cols))
		for i := range columns.Data {
			columns.Data[i] = v.Row(i % v.Rows)[i/v.Rows]
		}
		return second(fairkl.CrossGram(fairkl.Linear(), a, columns, fairkl.Into(dst)))
	}
}

func relativeResidual[F fairkl.Float](a, x, b fairkl.Matrix[F], col int) float64 {
	var length, bLength float64
	for i := range b.Rows {
		r, _ := residual(a, x, b, i, col)
		length, bLength = math.Hypot(length, r), math.Hypot(bLength, b.At(i, col))
	}
	return length / bLength
}

func TestCGConverges(t *testing.T) { inBothPrecisions(t, cgConverges[float32], cgConverges[float64]) }

func cgConverges[F fairkl.Float](t *testing.T) {
	for _, shape := range [][2]int{{1, 1}, {2, 9}, {13, 3}, {48, 7}, {49, 8}, {131, 1}, {131, 53}} {
		a, b := ridged[F](shape[0], 1), normal[F](2, shape[0], shape[1])
		stop := fairkl.Tolerance(tolerance[F]())
		for name, x := range map[string]fairkl.Matrix[F]{
			"a matrix":   must(fairkl.SolveCG(a, b, stop)),
			"a function": must(fairkl.SolveCGFunc(multiplying(a, new(int)), b, stop)),
			"a guess":    must(fairkl.SolveCG(a, b, stop, fairkl.InitialGuess(normal[F](3, b.Rows, b.Cols)))),
		} {
			for col := range b.Cols {
				// The solver measures the residual with a product that is rounded to F.
				if got := relativeResidual(a, x, b, col); !(got <= tolerance[F]()+4*epsilon[F]()) {
					t.Errorf("%v with %s: column %d has a relative residual of %.3g", shape, name, col, got)
				}
			}
		}
	}
}

// The shapes take each way of multiplying: by columns of b, by strips of a, by half of a, and packed.
func TestCGAnswersForAllOfA(t *testing.T) {
	inBothPrecisions(t, cgAnswersForAllOfA[float32], cgAnswersForAllOfA[float64])
}

func cgAnswersForAllOfA[F fairkl.Float](t *testing.T) {
	for _, shape := range [][2]int{{59, 61}, {301, 5}, {771, 1}, {771, 2}, {771, 4}} {
		n := shape[0]
		a, b := ridged[F](n, F(n)/20), normal[F](2, n, shape[1])
		skewed := withEntry(a, n-1, 0, a.At(n-1, 0)+0.25)
		x := must(fairkl.SolveCG(skewed, b))
		for col := range b.Cols {
			if got := relativeResidual(skewed, x, b, col); !(got <= 1e-5+4*epsilon[F]()) {
				t.Errorf("%v: column %d has a relative residual of %.3g", shape, col, got)
			}
		}
		expectError(t, second(fairkl.SolveCG(withEntry(a, n-1, 0, math.NaN()), b)), fairkl.ErrNotFinite, fmt.Sprintf("a has NaN at row %d", n-1))

		last := b.Cols - 1
		for i := range n {
			clear(b.Row(i)[:last])
		}
		expectError(t, second(fairkl.SolveCG(a, b, fairkl.MaxIterations(1))), fairkl.ErrNotConverged, fmt.Sprintf("in column %d after", last))
		expectError(t, second(fairkl.SolveCG(withEntry(a, 3, 3, -1e6), b)), fairkl.ErrNotPositiveDefinite, fmt.Sprintf("of column %d", last))
	}
}

func TestCGColumnsAreIndependent(t *testing.T) {
	inBothPrecisions(t, cgColumnsAreIndependent[float32], cgColumnsAreIndependent[float64])
}

func cgColumnsAreIndependent[F fairkl.Float](t *testing.T) {
	const n = 60
	a, b := ridged[F](n, 1), normal[F](2, n, 1)
	x, far := must(fairkl.SolveCG(a, b)), dense.Pick[F](80, 900)

	// The columns are b, a tiny and a huge b, 0 with a wrong guess, and b with its solution as the guess.
	factors := []float64{1, math.Ldexp(1, -far), math.Ldexp(1, far), 0, 1}
	many, guess := normal[F](0, n, len(factors)), generate[F](n, len(factors), func(int, int) float64 { return 0 })
	for i := range n {
		for j, factor := range factors {
			many.Row(i)[j] = b.Data[i] * F(factor)
		}
		guess.Row(i)[3], guess.Row(i)[4] = 1, x.Data[i]
	}
	nearAll(t, "the solution", must(fairkl.SolveCG(a, many, fairkl.InitialGuess(guess))),
		tabulate(n, len(factors), func(i, j int) float64 { return x.At(i, 0) * factors[j] }), 0)

	for _, exponent := range []int{-far / 2, far} {
		nearAll(t, "a scaled solution", scaledBy(must(fairkl.SolveCG(scaledBy(a, exponent), b)), exponent), tableOf(x), 1)
	}
}

func TestCGReportsWhatItReached(t *testing.T) {
	inBothPrecisions(t, cgReportsWhatItReached[float32], cgReportsWhatItReached[float64])
}

func cgReportsWhatItReached[F fairkl.Float](t *testing.T) {
	a, b, calls := ridged[F](200, 1e-4), normal[F](2, 200, 1), 0
	x, err := fairkl.SolveCG(a, b, fairkl.MaxIterations(5))
	expectError(t, err, fairkl.ErrNotConverged, fmt.Sprintf("residual of %.3g in column 0 after 5 iterations", relativeResidual(a, x, b, 0)))

	_, err = fairkl.SolveCGFunc(multiplying(a, &calls), normal[F](2, 200, 3))
	expectError(t, err, fairkl.ErrNotConverged, "after 100 iterations, above the tolerance of 1e-05")
	if calls != 101 {
		t.Errorf("100 iterations and a check took %d products", calls)
	}

	x, err = fairkl.SolveCG(a, b, fairkl.MaxIterations(0), fairkl.InitialGuess(b))
	if expectError(t, err, fairkl.ErrNotConverged, "after 0 iterations"); !slices.Equal(x.Data, b.Data) {
		t.Error("without iterations the result is not the guess")
	}

	// The carried residual passes any tolerance in the end, but the true one cannot.
	a = ridged[F](200, 1)
	for _, tol := range []float64{0, epsilon[F]() / 10} {
		calls = 0
		x, err = fairkl.SolveCGFunc(multiplying(a, &calls), b, fairkl.Tolerance(tol), fairkl.MaxIterations(1e6))
		if got := relativeResidual(a, x, b, 0); !errors.Is(err, fairkl.ErrNotConverged) || calls > 500 || got > 20*epsilon[F]() {
			t.Errorf("a tolerance of %g took %d products to reach %.3g, and gave %v", tol, calls, got, err)
		}
	}
}

func TestCGErrors(t *testing.T) { inBothPrecisions(t, cgErrors[float32], cgErrors[float64]) }

func cgErrors[F fairkl.Float](t *testing.T) {
	a, b, nan := ridged[F](20, 1), normal[F](2, 20, 2), math.NaN()
	solve := func(a, b fairkl.Matrix[F], opts ...fairkl.Option) error { return second(fairkl.SolveCG(a, b, opts...)) }
	expectError(t, solve(withEntry(a, 3, 3, -5), b), fairkl.ErrNotPositiveDefinite, "vᵀAv = -")
	expectError(t, solve(fairkl.Column([]F{0}), fairkl.Column([]F{1})), fairkl.ErrNotPositiveDefinite, "vᵀAv = 0")
	expectError(t, solve(withEntry(a, 3, 4, nan), b), fairkl.ErrNotFinite, "a has NaN at row 3, column 4")
	expectError(t, solve(fairkl.Column([]F{F(nan)}), fairkl.Column([]F{0})), fairkl.ErrNotFinite, "a has NaN")
	expectError(t, solve(a, withEntry(b, 5, 1, nan)), fairkl.ErrNotFinite, "b has NaN at row 5, column 1")
	expectError(t, solve(a, b, fairkl.InitialGuess(withEntry(b, 6, 0, nan))), fairkl.ErrNotFinite, "x0 has NaN at row 6")
	expectError(t, solve(a, b, fairkl.InitialGuess(a)), fairkl.ErrShape, "x0 has 20 columns")
	expectError(t, solve(a, b, dense.Pick[F](fairkl.InitialGuess(widen(b)), fairkl.InitialGuess(normal[float32](1, 20, 2)))), fairkl.ErrParameter, "x0 is not")
	expectError(t, solve(b, b), fairkl.ErrShape, "must be square")
	expectError(t, solve(a, b, fairkl.MaxIterations(-1)), fairkl.ErrParameter, "MaxIterations")
	expectError(t, solve(a, b, fairkl.Tolerance(nan)), fairkl.ErrParameter, "Tolerance")
	expectError(t, solve(a, b, fairkl.MemoryLimit(500)), fairkl.ErrTooLarge, "memory limit")
	far := dense.Pick[F](70, 600)
	expectError(t, solve(scaledBy(a, -far), scaledBy(b, far)), fairkl.ErrOverflow, "range")

	refused := errors.New("refused")
	expectError(t, second(fairkl.SolveCGFunc(nil, b)), fairkl.ErrParameter, "apply is nil")
	expectError(t, second(fairkl.SolveCGFunc(func(_, _ fairkl.Matrix[F]) error { return refused }, b)), refused, "refused")
	expectError(t, second(fairkl.SolveCGFunc(func(dst, _ fairkl.Matrix[F]) error {
		dst.Row(7)[1] = F(nan)
		return nil
	}, b)), fairkl.ErrNotFinite, "the result of apply has NaN at row 7, column 1")
}

func TestCGOptions(t *testing.T) { inBothPrecisions(t, cgOptions[float32], cgOptions[float64]) }

func cgOptions[F fairkl.Float](t *testing.T) {
	for _, shape := range [][2]int{{850, 1}, {850, 3}, {850, 9}, {400, 9}, {170, 64}} {
		a, b := ridged[F](shape[0], 200), normal[F](2, shape[0], shape[1])
		honoursOptions(t, func(o ...fairkl.Option) (fairkl.Matrix[F], error) { return fairkl.SolveCG(a, b, o...) })
	}
	for _, cols := range []int{3, 9} {
		a, b := ridged[F](30, 1), normal[F](2, 30, cols)
		allocatesNothing(t, func(o fairkl.Option) (fairkl.Matrix[F], error) { return fairkl.SolveCG(a, b, o) })
	}
}

func BenchmarkCG(b *testing.B) {
	b.Run("float32", func(b *testing.B) { benchmarkSolver(b, fairkl.SolveCG[float32], 1, 4, 32) })
	b.Run("float64", func(b *testing.B) { benchmarkSolver(b, fairkl.SolveCG[float64], 1, 4, 32) })
}
