package fairkl_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/internal/dense"
)

func ExampleNystrom() {
	x, landmarks := fairkl.Column([]float64{0, 0.5, 1}), fairkl.Column([]float64{0, 1})
	show(fairkl.Nystrom(fairkl.RBF(1), x, landmarks))
	// Output:
	// ⎡1.000  0.882  0.607⎤
	// ⎢0.882  0.970  0.882⎥
	// ⎣0.607  0.882  1.000⎦
}

func ExampleNystromFromGram() {
	kxz, kzz := fairkl.FromSlice(2, 2, []float64{1, 0, 1, 1}), fairkl.FromSlice(2, 2, []float64{2, 0, 0, 4})
	show(fairkl.NystromFromGram(kxz, kzz))
	// Output:
	// ⎡0.500  0.500⎤
	// ⎣0.500  0.750⎦
}

func ExampleNewNystromMap() {
	m, err := fairkl.NewNystromMap(fairkl.RBF(1), fairkl.Column([]float64{0, 1}))
	if err != nil {
		panic(err)
	}
	show(m.Transform(fairkl.Column([]float64{0, 0.5, 1})))
	// Output:
	// ⎡1.000  0.000⎤
	// ⎢0.882  0.437⎥
	// ⎣0.607  0.795⎦
}

// referenceNystrom takes the pseudo-inverse from singular values, of which there must be a clear gap to any that are 0.
func referenceNystrom(kxz, kzz table) table {
	var svd mat.SVD
	var solved, result mat.Dense
	cross := mat.NewDense(len(kxz), len(kzz), slices.Concat(kxz...))
	svd.Factorize(mat.NewDense(len(kzz), len(kzz), slices.Concat(kzz...)), mat.SVDThin)
	svd.SolveTo(&solved, cross.T(), svd.Rank(1e-13))
	result.Mul(cross, &solved)
	return tabulate(len(kxz), len(kxz), result.At)
}

func checkApproximation[F fairkl.Float](t *testing.T, what string, got fairkl.Matrix[F], want table) {
	t.Helper()
	least, greatest := want.bounds()
	nearAll(t, what, got, want, max(-least, greatest))
	nearAll(t, what+", transposed", got, tabulate(got.Rows, got.Cols, got.T().At), 0)
}

func fromGram[F fairkl.Float](k fairkl.Kernel, x, z fairkl.Matrix[F]) fairkl.Matrix[F] {
	return must(fairkl.NystromFromGram(must(fairkl.CrossGram(k, x, z)), must(fairkl.Gram(k, z))))
}

func TestNystromMatchesDefinition(t *testing.T) {
	inBothPrecisions(t, nystromMatches[float32], nystromMatches[float64])
}

func nystromMatches[F fairkl.Float](t *testing.T) {
	for _, c := range []struct {
		k       referenceKernel
		n, m, d int
	}{
		{referenceRBF(1), 1, 1, 1}, {referenceRBF(1), 17, 9, 3}, {referenceRBF(3), 101, 97, 8}, {referenceRBF(7), 50, 201, 50},
		{referenceRBF(12), 391, 49, 150}, {referencePolynomial(1, 0, 1), 30, 120, 5}, {referencePolynomial(2, 1, 0.5), 30, 60, 4},
		{referencePolynomial(3, -1, 0.2), 30, 20, 9}, {referencePolynomial(1, -1, 1), 30, 20, 3}, {referencePolynomial(20, 1, 0.01), 20, 9, 6},
	} {
		x, z, name := normal[F](1, c.n, c.d), normal[F](2, c.m, c.d), fmt.Sprint(c.k, c.n, c.m, c.d)
		kxz, _ := c.k.gram(tableOf(x), tableOf(z))
		kzz, _ := c.k.gram(tableOf(z), tableOf(z))
		want := referenceNystrom(kxz, kzz)
		checkApproximation(t, name, must(fairkl.Nystrom(c.k.Kernel, x, z)), want)
		checkApproximation(t, name+" from Gram matrices", fromGram(c.k.Kernel, widen(x), widen(z)), want)

		m, err := fairkl.NewNystromMap(c.k.Kernel, z)
		if kernelAtOrigin, _ := c.k.gram(table{{0}}, table{{0}}); kernelAtOrigin[0][0] < 0 {
			expectError(t, err, fairkl.ErrNotPositiveDefinite, "negative eigenvalues")
			continue
		}
		features := must(m.Transform(x))
		if inputs, count := m.Dims(); inputs != c.d || count != c.m || features.Cols != c.m {
			t.Errorf("%s maps %d columns to %d, and gave %d", name, inputs, count, features.Cols)
		}
		checkApproximation(t, name+" from features", must(fairkl.Gram(fairkl.Linear(), features)), want)
		x.Rows, features.Rows = 1, 1
		nearAll(t, name+" of one row", must(m.Transform(x)), tableOf(features), math.Sqrt(want[0][0]))
	}
}

