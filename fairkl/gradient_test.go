package fairkl_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/diff/fd"

	"github.com/fairkl/fairkl-go/fairkl"
)

// objective is a statistic of x, with the function that also gives its gradient.
type objective[F fairkl.Float] struct {
	name     string
	value    func(k fairkl.Kernel, x fairkl.Matrix[F], opts ...fairkl.Option) (float64, error)
	gradient func(k fairkl.Kernel, x fairkl.Matrix[F], opts ...fairkl.Option) (float64, fairkl.Matrix[F], error)
}

// objectives holds y fixed, with the kernel ky for HSIC and CKA.
func objectives[F fairkl.Float](ky fairkl.Kernel, y fairkl.Matrix[F]) []objective[F] {
	paired := func(name string, value dependence[F], gradient dependenceGradient[F]) objective[F] {
		return objective[F]{name,
			func(k fairkl.Kernel, x fairkl.Matrix[F], opts ...fairkl.Option) (float64, error) {
				return value(k, ky, x, y, opts...)
			},
			func(k fairkl.Kernel, x fairkl.Matrix[F], opts ...fairkl.Option) (float64, fairkl.Matrix[F], error) {
				return gradient(k, ky, x, y, opts...)
			}}
	}
	return []objective[F]{
		paired("HSIC", fairkl.HSIC[F], fairkl.HSICGradient[F]),
		paired("CKA", fairkl.CKA[F], fairkl.CKAGradient[F]),
		{"MMD",
			func(k fairkl.Kernel, x fairkl.Matrix[F], opts ...fairkl.Option) (float64, error) {
				return fairkl.MMD(k, x, y, opts...)
			},
			func(k fairkl.Kernel, x fairkl.Matrix[F], opts ...fairkl.Option) (float64, fairkl.Matrix[F], error) {
				return fairkl.MMDGradient(k, x, y, opts...)
			}},
	}
}

func largestEntry(t table) float64 {
	least, greatest := t.bounds()
	return max(greatest, -least)
}

// nearGradient checks got against want, to a share of the largest entry of want.
func nearGradient[F fairkl.Float](t *testing.T, what string, got fairkl.Matrix[F], want table, share float64) {
	t.Helper()
	nearAll(t, what, got, want, share/tolerance[F]()*largestEntry(want))
}

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	x := normal[float64](1, 14, 3)
	copy(x.Row(5), x.Row(2)) // at distance 0, where a distance has no derivative
	y := noisyCopy(x, 3)
	kernels := []fairkl.Kernel{
		fairkl.RBF(1.5), fairkl.Linear(), fairkl.ScaledPolynomial(1, 2, 0.3), fairkl.Polynomial(2, -1), fairkl.ScaledPolynomial(20, 1, 0.02),
	}
	for _, ky := range append(kernels, fairkl.Laplacian(2), fairkl.Cosine()) {
		for _, o := range objectives(ky, y) {
			for _, k := range kernels {
				for _, debiased := range []bool{false, true} {
					differences := fd.Gradient(nil, func(data []float64) float64 {
						return must(o.value(k, fairkl.FromSlice(x.Rows, x.Cols, data), debiasedIf(debiased)))
					}, x.Data, &fd.Settings{Formula: fd.Central})
					what := fmt.Sprintf("the gradient of %s for %v and %v, debiased %v", o.name, k, ky, debiased)
					got := mustBoth(o.gradient(k, x, debiasedIf(debiased)))
					nearGradient(t, what, got.gradient, tableOf(fairkl.FromSlice(x.Rows, x.Cols, differences)), 1e-6)
				}
			}
		}
	}
}

func TestGradientsAcrossBoundaries(t *testing.T) {
	inBothPrecisions(t, gradientsAcrossBoundaries[float32], gradientsAcrossBoundaries[float64])
}

// The sizes lie on each side of a vector, a strip, a tile and a block, and of
// where tiles are kept and linear kernels leave feature space.
func gradientsAcrossBoundaries[F fairkl.Float](t *testing.T) {
	for _, shape := range [][2]int{{4, 1}, {7, 4}, {9, 17}, {25, 130}, {49, 8}, {97, 50}, {193, 3}} {
		n, d := shape[0], shape[1]
		if testing.Short() && n > 49 {
			continue
		}
		t.Run(fmt.Sprintf("%dx%d", n, d), func(t *testing.T) {
			x, other := noisyCopy(normal[F](1, n, d), d), noisyCopy(normal[F](2, n/2+3, d), d)
			y := noisyCopy(x, d/2+1)
			for _, k := range []slopedKernel{slopedRBF(math.Sqrt(float64(d))), slopedPolynomial(1, 0, 1), slopedPolynomial(3, 1, 1/float64(d))} {
				checkDependenceGradients(t, k, k.referenceKernel, x, y)
				checkMMDGradient(t, k, x, other)
			}
			checkDependenceGradients(t, slopedPolynomial(1, 0, 1), referenceRBF(math.Sqrt(float64(y.Cols))), x, y)
		})
	}
}

