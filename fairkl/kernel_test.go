package fairkl_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/fairkl/fairkl-go/fairkl"
)

// definedKernels returns one of each kind and combination, for rows about spread apart.
func definedKernels(spread float64) []definedKernel {
	all := []definedKernel{
		definedCosine, definedDelta, definedArcsine, definedNTK(1), definedNTK(3), definedNTK(12),
		definedLinear.scaled(1 / spread / spread).plus(definedRBF(spread)),
		definedDelta.times(definedMatern(1.5, spread)).plus(definedPolynomial(0, 0).scaled(3)),
		definedCosine.power(3).times(definedArcsine), definedRBF(spread).power(7), definedLaplacian(spread).scaled(20).exp(),
		definedPolynomial(3, spread*spread).normalized(), definedNTK(1).normalized(),
	}
	for _, sigma := range []float64{spread / 30, spread, 1e3 * spread, 1e12 * spread} {
		all = append(all, definedLaplacian(sigma), definedMatern(0.5, sigma), definedMatern(1.5, sigma), definedMatern(2.5, sigma),
			definedRBF(sigma).times(definedMatern(2.5, sigma)).power(2).plus(definedRBF(2*sigma)).exp().normalized())
	}
	return append(all, definedLinear.scaled(1e-14/spread/spread).exp().normalized())
}

// hostileSample is rows that float32 holds exactly.
type hostileSample struct {
	name   string
	spread float64
	x      fairkl.Matrix[float64]
}

func hostileSamples(rows int) []hostileSample {
	sample := func(name string, cols int, spread float64, entry func(i, j int, noise float64) float64) hostileSample {
		noise := normal[float64](uint64(cols), rows, cols)
		x := generate[float64](rows, cols, func(i, j int) float64 { return entry(i, j, noise.At(i, j)) })
		return hostileSample{name, spread * math.Sqrt(float64(cols)), x}
	}
	return []hostileSample{
		sample("plain", 7, 1, func(_, _ int, noise float64) float64 { return noise }),
		sample("aligned, opposite and zero", 3, 1, func(i, j int, noise float64) float64 {
			return []float64{1, -2, 0, 3, -1}[i%5]*float64(j+1) + noise*[]float64{0, 1e-6, 1e-3, 1}[i%4]
		}),
		sample("far from the origin", 5, 1, func(_, _ int, noise float64) float64 { return 40 + noise }),
		sample("an outlier", 2, 1, func(i, _ int, noise float64) float64 { return noise * map[bool]float64{true: 300, false: 1}[i == 4] }),
		sample("ties", 1, 1, func(_, _ int, noise float64) float64 { return math.Round(noise) }),
		sample("tiny", 6, 1e-15, func(_, _ int, noise float64) float64 { return 1e-15 * noise }),
		sample("huge", 6, 1e15, func(_, _ int, noise float64) float64 { return 1e15 * noise }),
		sample("deep ties", 300, 0.1, func(i, j int, _ float64) float64 { return float64(i*(j%3)%4)/7 - 0.2 }),
	}
}

func TestKernelsKeepTheContract(t *testing.T) {
	samples := hostileSamples(9)
	if testing.Short() {
		samples = samples[1:2]
	}
	for _, sample := range samples {
		t.Run(sample.name, func(t *testing.T) { keepTheContract(t, sample.x, definedKernels(sample.spread)...) })
	}
}

func TestCosinesKeepTheContractFarFromTheOrigin(t *testing.T) {
	noise := normal[float64](5, 9, 5)
	x := generate[float64](9, 5, func(i, j int) float64 { return 1e4 + noise.At(i, j) })
	keepTheContract(t, x, definedPolynomial(3, 4).normalized(), definedPolynomial(2, 1e40).normalized(),
		definedCosine.power(5), definedCosine.exp(), definedCosine.times(definedRBF(1e4)))
	x = generate[float64](9, 5, func(i, j int) float64 { return 100 + noise.At(i, j) })
	clear(x.Row(4))
	keepTheContract(t, x, definedPolynomial(3, 0).normalized(), definedCosine.power(5))
}