func TestNystromFeaturesInSingle(t *testing.T) {
	for _, c := range []struct {
		k       fairkl.Kernel
		m, d, e int // the landmarks are scaled by 2^e
	}{
		{fairkl.RBF(3), 3, 1, 0}, {fairkl.RBF(0.9), 50, 3, 0}, {fairkl.RBF(12), 50, 16, 0}, {fairkl.RBF(17), 400, 32, 0},
		{fairkl.RBF(8), 400, 64, 0}, {fairkl.RBF(8), 100, 70, 0}, {fairkl.Linear(), 2, 9, -135}, {fairkl.Linear(), 2, 9, 126},
	} {
		x, z := normal[float32](1, 1600, c.d), scaledBy(normal[float32](2, c.m, c.d), c.e)
		want := tableOf(must(must(fairkl.NewNystromMap(c.k, widen(z))).Transform(widen(x))))
		nearAll(t, fmt.Sprint(c), must(must(fairkl.NewNystromMap(c.k, z)).Transform(x)), want, want.longestRow())
	}
}

func TestNystromOnAwkwardLandmarks(t *testing.T) {
	inBothPrecisions(t, awkwardLandmarks[float32], awkwardLandmarks[float64])
}

func awkwardLandmarks[F fairkl.Float](t *testing.T) {
	x, k := normal[F](1, 40, 1), fairkl.RBF(1)
	want := tableOf(must(fairkl.Nystrom(k, widen(x), fairkl.Column([]float64{0, 1}))))
	for _, z := range [][]F{{0, 0, 1}, {1, 0, 1, 1, 0}, {0, 1e-12, 1}} {
		checkApproximation(t, fmt.Sprint(z), must(fairkl.Nystrom(k, x, fairkl.Column(z))), want)
		checkApproximation(t, fmt.Sprint(z, " from Gram matrices"), fromGram(k, x, fairkl.Column(z)), want)
	}

	// Landmarks this dense make Kzz singular, and reproduce the kernel between them.
	crowded := generate[F](300, 1, func(i, _ int) float64 { return float64(i-150) / 30 })
	want = tableOf(must(fairkl.Gram(k, widen(x))))
	checkApproximation(t, "crowded landmarks", must(fairkl.Nystrom(k, x, crowded)), want)
	checkApproximation(t, "crowded landmarks from Gram matrices", fromGram(k, x, crowded), want)

	// Twins a rounding apart must not push the approximation above the kernel, in tight clusters either.
	for _, spread := range []float64{1, 10} {
		z := normal[F](2, 60, 8)
		for i := range z.Data {
			if z.Data[i] *= F(spread); i >= len(z.Data)/2 {
				z.Data[i] = z.Data[i-len(z.Data)/2] * (1 + 1e-7*F(i%3))
			}
		}
		offsets := normal[F](3, 60, 8)
		got := must(fairkl.Nystrom(fairkl.RBF(2), generate[F](60, 8, func(i, j int) float64 { return z.At(i, j) + offsets.At(i, j)/2 }), z))
		if largest := slices.Max(got.Data); largest > 1 {
			t.Errorf("near twins at a spread of %v give %v", spread, largest)
		}
	}

	unequal := fairkl.FromSlice(2, 2, []F{1e9, 0, 0, 1e-9})
	x = normal[F](1, 5, 2)
	checkApproximation(t, "unequal landmarks", must(fairkl.Nystrom(fairkl.Linear(), x, unequal)), products(tableOf(x), tableOf(x)))
	nothing := fairkl.FromSlice(1, 2, []F{0, 0})
	zeros := tabulate(5, 5, func(int, int) float64 { return 0 })
	checkApproximation(t, "a rank of 0", must(fairkl.Nystrom(fairkl.Linear(), x, nothing)), zeros)
	checkApproximation(t, "a rank of 0 from Gram matrices", fromGram(fairkl.Linear(), x, nothing), zeros)

	z := scaledBy(normal[F](2, 7, 2), 3)
	nearAll(t, "the median kernel", must(fairkl.Nystrom(fairkl.RBFMedian(), x, z)),
		tableOf(must(fairkl.Nystrom(fairkl.RBF(must(fairkl.MedianBandwidth(z))), x, z))), 0)
}

