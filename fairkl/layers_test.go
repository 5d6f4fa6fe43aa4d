package fairkl_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/fairkl/fairkl-go/fairkl"
)

// network returns layers of the given widths, each of which depends on the one before.
func network[F fairkl.Float](seed uint64, rows int, widths ...int) []fairkl.Matrix[F] {
	layers := []fairkl.Matrix[F]{normal[F](seed, rows, widths[0])}
	for i, cols := range widths[1:] {
		layers = append(layers, noisyCopy(layers[i], cols))
	}
	return layers
}

// checkCKAMatrix compares every entry with CKA in float64, which has tests of its own.
func checkCKAMatrix[F fairkl.Float](t *testing.T, name string, kx, ky fairkl.Kernel, xs, ys []fairkl.Matrix[F]) {
	t.Helper()
	for _, debiased := range []bool{false, true} {
		got := must(fairkl.CKAMatrix(kx, ky, xs, ys, debiasedIf(debiased)))
		for i, x := range xs {
			for j, y := range ys {
				want := must(fairkl.CKA(kx, ky, widen(x), widen(y), debiasedIf(debiased)))
				near[F](t, fmt.Sprintf("entry (%d, %d) of %s, %v, debiased %v,", i, j, name, kx, debiased), got.At(i, j), want, 1)
				if kx == ky && &xs[0] == &ys[0] && (got.At(i, j) != got.At(j, i) || i == j && want != 0 && got.At(i, i) != 1) {
					t.Errorf("%s has %v at (%d, %d), and %v opposite", name, got.At(i, j), i, j, got.At(j, i))
				}
			}
		}
	}
}

func TestCKAMatrixAcrossBoundaries(t *testing.T) {
	inBothPrecisions(t, layersAcrossBoundaries[float32], layersAcrossBoundaries[float64])
}

func layersAcrossBoundaries[F fairkl.Float](t *testing.T) {
	for _, n := range []int{4, 25, 97, 203} {
		if testing.Short() && n != 25 {
			continue
		}
		xs, ys := network[F](1, n, 3, 1, 17, 8, 5), network[F](1, n, 3, 130)
		for _, k := range []fairkl.Kernel{fairkl.Linear(), fairkl.RBFMedian(), fairkl.Polynomial(2, 1)} {
			checkCKAMatrix(t, fmt.Sprint(n, " rows"), k, k, xs, xs)
			checkCKAMatrix(t, fmt.Sprint(n, " rows across"), k, k, xs[1:3], ys)
		}
		checkCKAMatrix(t, "feature space across", fairkl.Linear(), fairkl.Linear(), xs[:2], xs[2:])
		checkCKAMatrix(t, "two kernels", fairkl.Sum(fairkl.LaplacianMedian(), fairkl.Cosine()), fairkl.Linear(), xs[:2], xs[:2])
	}
}

func TestCKAMatrixOnHardLayers(t *testing.T) {
	inBothPrecisions(t, hardLayers[float32], hardLayers[float64])
}

func hardLayers[F fairkl.Float](t *testing.T) {
	const n = 150
	hazards := streamHazards(n)
	hazards["constant"] = func(int, int, float64) float64 { return 0.1 }
	hazards["constant but once"] = func(i, _ int, _ float64) float64 { return float64(min(i, 1)) }
	hazards["tiny"] = func(_, _ int, e float64) float64 { return 1e-30 * e }
	for name, entry := range hazards {
		if testing.Short() && name != "outliers" {
			continue
		}
		layers := network[F](2, n, 6, 2, 60)
		layers[1] = generate[F](n, 2, func(i, j int) float64 { return entry(i, j, layers[0].At(i, j)) })
		checkCKAMatrix(t, name+" in feature space", fairkl.Linear(), fairkl.Linear(), layers[:2], layers[:2])
		for _, k := range []fairkl.Kernel{fairkl.RBF(0.01), fairkl.RBF(1e3)} {
			checkCKAMatrix(t, name, k, k, layers[1:2], layers[:2])
		}
		for i := range layers {
			layers[i] = rowsOf(layers[i], 0, 40)
		}
		checkCKAMatrix(t, name+" in tiles", fairkl.Linear(), fairkl.Linear(), layers, layers)
	}
}

func TestCKAMatrixHonoursOptions(t *testing.T) {
	layers := network[float32](1, 700, 40, 20, 30)
	for _, k := range []fairkl.Kernel{fairkl.Linear(), fairkl.RBF(5)} {
		var reported []float64
		one := must(fairkl.CKAMatrix(k, k, layers, layers, fairkl.Threads(1), fairkl.Progress(func(done float64) { reported = append(reported, done) })))
		dst := fairkl.FromSlice(3, 3, make([]float64, 9))
		must(fairkl.CKAMatrix(k, k, layers, layers, fairkl.Threads(4), fairkl.Into(dst)))
		if !slices.Equal(one.Data, dst.Data) {
			t.Errorf("%v: got %v with one thread and %v with four", k, one.Data, dst.Data)
		}
		for i, done := range reported {
			if i > 0 && done < reported[i-1]-1e-9 || i == len(reported)-1 && done < 1-1e-9 {
				t.Fatalf("%v: the progress is %v", k, reported)
			}
		}
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		if _, err := fairkl.CKAMatrix(k, k, layers, layers, fairkl.Context(ctx)); !errors.Is(err, context.Canceled) {
			t.Errorf("%v: cancelled, got %v", k, err)
		}
	}
}