func TestGradientsOnAwkwardData(t *testing.T) {
	inBothPrecisions(t, gradientsOnAwkwardData[float32], gradientsOnAwkwardData[float64])
}

// awkwardSamples returns n × d samples that tempt sums to cancel.
func awkwardSamples[F fairkl.Float](n, d int) map[string]fairkl.Matrix[F] {
	noise := normal[F](uint64(d), n, d)
	step := func(condition bool, height float64) float64 {
		if condition {
			return height
		}
		return 0
	}
	samples := map[string]fairkl.Matrix[F]{}
	for name, entry := range map[string]func(i, j int) float64{
		"far from the origin": func(i, j int) float64 { return 1e4 + noise.At(i, j) },
		"distant clusters":    func(i, j int) float64 { return noise.At(i, j) + step(i%2 == 0, 3e3) },
		"tight clusters":      func(i, j int) float64 { return noise.At(i, j)/100 + step(i < n/2, 1.1) },
		"an outlier":          func(i, j int) float64 { return noise.At(i, j) + step(i == 11, 300) },
		"heavy tails":         func(i, j int) float64 { return noise.At(i, j) / noise.At((i+1)%n, 0) },
		"a rare class":        func(i, _ int) float64 { return step(i%(n/2) == 0, 0.7) },
		"repeated rows":       func(i, j int) float64 { return noise.At(i%3, j) },
	} {
		samples[name] = generate[F](n, d, entry)
	}
	return samples
}

func halves[F fairkl.Float](x fairkl.Matrix[F]) (head, tail fairkl.Matrix[F]) {
	rows := x.Rows / 2
	return fairkl.FromSlice(rows, x.Cols, x.Data[:rows*x.Cols]), fairkl.FromSlice(x.Rows-rows, x.Cols, x.Data[rows*x.Cols:])
}

func gradientsOnAwkwardData[F fairkl.Float](t *testing.T) {
	const n = 40
	for _, d := range []int{1, 6} {
		if testing.Short() && d == 1 {
			continue
		}
		q := noisyCopy(normal[F](uint64(d), n, d), 2)
		for name, x := range awkwardSamples[F](n, d) {
			t.Run(fmt.Sprintf("%s/%d", name, d), func(t *testing.T) {
				head, tail := halves(x)
				linear, root := slopedPolynomial(1, 2, 0.5), math.Sqrt(float64(d))
				for _, k := range []slopedKernel{slopedRBF(0.15 * root), slopedRBF(root), slopedRBF(30 * root), linear} {
					checkDependenceGradients(t, k, referenceRBF(1), x, q)
					checkMMDGradient(t, k, head, tail)
				}
				checkDependenceGradients(t, linear, linear.referenceKernel, x, q)
				checkDependenceGradients(t, linear, linear.referenceKernel, q, x)
				checkDependenceGradients(t, slopedPolynomial(2, 1, 1), referenceRBF(root), q, x)
			})
		}
	}
}

func TestMMDGradientWhereErrorsAgree(t *testing.T) {
	inBothPrecisions(t, mmdGradientWhereErrorsAgree[float32], mmdGradientWhereErrorsAgree[float64])
}

func mmdGradientWhereErrorsAgree[F fairkl.Float](t *testing.T) {
	for _, d := range []int{6, 130, 768} {
		x, y := generate[F](8, d, func(int, int) float64 { return 0 }), generate[F](8, d, func(int, int) float64 { return 0.8 })
		for _, sigma := range []float64{0.5, 1, 3, 1e15} {
			checkMMDGradient(t, slopedRBF(sigma*math.Sqrt(float64(d))), x, y)
		}
	}
}

func TestGradientsAtExtremeScales(t *testing.T) {
	inBothPrecisions(t, gradientsAtExtremeScales[float32], gradientsAtExtremeScales[float64])
}