// Off the diagonal this kernel is so faint that float32 would see only the rounding of the zero rows' angles.
func TestALeadingZeroRowDoesNotHideAFaintKernel(t *testing.T) {
	k, y := fairkl.Product(fairkl.Laplacian(0.03), fairkl.Arcsine()), normal[float32](9, 13, 1)
	for seed := range uint64(20) {
		x := normal[float32](seed, 13, 2)
		clear(x.Data[:4*x.Stride])
		want := must(fairkl.CKA(k, fairkl.Linear(), widen(x), widen(y), fairkl.Debiased()))
		if got := must(fairkl.CKA(k, fairkl.Linear(), x, y, fairkl.Debiased())); !(math.Abs(got-want) <= tolerance[float32]()) {
			t.Errorf("seed %d: CKA is %v, want %v", seed, got, want)
		}
	}
}

// The dot products leave float32's range, and the scale brings them back.
func TestAPolynomialsScaleMayBeExtreme(t *testing.T) {
	noise := normal[float64](5, 9, 5)
	for _, test := range [][2]float64{{1e-22, 1e44}, {1e22, 1e-44}, {1e20, 1e-11}} {
		size, scale := test[0], test[1]
		k := definedKernel{fairkl.ScaledPolynomial(1, 0, scale), definedLinear.scaled(scale).at}
		kernels := []definedKernel{k}
		if size*size*scale < 2 {
			kernels = append(kernels, definedKernel{fairkl.ScaledPolynomial(3, 0, scale), k.power(3).at})
		}
		keepTheContract(t, generate[float64](9, 5, func(i, j int) float64 { return size * noise.At(i, j) }), kernels...)
	}
}

func keepTheContract(t *testing.T, x fairkl.Matrix[float64], kernels ...definedKernel) {
	rows, grams := tableOf(x), make([]exactTable, len(kernels))
	for i, k := range kernels {
		grams[i] = k.gram(rows)
	}
	inBothPrecisions(t,
		func(t *testing.T) { kernelsKeepTheContract[float32](t, kernels, grams, x) },
		func(t *testing.T) { kernelsKeepTheContract[float64](t, kernels, grams, x) })
}

func kernelsKeepTheContract[F fairkl.Float](t *testing.T, kernels []definedKernel, grams []exactTable, rows fairkl.Matrix[float64]) {
	n, split := rows.Rows, rows.Rows/3
	x := generate[F](n, rows.Cols, rows.At)
	top, bottom := rowsBetween(x, 0, split), rowsBetween(x, split, n)
	y := generate[F](n, 1, func(i, _ int) float64 { return float64(i * i % 5) })
	for i, k := range kernels {
		check := func(what string, got float64, err error, want, scale float64) {
			if t.Helper(); err != nil || !(math.Abs(got-want) <= tolerance[F]()*scale) {
				t.Errorf("%s of %v is %v, want %v: off by %.2g of the tolerance; error %v", what, k, got, want, math.Abs(got-want)/scale/tolerance[F](), err)
			}
		}
		want := grams[i].less(func(int, int) exact { return exactZero })
		_, scale := want.bounds()
		gram, err := fairkl.Gram(k.Kernel, x)
		if check("Gram", worstGap(gram, want, 0), err, 0, scale); err == nil && worstGap(gram, tabulate(n, n, gram.T().At), 0) != 0 {
			t.Errorf("Gram of %v is not symmetric", k)
		}
		cross, err := fairkl.CrossGram(k.Kernel, top, bottom)
		check("CrossGram", worstGap(cross, want, split), err, 0, scale)

		for _, debiased := range []bool{false, true} {
			label := fmt.Sprintf("(debiased: %v)", debiased)
			value, scale := referenceHSIC(grams[i].lessMargins(), products(tableOf(y), tableOf(y)), debiased)
			got, err := fairkl.HSIC(k.Kernel, fairkl.Linear(), x, y, debiasedIf(debiased))
			if scale > 1e-150 {
				check("HSIC "+label, got, err, value, scale)
				got, err = fairkl.CKA(fairkl.Linear(), k.Kernel, y, x, debiasedIf(debiased))
				check("CKA "+label, got, err, value/scale, 1)
			}
			value, scale = referenceMMD(grams[i].less(func(int, int) exact { return grams[i][0][0] }), split, debiased)
			got, err = fairkl.MMD(k.Kernel, top, bottom, debiasedIf(debiased))
			check("MMD "+label, got, err, value, scale)
		}
	}
}

