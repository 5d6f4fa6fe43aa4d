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

// checkEigenpairs compares the greatest eigenpairs of k with gonum's eigenvalues, and with their definition.
func checkEigenpairs[F fairkl.Float](t *testing.T, what string, k fairkl.Matrix[F], values []float64, vectors fairkl.Matrix[F], tolerance float64) {
	t.Helper()
	var reference mat.EigenSym
	reference.Factorize(fairkl.ToSymDense(widen(k)), false)
	want := reference.Values(nil)
	slices.Reverse(want)
	scale, u := max(want[0], -want[len(want)-1]), fairkl.ToDense(widen(vectors))
	var images, products mat.Dense
	images.Mul(fairkl.ToDense(widen(k)), u)
	products.Mul(u.T(), u)
	for j, value := range values {
		if !(math.Abs(value-want[j]) <= tolerance*scale) {
			t.Fatalf("%s: eigenvalue %d is %v, want %v", what, j, value, want[j])
		}
		column := mat.Col(nil, j, u)
		for i, entry := range column {
			if !(math.Abs(images.At(i, j)-value*entry) <= tolerance*scale) {
				t.Fatalf("%s: entry %d of Kv is %v for vector %d, want %v", what, i, images.At(i, j), j, value*entry)
			}
		}
		if slices.Max(column) < -slices.Min(column) {
			t.Fatalf("%s: vector %d has the wrong sign", what, j)
		}
		products.Set(j, j, products.At(j, j)-1)
	}
	if askew := max(mat.Max(&products), -mat.Min(&products)); !(askew <= 100*epsilon[F]()) {
		t.Fatalf("%s: UᵀU is %v from I", what, askew)
	}
}

func TestEigen(t *testing.T) { inBothPrecisions(t, decomposes[float32], decomposes[float64]) }

func decomposes[F fairkl.Float](t *testing.T) {
	if testing.Short() {
		t.Skip("too long for the race detector")
	}
	noise, extreme := normal[F](1, 70, 70), dense.Pick[F](100, 900)
	indefinite := generate[F](70, 70, func(i, j int) float64 { return noise.At(min(i, j), max(i, j)) })
	for name, k := range map[string]fairkl.Matrix[F]{
		"one entry": normal[F](1, 1, 1), "indefinite": indefinite,
		"huge": scaledBy(indefinite, extreme), "tiny": scaledBy(indefinite, -extreme),
		"zero":     generate[F](9, 9, func(int, int) float64 { return 0 }),
		"constant": generate[F](33, 33, func(int, int) float64 { return 3 }),
		"repeated": must(fairkl.CenteringMatrix[F](50)),
		"low rank": must(fairkl.Gram(fairkl.RBF(1), normal[F](2, 101, 1))),
		"close pairs": generate[F](41, 41, func(i, j int) float64 { // Wilkinson's matrix
			return map[int]float64{0: math.Abs(float64(i - 20)), 1: 1, -1: 1}[i-j]
		}),
	} {
		values, vectors, err := fairkl.Eigen(k)
		if err != nil || len(values) != k.Rows {
			t.Fatalf("%s: %d eigenvalues, %v", name, len(values), err)
		}
		checkEigenpairs(t, name, k, values, vectors, 100*epsilon[F]())
	}
	expectError(t, second(eigenvectors(noise)), fairkl.ErrNotSymmetric, "k has")
	expectError(t, second(eigenvectors(withEntry(indefinite, 5, 2, math.NaN()))), fairkl.ErrNotFinite, "row 5, column 2")
	expectError(t, second(eigenvectors(indefinite, fairkl.MemoryLimit(1e5))), fairkl.ErrTooLarge, "limit")
}