func TestCKAMatrixErrors(t *testing.T) {
	good, bad := network[float64](1, 60, 2, 3, 2), network[float64](1, 60, 2, 3, 2)
	bad[2].Row(7)[1] = math.Inf(1)
	for _, k := range []fairkl.Kernel{fairkl.Linear(), fairkl.RBF(1), fairkl.RBFMedian()} {
		for _, c := range []struct {
			ys   []fairkl.Matrix[float64]
			opt  fairkl.Option
			kind error
			says string
		}{
			{bad, nil, fairkl.ErrNotFinite, "ys[2] has +Inf at row 7, column 1"},
			{nil, nil, fairkl.ErrEmpty, "ys has 0"},
			{[]fairkl.Matrix[float64]{good[0], {}}, nil, fairkl.ErrEmpty, "ys[1] has no rows"},
			{network[float64](1, 59, 2), nil, fairkl.ErrShape, "xs[0] has 60 rows but ys[0] has 59"},
			{good, fairkl.MemoryLimit(100), fairkl.ErrTooLarge, "3 layers"},
		} {
			if _, err := fairkl.CKAMatrix(k, k, good, c.ys, c.opt); !errors.Is(err, c.kind) || !strings.Contains(err.Error(), c.says) {
				t.Errorf("%v: got %v, want %v with %q", k, err, c.kind, c.says)
			}
		}
	}
}

func TestMinibatchCKASumsAndDividesOnce(t *testing.T) {
	inBothPrecisions(t, minibatchSums[float32], minibatchSums[float64])
}

func minibatchSums[F fairkl.Float](t *testing.T) {
	kx, ky := referencePolynomial(1, 0, 1), referenceRBF(2)
	parts := [2]*fairkl.MinibatchCKA[F]{fairkl.NewMinibatchCKA[F](kx.Kernel, ky.Kernel), fairkl.NewMinibatchCKA[F](kx.Kernel, ky.Kernel)}
	var products, xNorms [2]float64
	var yNorm float64
	for batch, n := range []int{4, 50, 9, 33, 64} {
		layers := network[F](uint64(batch), n, 5, 7, 3)
		// The first layer is constant in one batch, and has an outlier, which changes the units, in another.
		if batch == 2 {
			clear(layers[0].Data)
		} else if batch == 3 {
			layers[0].Data[0] = 300
		}
		must(0, parts[batch%2].Add(layers[:2], layers[2:]))
		l := ky.shifted(tableOf(layers[2]))
		hsic := func(k, l table) float64 { value, _ := referenceHSIC(k, l, true); return value }
		yNorm += hsic(l, l)
		for i := range products {
			k := kx.shifted(tableOf(layers[i]))
			products[i], xNorms[i] = products[i]+hsic(k, l), xNorms[i]+hsic(k, k)
		}
	}
	must(0, parts[0].Merge(parts[1]))
	for i, got := range must(parts[0].CKA()).Data {
		near[F](t, fmt.Sprint("layer ", i), got, products[i]/math.Sqrt(xNorms[i]*yNorm), 1)
	}
}

func TestMinibatchCKASurvivesErrors(t *testing.T) {
	linear, layers, few := fairkl.Linear(), network[float32](1, 20, 4, 6), network[float32](1, 3, 4, 6)
	m := fairkl.NewMinibatchCKA[float32](linear, linear)
	must(0, m.Add(layers, layers))
	before := must(m.CKA())
	for kind, err := range map[error]error{
		fairkl.ErrTooFewRows: m.Add(few, few),
		fairkl.ErrShape:      m.Add(layers[:1], layers),
		fairkl.ErrParameter:  m.Merge(fairkl.NewMinibatchCKA[float32](linear, fairkl.RBF(1))),
		nil:                  m.Merge(fairkl.NewMinibatchCKA[float32](linear, linear)),
	} {
		if !errors.Is(err, kind) {
			t.Errorf("got %v, want %v", err, kind)
		}
	}
	if after := must(m.CKA()); !slices.Equal(after.Data, before.Data) || m.Rows() != 20 {
		t.Errorf("errors changed the accumulator: %v from %d rows, was %v", after.Data, m.Rows(), before.Data)
	}
	m.Reset()
	if _, err := m.CKA(); !errors.Is(err, fairkl.ErrEmpty) || m.Add(layers[:1], layers) != nil {
		t.Errorf("Reset has left something: %v", err)
	}
}
