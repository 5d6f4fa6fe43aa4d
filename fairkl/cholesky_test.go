package fairkl_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/internal/dense"
)

func ExampleSolveCholesky() {
	a := fairkl.FromSlice(2, 2, []float64{4, 1, 1, 3})
	show(fairkl.SolveCholesky(a, fairkl.Column([]float64{6, 7})))
	// Output:
	// ⎡1.000⎤
	// ⎣2.000⎦
}

func epsilon[F fairkl.Float]() float64 { return dense.Pick[F](0x1p-23, 0x1p-52) }

// ridged returns an RBF Gram matrix with ridge added to its diagonal.
func ridged[F fairkl.Float](n int, ridge F) fairkl.Matrix[F] {
	a := must(fairkl.Gram(fairkl.RBF(1), normal[F](1, n, 3)))
	for i := range n {
		a.Row(i)[i] += ridge
	}
	return a
}

func scaledBy[F fairkl.Float](m fairkl.Matrix[F], exponent int) fairkl.Matrix[F] {
	scaled := fairkl.FromSlice(m.Rows, m.Cols, slices.Clone(m.Data))
	for i, x := range m.Data {
		scaled.Data[i] = F(math.Ldexp(float64(x), exponent))
	}
	return scaled
}

func withEntry[F fairkl.Float](m fairkl.Matrix[F], i, j int, value float64) fairkl.Matrix[F] {
	changed := scaledBy(m, 0)
	changed.Row(i)[j] = F(value)
	return changed
}

// residual returns entry (i, j) of b − ax, as if in twice the precision of float64, and of |a||x|.
func residual[F fairkl.Float](a, x, b fairkl.Matrix[F], i, j int) (sum, size float64) {
	var lost float64
	sum = b.At(i, j)
	for k, entry := range a.Row(i) {
		left, right := -float64(entry), float64(x.Data[k*x.Stride+j])
		term := float64(left * right)
		next := sum + term
		added := next - sum
		lost += (sum - (next - added)) + (term - added) + math.FMA(left, right, -term)
		sum, size = next, size+math.Abs(term)
	}
	return sum + lost, size
}

// backwardErrors returns the relative change to a that each column of x needs to be exact.
func backwardErrors[F fairkl.Float](a, x, b fairkl.Matrix[F]) (changes []float64) {
	for j := range b.Cols {
		var largest, scale float64
		for i := range b.Rows {
			r, size := residual(a, x, b, i, j)
			largest, scale = max(largest, math.Abs(r)), max(scale, size)
		}
		changes = append(changes, largest/scale)
	}
	return changes
}

func TestCholeskyIsBackwardStable(t *testing.T) {
	inBothPrecisions(t, choleskyIsStable[float32], choleskyIsStable[float64])
}

func choleskyIsStable[F fairkl.Float](t *testing.T) {
	for _, shape := range [][2]int{{1, 1}, {2, 3}, {7, 1}, {8, 8}, {9, 2}, {17, 300}, {95, 1}, {96, 17}, {97, 97}, {113, 1}, {192, 5}, {301, 1}, {301, 25}, {200, 601}} {
		for _, ridge := range []float64{1, 1000 * epsilon[F]()} {
			a, b := ridged(shape[0], F(ridge)), normal[F](2, shape[0], shape[1])
			if roundings := slices.Max(backwardErrors(a, must(fairkl.SolveCholesky(a, b)), b)) / epsilon[F](); !(roundings <= 3) {
				t.Errorf("%v with a ridge of %g: the backward error is %.3g epsilons", shape, ridge, roundings)
			}
		}
	}
}

func TestCholeskyIsAsAccurateAsLAPACK(t *testing.T) {
	a, b := ridged(500, 1e-8), normal[float64](2, 500, 20)
	var factor mat.Cholesky
	var peer mat.Dense
	factor.Factorize(fairkl.ToSymDense(a))
	must(0, factor.SolveTo(&peer, b))
	theirs := floats.Sum(backwardErrors(a, fairkl.FromDense(&peer), b))

	oneByOne := normal[float64](0, b.Rows, b.Cols)
	for j := range b.Cols {
		column := func(m fairkl.Matrix[float64]) fairkl.Matrix[float64] {
			return fairkl.Matrix[float64](dense.Matrix[float64](m).View(0, j, m.Rows, 1))
		}
		must(fairkl.SolveCholesky(a, column(b), fairkl.Into(column(oneByOne))))
	}
	for name, x := range map[string]fairkl.Matrix[float64]{"together": must(fairkl.SolveCholesky(a, b)), "one by one": oneByOne} {
		if ratio := floats.Sum(backwardErrors(a, x, b)) / theirs; !(ratio <= 1) {
			t.Errorf("solved %s, the columns have %.3g times the backward error of gonum's", name, ratio)
		}
	}
}

func TestCholeskyErrors(t *testing.T) {
	inBothPrecisions(t, choleskyErrors[float32], choleskyErrors[float64])
}