func timesPowerOfTwo[F fairkl.Float](m fairkl.Matrix[F], exponent int) fairkl.Matrix[F] {
	m.Data = slices.Clone(m.Data)
	for i, v := range m.Data {
		m.Data[i] = F(math.Ldexp(float64(v), exponent))
	}
	return m
}

func gradientsAtExtremeScales[F fairkl.Float](t *testing.T) {
	x := normal[F](1, 40, 9)
	y, linear, cubic := noisyCopy(x, 3), fairkl.Linear(), fairkl.Polynomial(3, 0)
	limit, share := map[bool]int{true: 100, false: 1000}[tolerance[F]() > 1e-9], tolerance[F]()
	for _, debiased := range []fairkl.Option{nil, fairkl.Debiased()} {
		cka := func(k fairkl.Kernel, x fairkl.Matrix[F]) fairkl.Matrix[F] {
			return mustBoth(fairkl.CKAGradient(k, linear, x, y, debiased)).gradient
		}
		for _, e := range []int{-limit, -limit / 2, limit / 2, limit} {
			scaled, rbf := timesPowerOfTwo(x, e), fairkl.RBF(math.Ldexp(3, e))
			for _, k := range [][2]fairkl.Kernel{{linear, linear}, {cubic, cubic}, {rbf, fairkl.RBF(3)}} {
				nearGradient(t, fmt.Sprint("CKA of ", k[0], " at 2^", e), timesPowerOfTwo(cka(k[0], scaled), e), tableOf(cka(k[1], x)), share)
			}
			got := mustBoth(fairkl.HSICGradient(linear, linear, timesPowerOfTwo(x, e/2), timesPowerOfTwo(y, -e/2), debiased)).gradient
			want := mustBoth(fairkl.HSICGradient(linear, linear, x, y, debiased)).gradient
			nearGradient(t, fmt.Sprint("HSIC at 2^", e/2), timesPowerOfTwo(got, e/2), tableOf(want), share)

			other := noisyCopy(x, x.Cols)
			got = mustBoth(fairkl.MMDGradient(rbf, scaled, timesPowerOfTwo(other, e), debiased)).gradient
			want = mustBoth(fairkl.MMDGradient(fairkl.RBF(3), x, other, debiased)).gradient
			nearGradient(t, fmt.Sprint("MMD at 2^", e), timesPowerOfTwo(got, e), tableOf(want), share)
		}
		// A very wide Gaussian is linear once centered.
		for _, sigma := range []float64{1e9, 1e30, 1e300} {
			nearGradient(t, fmt.Sprint("CKA at σ = ", sigma), cka(fairkl.RBF(sigma), x), tableOf(cka(linear, x)), share)
		}
	}

	// Off the diagonal this kernel underflows, but debiased CKA has no scale. Two pairs are equally near.
	lonely := generate[F](12, 1, func(i, _ int) float64 { return float64(50*i - 10*min(i/3, 1) - 10*min(i/8, 1)) })
	q := noisyCopy(normal[F](1, 12, 1), 1)
	differences := fd.Gradient(nil, func(data []float64) float64 {
		return must(fairkl.CKA(fairkl.RBF(1), linear, fairkl.Column(data), widen(q), fairkl.Debiased()))
	}, widen(lonely).Data, &fd.Settings{Formula: fd.Central, Step: 1e-6})
	got := mustBoth(fairkl.CKAGradient(fairkl.RBF(1), linear, lonely, q, fairkl.Debiased())).gradient
	nearGradient(t, "CKA of a faint kernel", got, tableOf(fairkl.Column(differences)), 1e-6)

	// However faint its slope is taken to be, a row this far away must not pull.
	filled := timesPowerOfTwo(x, 0)
	filled.Data[9] = 1e30
	for _, sigma := range []float64{0.3, 3} {
		checkDependenceGradients(t, slopedRBF(sigma), referenceRBF(1), filled, y)
		checkMMDGradient(t, slopedRBF(sigma), filled, x)
	}
	steep := slopedPolynomial(41, 0.5, 0.1)
	checkDependenceGradients(t, steep, referenceRBF(1), timesPowerOfTwo(x, -1), y)
	checkMMDGradient(t, steep, x, noisyCopy(x, x.Cols))
}

func TestGradientsOfConstantSides(t *testing.T) {
	inBothPrecisions(t, gradientsOfConstantSides[float32], gradientsOfConstantSides[float64])
}