func rowsBetween[F fairkl.Float](x fairkl.Matrix[F], from, to int) fairkl.Matrix[F] {
	return fairkl.Matrix[F]{Rows: to - from, Cols: x.Cols, Data: x.Data[from*x.Stride:], Stride: x.Stride}
}

// worstGap compares got with the part of want that starts at a column.
func worstGap[F fairkl.Float](got fairkl.Matrix[F], want table, column int) float64 {
	gaps := tabulate(got.Rows, got.Cols, func(i, j int) float64 { return math.Abs(got.At(i, j) - want[i][column+j]) })
	return slices.Max(append(slices.Concat(gaps...), 0))
}

// Many tiles, and the paths that few distinct rows open, against Gram matrices in float64.
func TestKernelsWorkWhereverOneIsTaken(t *testing.T) {
	const n, landmarks = 211, 40
	samples := []fairkl.Matrix[float32]{
		normal[float32](1, n, 9), generate[float32](n, 2, func(i, j int) float64 { return float64(i*i%(5+2*j) - 2) }),
	}
	y := generate[float32](n, 1, func(i, _ int) float64 { return samples[0].At(i, 0) + samples[1].At(i, 0) })
	l, kernels := must(fairkl.Gram(fairkl.RBF(1), widen(y))), definedKernels(3)[:23]
	if testing.Short() {
		kernels = kernels[6:9]
	}
	for _, x := range samples {
		for _, defined := range kernels {
			k := defined.Kernel
			near := func(what string, gap, scale float64) {
				if t.Helper(); !(math.Abs(gap) <= tolerance[float32]()*scale) {
					t.Errorf("%s of %v on %d columns is off by %.2g of its scale", what, k, x.Cols, gap/scale)
				}
			}
			wide, gram := must(fairkl.Gram(k, widen(x))), must(fairkl.Gram(k, x, fairkl.Threads(3)))
			scale := slices.Max(wide.Data)
			near("Gram", floats.Distance(widen(gram).Data, wide.Data, math.Inf(1)), scale)
			for i := 0; i < n; i += 67 {
				near("a row", floats.Distance(must(fairkl.CrossGram(k, widen(rowsBetween(x, i, i+1)), widen(x))).Data, wide.Row(i), math.Inf(1)), 1e-6*scale)
			}
			if !slices.Equal(gram.Data, must(fairkl.Gram(k, x, fairkl.Threads(1))).Data) || !mat.Equal(gram, gram.T()) {
				t.Errorf("Gram of %v depends on the threads, or is not symmetric", k)
			}
			near("CKA", must(fairkl.CKA(k, fairkl.RBF(1), x, y))-must(fairkl.CKAFromGram(wide, l)), 1)

			block := func(i, j, rows, cols int) fairkl.Matrix[float64] {
				return fairkl.Matrix[float64]{Rows: rows, Cols: cols, Data: wide.Data[i*n+j:], Stride: n}
			}
			const m = n / 2
			top, bottom := rowsBetween(x, 0, m), rowsBetween(x, m, n)
			want := must(fairkl.MMDFromGram(block(0, 0, m, m), block(m, m, n-m, n-m), block(0, m, m, n-m)))
			near("MMD", must(fairkl.MMD(k, top, bottom))-want, (scale-slices.Min(wide.Data))/10)
			near("MMDTest", must(fairkl.MMDTest(k, top, bottom, 1, 0)).Statistic-want, (scale-slices.Min(wide.Data))/10)

			// Nyström is exact between a landmark and any row.
			approximate := must(fairkl.Nystrom(k, x, rowsBetween(x, 0, landmarks)))
			near("Nystrom", floats.Distance(widen(approximate).Data[:landmarks*n], wide.Data[:landmarks*n], math.Inf(1)), scale)
		}
	}
}