func choleskyErrors[F fairkl.Float](t *testing.T) {
	const n = 403
	a, b := ridged[F](n, 1), normal[F](2, n, 2)
	solve := func(a, b fairkl.Matrix[F], opts ...fairkl.Option) error {
		return second(fairkl.SolveCholesky(a, b, append(opts, fairkl.Threads(4))...))
	}
	for _, place := range [][2]int{{0, 1}, {5, 130}, {100, 402}, {401, 402}} {
		i, j := place[0], place[1]
		expectError(t, solve(withEntry(a, j, i, a.At(i, j)+0.01), b), fairkl.ErrNotSymmetric, fmt.Sprintf("at row %d, column %d but", i, j))
		expectError(t, solve(withEntry(a, j, i, math.NaN()), b), fairkl.ErrNotFinite, fmt.Sprintf("a has NaN at row %d, column %d", j, i))
		expectError(t, solve(withEntry(a, j, j, math.Inf(1)), b), fairkl.ErrNotFinite, fmt.Sprintf("a has +Inf at row %d, column %d", j, j))
		expectError(t, solve(withEntry(a, i, i, -1), b), fairkl.ErrNotPositiveDefinite, fmt.Sprintf("pivot at row %d:", i))
		expectError(t, solve(a, withEntry(b, j, 1, math.NaN())), fairkl.ErrNotFinite, fmt.Sprintf("b has NaN at row %d, column 1", j))
		if err := solve(withEntry(a, j, i, a.At(i, j)+8*epsilon[F]()), b); err != nil {
			t.Errorf("rounding at %v gives %v", place, err)
		}
	}
	for c := F(0); c < 50; c++ {
		expectError(t, solve(fairkl.FromSlice(2, 2, []F{c, c, c, c}), fairkl.Column([]F{1, 2})), fairkl.ErrNotPositiveDefinite, "a has no positive pivot")
	}
	huge := dense.Pick[F](100, 1000)
	expectError(t, solve(scaledBy(a, -huge), scaledBy(b, huge)), fairkl.ErrOverflow, "range")
	expectError(t, solve(b, b), fairkl.ErrShape, "must be square")
	expectError(t, solve(a, normal[F](1, 3, 1)), fairkl.ErrShape, "b has 3")
	expectError(t, solve(a, b, fairkl.Into(b)), fairkl.ErrOverlap, "with b")
	expectError(t, solve(a, b, fairkl.MemoryLimit(n*n)), fairkl.ErrTooLarge, "memory limit")
}

// matrixCall is a function of the library with all but its options given.
type matrixCall[F fairkl.Float] func(opts ...fairkl.Option) (fairkl.Matrix[F], error)

// honoursOptions checks Threads, Into, Progress and Context on a call that is large enough to share.
func honoursOptions[F fairkl.Float](t *testing.T, call matrixCall[F]) {
	t.Helper()
	var reports []float64
	alone := must(call(fairkl.Threads(1), fairkl.Progress(func(done float64) { reports = append(reports, done) })))
	for i := 1; i < len(reports); i++ {
		if reports[i] < reports[i-1]-1e-9 {
			t.Fatalf("progress went back from %v to %v", reports[i-1], reports[i])
		}
	}
	if len(reports) < 4 || reports[len(reports)-1] != 1 {
		t.Errorf("progress was %v", reports)
	}
	for _, threads := range []int{2, 7} {
		wider := generate[F](alone.Rows, alone.Cols+1, func(int, int) float64 { return 7 })
		dst := wider
		dst.Cols--
		must(call(fairkl.Threads(threads), fairkl.Into(dst)))
		for i := range alone.Rows {
			if !slices.Equal(dst.Row(i), alone.Row(i)) || wider.At(i, dst.Cols) != 7 {
				t.Fatalf("%d threads give other bits than one in row %d, or write beyond it", threads, i)
			}
		}

		ctx, cancel := context.WithCancel(t.Context())
		_, err := call(fairkl.Threads(threads), fairkl.Context(ctx), fairkl.Progress(func(done float64) {
			if done > 0.02 {
				cancel()
			}
		}))
		if cancel(); !errors.Is(err, context.Canceled) {
			t.Errorf("a cancelled call returned %v", err)
		}
	}
}

func allocatesNothing[F fairkl.Float](t *testing.T, call func(into fairkl.Option) (fairkl.Matrix[F], error)) {
	t.Helper()
	into := fairkl.Into(must(call(nil)))
	if allocations := testing.AllocsPerRun(20, func() { must(call(into)) }); allocations > 0 && !raceDetector {
		t.Errorf("a small call allocates %v times", allocations)
	}
}

func TestCholeskyOptions(t *testing.T) {
	inBothPrecisions(t, choleskyOptions[float32], choleskyOptions[float64])
}

func choleskyOptions[F fairkl.Float](t *testing.T) {
	for _, cols := range []int{1, 30, 300} {
		a, b := ridged[F](500, 0.1), normal[F](2, 500, cols)
		honoursOptions(t, func(o ...fairkl.Option) (fairkl.Matrix[F], error) { return fairkl.SolveCholesky(a, b, o...) })
		a, b = ridged[F](30, 0.1), normal[F](2, 30, cols)
		allocatesNothing(t, func(o fairkl.Option) (fairkl.Matrix[F], error) { return fairkl.SolveCholesky(a, b, o) })
	}
}

func BenchmarkCholesky(b *testing.B) {
	b.Run("float32", func(b *testing.B) { benchmarkSolver(b, fairkl.SolveCholesky[float32], 1, 100, 1000) })
	b.Run("float64", func(b *testing.B) { benchmarkSolver(b, fairkl.SolveCholesky[float64], 1, 100, 1000) })
}

func benchmarkSolver[F fairkl.Float](b *testing.B, solve func(a, b fairkl.Matrix[F], opts ...fairkl.Option) (fairkl.Matrix[F], error), widths ...int) {
	for _, n := range []int{30, 200, 1000, 4000} {
		for _, cols := range widths {
			b.Run(fmt.Sprintf("%dx%d", n, cols), func(b *testing.B) {
				a, rhs := ridged(n, F(n)/100), normal[F](2, n, cols)
				for b.Loop() {
					must(solve(a, rhs))
				}
			})
		}
	}
}