func TestEigenInSeveralStrips(t *testing.T) {
	if testing.Short() {
		t.Skip("needs a matrix of some size")
	}
	k := must(fairkl.Gram(fairkl.RBF(1), normal[float64](1, 515, 1)))
	values, vectors, err := fairkl.Eigen(k)
	if err != nil {
		t.Fatal(err)
	}
	checkEigenpairs(t, "RBF", k, values, vectors, 1e-14)
	honoursOptions(t, func(opts ...fairkl.Option) (fairkl.Matrix[float64], error) { return eigenvectors(k, opts...) })
}

func eigenvectors[F fairkl.Float](k fairkl.Matrix[F], opts ...fairkl.Option) (fairkl.Matrix[F], error) {
	_, vectors, err := fairkl.Eigen(k, opts...)
	return vectors, err
}

func TestTopEigen(t *testing.T) { inBothPrecisions(t, topEigen[float32], topEigen[float64]) }

func topEigen[F fairkl.Float](t *testing.T) {
	n := 170
	if testing.Short() {
		n = 40
	}
	x := normal[F](1, n, 12)
	for _, c := range []struct {
		k     fairkl.Kernel
		x     fairkl.Matrix[F]
		count int
	}{
		{fairkl.RBFMedian(), x, 1},
		{fairkl.RBF(1), x, 7},    // eigenvalues so close that the basis restarts
		{fairkl.RBF(1e-3), x, 5}, // all equal
		{fairkl.RBF(1e4), x, 3},
		{fairkl.Linear(), x, 15}, // more than the rank
		{fairkl.Polynomial(3, -4), x, 4},
		{fairkl.Linear(), scaledBy(x, dense.Pick[F](40, 400)), 2},
		{fairkl.Linear(), generate[F](30, 2, func(int, int) float64 { return 0 }), 2},
		{fairkl.RBF(1), normal[F](1, 23, 2), 23},
		{fairkl.RBF(1), normal[F](1, 1, 2), 1},
	} {
		values, vectors, err := fairkl.TopEigen(c.k, c.x, c.count)
		if err != nil || len(values) != c.count {
			t.Fatalf("%v: %d eigenvalues, %v", c.k, len(values), err)
		}
		checkEigenpairs(t, c.k.String(), must(fairkl.Gram(c.k, c.x)), values, vectors, tolerance[F]())
	}

	vectors := func(x fairkl.Matrix[F], count int, opts ...fairkl.Option) (fairkl.Matrix[F], error) {
		_, vectors, err := fairkl.TopEigen(fairkl.RBF(3), x, count, opts...)
		return vectors, err
	}
	rough, err := vectors(x, 3, fairkl.MaxIterations(2))
	if expectError(t, err, fairkl.ErrNotConverged, "after 2 iterations"); rough.Cols != 3 {
		t.Error("the best pairs so far are missing")
	}
	expectError(t, second(vectors(x, 0)), fairkl.ErrParameter, "count is 0")
	expectError(t, second(vectors(x, 171)), fairkl.ErrTooFewRows, "at least 171")
	expectError(t, second(vectors(withEntry(x, 5, 2, math.Inf(1)), 1)), fairkl.ErrNotFinite, "row 5, column 2")
	honoursOptions(t, func(opts ...fairkl.Option) (fairkl.Matrix[F], error) { return vectors(x, 3, opts...) })
}

func ExampleEigen() {
	values, vectors, err := fairkl.Eigen(fairkl.FromSlice(2, 2, []float64{5, 2, 2, 2}))
	fmt.Printf("%.3g %.3f %v\n", values, vectors.Data, err)
	// Output: [6 1] [0.894 -0.447 0.447 0.894] <nil>
}

func ExampleTopEigen() {
	// Two groups of rows, far apart, give two large eigenvalues.
	x := fairkl.Column([]float64{0, 0.1, 0.2, 9, 9.1})
	values, _, err := fairkl.TopEigen(fairkl.RBF(1), x, 3)
	fmt.Printf("%.2f %v\n", values, err)
	// Output: [2.98 2.00 0.02] <nil>
}