// Landmarks that nearly repeat show whether a kernel's rounding errors are as small as Nyström takes them to be.
func TestNystromStaysBelowACombination(t *testing.T) {
	for _, k := range []fairkl.Kernel{fairkl.Scaled(1, fairkl.RBF(1)), fairkl.Power(fairkl.RBF(3), 9), fairkl.Power(fairkl.Cosine(), 300)} {
		for seed := range uint64(20) {
			centers, x := normal[float64](seed, 10, 8), normal[float64](seed+99, 60, 8)
			for i := range x.Rows {
				floats.Scale([]float64{1e-8 * float64(1+seed), 0.3}[i/30], x.Row(i))
				floats.AddScaled(x.Row(i), 8, centers.Row(i%10))
			}
			if largest := slices.Max(must(fairkl.Nystrom(k, x, rowsBetween(x, 0, 30))).Data); !(largest <= 1+1e-11) {
				t.Errorf("%v is at most 1, but its approximation reaches %v", k, largest)
			}
		}
	}
}

func TestKernelParametersAreChecked(t *testing.T) {
	deep, wide := fairkl.Cosine(), fairkl.Cosine()
	for range 100 {
		deep, wide = fairkl.Exp(deep), fairkl.Sum(wide, wide)
	}
	x := fairkl.Column([]float32{1, 2})
	for k, want := range map[fairkl.Kernel]string{
		fairkl.Laplacian(0):                              "sigma is 0",
		fairkl.MaternMedian(1):                           "nu is 1, but must be 0.5, 1.5 or 2.5",
		fairkl.NTK(0):                                    "depth is 0, but must be from 1 to 256",
		fairkl.Scaled(-1, fairkl.Delta()):                "factor is -1",
		fairkl.Power(fairkl.Delta(), -1):                 "degree is -1",
		fairkl.Sum(fairkl.Delta(), fairkl.RBF(-2)):       "sigma is -2",
		fairkl.Normalized(fairkl.Kernel{}):               "zero Kernel",
		fairkl.FeatureKernel(0, func(_, _ []float64) {}): "count is 0",
		deep: "nest 16 deep", wide: "have 256 parts",
	} {
		if _, err := fairkl.Gram(k, x); !errors.Is(err, fairkl.ErrParameter) || !strings.Contains(err.Error(), want) {
			t.Errorf("%v gave error %v, want %q", k, err, want)
		}
	}
}

func TestKernelsReportWhatIsNotFinite(t *testing.T) {
	x := normal[float32](1, 9, 3)
	bad := generate[float32](9, 3, x.At)
	bad.Row(7)[2] = float32(math.NaN())
	for _, k := range definedKernels(1) {
		for _, err := range []error{
			second(fairkl.CrossGram(k.Kernel, x, bad)), second(fairkl.CKA(k.Kernel, k.Kernel, x, bad)), second(fairkl.MMD(k.Kernel, bad, x)),
		} {
			if !errors.Is(err, fairkl.ErrNotFinite) {
				t.Errorf("%v gave error %v for NaN", k, err)
			}
		}
	}
	steep := fairkl.Exp(fairkl.Scaled(100, fairkl.Cosine()))
	if _, err := fairkl.Gram(steep, x); !errors.Is(err, fairkl.ErrOverflow) {
		t.Errorf("%v gave error %v in float32", steep, err)
	}
	if got := must(fairkl.Gram(fairkl.Normalized(steep), x)).At(1, 1); got != 1 {
		t.Errorf("normalised, it has a diagonal of %v", got)
	}
}