func TestNystromFromAnyGram(t *testing.T) {
	inBothPrecisions(t, fromAnyGram[float32], fromAnyGram[float64])
}

// Kxz is arbitrary here, so only a true pseudo-inverse gives the right result.
func fromAnyGram[F fairkl.Float](t *testing.T) {
	integers := generate[F](130, 4, func(i, j int) float64 { return float64((i*i*(j+2)+i*j)%11 - 5) })
	for name, kzz := range map[string]fairkl.Matrix[F]{
		"singular":            must(fairkl.Gram(fairkl.Linear(), integers)),
		"singular indefinite": must(fairkl.SquaredDistances(integers, integers)),
		"without a diagonal":  fairkl.FromSlice(2, 2, []F{0, 1, 1, 0}),
		"negative":            fairkl.FromSlice(2, 2, []F{-2, 1, 1, -2}),
		"indefinite":          ridged[F](50, -0.5),
	} {
		kxz := normal[F](1, 23, kzz.Rows)
		checkApproximation(t, name, must(fairkl.NystromFromGram(kxz, kzz)), referenceNystrom(tableOf(kxz), tableOf(kzz)))
	}
}

func TestNystromIgnoresSingleRoundingInDoubles(t *testing.T) {
	k := fairkl.RBF(1)
	for seed := range uint64(20) {
		z := normal[float32](seed, 200, 1+int(seed%2))
		kzz := widen(must(fairkl.Gram(k, z)))
		nearAll(t, "Kzz through itself", fairkl.Matrix[float32](dense.Convert(dense.New[float32](200, 200),
			dense.Matrix[float64](must(fairkl.NystromFromGram(kzz, kzz))))), tableOf(kzz), 1)

		outside := widen(must(fairkl.CrossGram(k, scaledBy(z, 1), z)))
		if largest := slices.Max(must(fairkl.NystromFromGram(outside, kzz)).Data); largest > 1+1e-3 {
			t.Errorf("with seed %d, noise was amplified to %v", seed, largest)
		}
	}
}

func TestNystromErrors(t *testing.T) {
	inBothPrecisions(t, nystromErrors[float32], nystromErrors[float64])
}