func gradientsOfConstantSides[F fairkl.Float](t *testing.T) {
	varied, constant := normal[F](1, 30, 2), generate[F](30, 2, func(int, int) float64 { return 0.3 })
	dirty := func() fairkl.Option { return fairkl.Into(normal[F](2, 30, 2)) }
	wantZero := func(what string, got valued[F]) {
		if got.value != 0 || largestEntry(tableOf(got.gradient)) != 0 {
			t.Errorf("%s is %v with the gradient %v, want zeros", what, got.value, got.gradient.Data)
		}
	}
	for _, k := range []fairkl.Kernel{fairkl.RBF(1), fairkl.RBFMedian(), fairkl.Linear(), fairkl.Polynomial(3, 1)} {
		for _, debiased := range []fairkl.Option{nil, fairkl.Debiased()} {
			for _, gradient := range []dependenceGradient[F]{fairkl.HSICGradient[F], fairkl.CKAGradient[F]} {
				wantZero(fmt.Sprint("constant x under ", k), mustBoth(gradient(k, k, constant, varied, debiased, dirty())))
				wantZero(fmt.Sprint("constant y under ", k), mustBoth(gradient(k, k, varied, constant, debiased, dirty())))
			}
		}
	}
	for _, o := range objectives(fairkl.Linear(), constant) {
		wantZero(o.name+" of a constant kernel", mustBoth(o.gradient(fairkl.Polynomial(0, 1), varied, dirty())))
	}

	// U-centering makes a sample with one odd row constant. HSIC is then 0, but not flat.
	odd, k := generate[F](30, 2, func(i, _ int) float64 { return float64(i / 29) }), slopedRBF(1)
	wantZero("CKA of one odd row", mustBoth(fairkl.CKAGradient(k.Kernel, k.Kernel, odd, varied, fairkl.Debiased(), dirty())))
	wantZero("HSIC against one odd row", mustBoth(fairkl.HSICGradient(k.Kernel, k.Kernel, varied, odd, fairkl.Debiased(), dirty())))
	weights := centered(k.shifted(tableOf(varied)), true).apply(func(entry float64) float64 { return entry / (30 * 27) })
	got := mustBoth(fairkl.HSICGradient(k.Kernel, k.Kernel, odd, varied, fairkl.Debiased()))
	nearGradient(t, "HSIC of one odd row", got.gradient, k.gradient(weights, tableOf(odd), tableOf(odd)), tolerance[F]())
}

// Against a linear kernel, one row of the exact gradient takes only n steps.
func TestGradientsOfManyRows(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes many rows")
	}
	const n = 100_000
	x, other := normal[float64](1, n, 1), normal[float64](2, n, 1)
	group := generate[float64](n, 1, func(i, _ int) float64 { return math.Copysign(1, x.Data[i]+other.Data[i]) })
	mean := sumOf(0, n, func(j int) float64 { return group.Data[j] }) / n
	hsic := mustBoth(fairkl.HSICGradient(fairkl.RBF(1), fairkl.Linear(), x, group)).gradient
	mmd := mustBoth(fairkl.MMDGradient(fairkl.RBF(1), x, other)).gradient
	for _, i := range []int{0, n - 1, slices.Index(x.Data, slices.Max(x.Data))} {
		pull := func(z float64) float64 { return (z - x.Data[i]) * math.Exp(-(z-x.Data[i])*(z-x.Data[i])/2) * 2 / n / n }
		near[float64](t, fmt.Sprint("HSIC's row ", i), hsic.Data[i], sumOf(0, n, func(j int) float64 {
			return (group.Data[i] - mean) * (group.Data[j] - mean) * pull(x.Data[j])
		}), 2./n)
		near[float64](t, fmt.Sprint("MMD's row ", i), mmd.Data[i], sumOf(0, n, func(j int) float64 { return pull(x.Data[j]) - pull(other.Data[j]) }), 2./n)
	}
}

func TestGradientsHoldTheMedianConstant(t *testing.T) {
	x := normal[float64](1, 30, 2)
	y := noisyCopy(x, 2)
	for _, o := range objectives(fairkl.RBF(1), y) {
		sample := x
		if o.name == "MMD" {
			sample = fairkl.FromSlice(60, 2, slices.Concat(slices.Concat(tableOf(x), tableOf(y))...))
		}
		want := mustBoth(o.gradient(fairkl.RBF(must(fairkl.MedianBandwidth(sample))), x))
		nearGradient(t, o.name, mustBoth(o.gradient(fairkl.RBFMedian(), x)).gradient, tableOf(want.gradient), 1e-12)
	}
}

