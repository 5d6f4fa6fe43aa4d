package fairkl_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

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
	samples := hostileSamples(10)
	if testing.Short() {
		samples = samples[1:2]
	}
	for _, sample := range samples {
		kernels := definedKernels(sample.spread)
		grams := make([]exactTable, len(kernels))
		for i, k := range kernels {
			grams[i] = k.gram(tableOf(sample.x))
		}
		t.Run(sample.name, func(t *testing.T) {
			inBothPrecisions(t,
				func(t *testing.T) { kernelsKeepTheContract[float32](t, kernels, grams, sample.x) },
				func(t *testing.T) { kernelsKeepTheContract[float64](t, kernels, grams, sample.x) })
		})
	}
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