func nystromErrors[F fairkl.Float](t *testing.T) {
	x, z, k, nan := normal[F](1, 30, 6), normal[F](2, 6, 6), fairkl.RBF(2), math.NaN()
	kzz, m := must(fairkl.Gram(k, z)), must(fairkl.NewNystromMap(k, z))
	expectError(t, second(fairkl.Nystrom(k, withEntry(x, 20, 1, nan), z)), fairkl.ErrNotFinite, "x has NaN at row 20, column 1")
	expectError(t, second(fairkl.Nystrom(k, x, withEntry(z, 2, 1, nan))), fairkl.ErrNotFinite, "landmarks has NaN at row 2, column 1")
	expectError(t, second(fairkl.Nystrom(k, x, normal[F](1, 3, 2))), fairkl.ErrShape, "landmarks has 2")
	expectError(t, second(fairkl.Nystrom(fairkl.RBF(0), x, z)), fairkl.ErrParameter, "sigma")
	expectError(t, second(fairkl.Nystrom(k, z, x, fairkl.MemoryLimit(2000))), fairkl.ErrTooLarge, "memory limit")
	expectError(t, second(fairkl.Nystrom(fairkl.Linear(), scaledBy(x, dense.Pick[F](70, 600)), z)), fairkl.ErrOverflow, "range")
	expectError(t, second(fairkl.NystromFromGram(withEntry(x, 3, 4, nan), kzz)), fairkl.ErrNotFinite, "kxz has NaN at row 3, column 4")
	expectError(t, second(fairkl.NystromFromGram(x, withEntry(kzz, 3, 1, nan))), fairkl.ErrNotFinite, "kzz has NaN at row 3, column 1")
	expectError(t, second(fairkl.NystromFromGram(x, z)), fairkl.ErrNotSymmetric, "kzz has")
	expectError(t, second(fairkl.NystromFromGram(z, x)), fairkl.ErrShape, "must be square")
	expectError(t, second(fairkl.NewNystromMap(k, x, fairkl.MemoryLimit(2000))), fairkl.ErrTooLarge, "memory limit")
	expectError(t, second(m.Transform(withEntry(x, 29, 5, math.Inf(1)))), fairkl.ErrNotFinite, "x has +Inf at row 29, column 5")
	expectError(t, second(m.Transform(normal[F](1, 3, 2))), fairkl.ErrShape, "the map's input has 6")
}

func TestNystromOptions(t *testing.T) {
	inBothPrecisions(t, nystromOptions[float32], nystromOptions[float64])
}

func nystromOptions[F fairkl.Float](t *testing.T) {
	x, z, k := normal[F](1, 400, 6), normal[F](2, 210, 6), fairkl.RBF(2)
	kxz, kzz, m := must(fairkl.CrossGram(k, x, z)), must(fairkl.Gram(k, z)), must(fairkl.NewNystromMap(k, z))
	honoursOptions(t, func(o ...fairkl.Option) (fairkl.Matrix[F], error) { return fairkl.Nystrom(k, x, z, o...) })
	honoursOptions(t, func(o ...fairkl.Option) (fairkl.Matrix[F], error) { return fairkl.NystromFromGram(kxz, kzz, o...) })
	honoursOptions(t, func(o ...fairkl.Option) (fairkl.Matrix[F], error) { return m.Transform(x, o...) })
	x.Rows = 4
	allocatesNothing(t, func(o fairkl.Option) (fairkl.Matrix[F], error) { return m.Transform(x, o) })
}

func BenchmarkNystrom(b *testing.B) {
	b.Run("float32", benchmarkNystrom[float32])
	b.Run("float64", benchmarkNystrom[float64])
}

func benchmarkNystrom[F fairkl.Float](b *testing.B) {
	for _, s := range [][3]int{{1, 1000, 64}, {64, 1000, 64}, {4096, 100, 16}, {4096, 1000, 8}, {4096, 1000, 64}, {4096, 500, 768}} {
		x, z, k := normal[F](1, s[0], s[2]), normal[F](2, s[1], s[2]), fairkl.RBF(math.Sqrt(float64(s[2])))
		name := fmt.Sprintf("%dx%d,%d", s[0], s[2], s[1])
		b.Run("Transform/"+name, func(b *testing.B) {
			m := must(fairkl.NewNystromMap(k, z))
			for b.Loop() {
				must(m.Transform(x))
			}
		})
		b.Run("Approximate/"+name, func(b *testing.B) {
			for b.Loop() {
				must(fairkl.Nystrom(k, x, z))
			}
		})
	}
}