func TestGradientsHonourOptions(t *testing.T) {
	x := normal[float32](1, 500, 50)
	if testing.Short() {
		x = normal[float32](1, 150, 9)
	}
	y, before := noisyCopy(x, x.Cols), slices.Clone(x.Data)
	for _, k := range []fairkl.Kernel{fairkl.RBF(7), fairkl.Linear()} {
		for _, o := range objectives(k, y) {
			var done float64
			want := mustBoth(o.gradient(k, x, fairkl.Threads(1), fairkl.Progress(func(now float64) {
				if now < done-1e-9 {
					t.Errorf("%s of %v: progress fell from %v to %v", o.name, k, done, now)
				}
				done = now
			})))
			if done != 1 {
				t.Errorf("%s of %v: progress ended at %v", o.name, k, done)
			}

			dst := generate[float32](x.Rows, x.Cols+1, func(int, int) float64 { return 7 })
			dst.Cols--
			got := mustBoth(o.gradient(k, x, fairkl.Threads(3), fairkl.Into(dst)))
			for i := range x.Rows {
				if got.value != want.value || !slices.Equal(dst.Row(i), want.gradient.Row(i)) || dst.Data[i*dst.Stride+x.Cols] != 7 {
					t.Fatalf("%s of %v: row %d differs with three threads and Into", o.name, k, i)
				}
			}

			ctx, cancel := context.WithCancel(t.Context())
			_, _, err := o.gradient(k, x, fairkl.Context(ctx), fairkl.Progress(func(now float64) {
				if now > 0.35 {
					cancel()
				}
			}))
			if cancel(); err != context.Canceled {
				t.Errorf("%s of %v: got %v after cancelling", o.name, k, err)
			}
		}
	}
	if !slices.Equal(x.Data, before) {
		t.Error("x has changed")
	}
}

func TestGradientErrors(t *testing.T) {
	x, rbf := normal[float32](1, 8, 2), fairkl.RBF(1)
	holed, tiny := timesPowerOfTwo(x, 0), timesPowerOfTwo(x, -140)
	holed.Data[7] = float32(math.NaN())
	for _, o := range objectives(rbf, noisyCopy(x, 2)) {
		for _, c := range []struct {
			k      fairkl.Kernel
			x      fairkl.Matrix[float32]
			option fairkl.Option
			kind   error
			text   string
		}{
			{rbf, holed, nil, fairkl.ErrNotFinite, "row 3, column 1"},
			{fairkl.Linear(), holed, nil, fairkl.ErrNotFinite, "row 3, column 1"},
			{rbf, normal[float32](1, 7, 3), nil, fairkl.ErrShape, "x has"},
			{fairkl.RBF(0), x, nil, fairkl.ErrParameter, "sigma"},
			{fairkl.Laplacian(1), x, nil, fairkl.ErrParameter, "Laplacian(1), but a gradient needs"},
			{fairkl.Kernel{}, x, nil, fairkl.ErrParameter, "zero Kernel"},
			{rbf, x, fairkl.Into(x), fairkl.ErrOverlap, "dst"},
			{rbf, x, fairkl.Into(normal[float32](1, 2, 8)), fairkl.ErrShape, "dst"},
			{rbf, x, fairkl.MemoryLimit(10), fairkl.ErrTooLarge, "8 × 2"},
		} {
			if _, _, err := o.gradient(c.k, c.x, c.option); !errors.Is(err, c.kind) || !strings.Contains(err.Error(), c.text) {
				t.Errorf("%s: got %v, want %v with %q", o.name, err, c.kind, c.text)
			}
		}
	}
	failing := fairkl.FuncKernel(func(_, _ []float64) float64 { panic("out of order") })
	if _, _, err := fairkl.HSICGradient(rbf, failing, x, x); err == nil || !strings.Contains(err.Error(), "out of order") {
		t.Errorf("a second kernel that panics: got %v", err)
	}
	one := fairkl.FromSlice(1, 2, x.Row(0))
	for _, o := range objectives(rbf, one) {
		if _, _, err := o.gradient(rbf, one, fairkl.Debiased()); !errors.Is(err, fairkl.ErrTooFewRows) {
			t.Errorf("%s of one row: got %v", o.name, err)
		}
	}
	if _, _, err := fairkl.CKAGradient(fairkl.Linear(), rbf, tiny, x); !errors.Is(err, fairkl.ErrOverflow) {
		t.Errorf("a gradient beyond float32: got %v", err)
	}
}
