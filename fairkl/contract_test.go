package fairkl_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/features"
)

// near checks the accuracy contract for a number.
func near[F fairkl.Float](t testingT, what string, got, want, scale float64) {
	t.Helper()
	if allowed := tolerance[F]() * scale; !(math.Abs(got-want) <= allowed) {
		t.Errorf("%s is %v, want %v: off by %.3g times the tolerance", what, got, want, math.Abs(got-want)/allowed)
	}
}

type testingT interface {
	Helper()
	Errorf(string, ...any)
}

// nearAll checks the accuracy contract for the worst entry of a matrix.
func nearAll[F fairkl.Float](t testingT, what string, got fairkl.Matrix[F], want table, scale float64) {
	t.Helper()
	if got.Rows != len(want) || got.Cols != len(want[0]) {
		t.Errorf("%s is %d × %d, want %d × %d", what, got.Rows, got.Cols, len(want), len(want[0]))
		return
	}
	worst, row, col := 0.0, 0, 0
	for i := range want {
		for j, entry := range got.Row(i) {
			if difference := math.Abs(float64(entry) - want[i][j]); difference > worst || difference != difference {
				worst, row, col = difference, i, j
			}
		}
	}
	near[F](t, fmt.Sprintf("entry (%d, %d) of %s", row, col, what), got.At(row, col), want[row][col], scale)
}

func checkGram[F fairkl.Float](t *testing.T, k referenceKernel, x, y fairkl.Matrix[F]) {
	t.Helper()
	want, scale := k.gram(tableOf(x), tableOf(x))
	got := must(fairkl.Gram(k.Kernel, x))
	nearAll(t, fmt.Sprint("Gram of ", k), got, want, scale)
	for i := range got.Rows {
		for j, entry := range got.Row(i) {
			if entry != got.Row(j)[i] || scale == 1 && (entry < 0 || entry > 1 || i == j && entry != 1) {
				t.Fatalf("Gram of %v has %v at (%d, %d), and %v opposite", k, entry, i, j, got.At(j, i))
			}
		}
	}
	want, scale = k.gram(tableOf(x), tableOf(y))
	nearAll(t, fmt.Sprint("CrossGram of ", k), must(fairkl.CrossGram(k.Kernel, x, y)), want, scale)
}

func checkDependence[F fairkl.Float](t *testing.T, kx, ky referenceKernel, x, y fairkl.Matrix[F]) {
	t.Helper()
	k, l := kx.shifted(tableOf(x)), ky.shifted(tableOf(y))
	for _, debiased := range []bool{false, true} {
		want, scale := referenceHSIC(k, l, debiased)
		what := fmt.Sprintf("of %v and %v, debiased %v,", kx, ky, debiased)
		near[F](t, "HSIC "+what, must(fairkl.HSIC(kx.Kernel, ky.Kernel, x, y, debiasedIf(debiased))), want, scale)
		near[F](t, "CKA "+what, must(fairkl.CKA(kx.Kernel, ky.Kernel, x, y, debiasedIf(debiased))), want/scale, 1)
	}
}

func checkMMD[F fairkl.Float](t *testing.T, k referenceKernel, x, y fairkl.Matrix[F]) {
	t.Helper()
	pooled := k.shifted(slices.Concat(tableOf(x), tableOf(y)))
	for _, debiased := range []bool{false, true} {
		want, scale := referenceMMD(pooled, x.Rows, debiased)
		near[F](t, fmt.Sprintf("MMD of %v, debiased %v,", k, debiased), must(fairkl.MMD(k.Kernel, x, y, debiasedIf(debiased))), want, scale)
	}
}

func checkStored[F fairkl.Float](t *testing.T, k, l fairkl.Matrix[F]) {
	t.Helper()
	least, greatest := tableOf(k).bounds()
	nearAll(t, "Center", must(fairkl.Center(k)), centered(tableOf(k), false), max(greatest, -least))
	nearAll(t, "UCenter", must(fairkl.UCenter(k)), centered(tableOf(k), true), max(greatest, -least))
	for _, debiased := range []bool{false, true} {
		lessCorner := func(m fairkl.Matrix[F]) table {
			return tableOf(m).apply(func(entry float64) float64 { return entry - m.At(0, 1) })
		}
		want, scale := referenceHSIC(lessCorner(k), lessCorner(l), debiased)
		near[F](t, fmt.Sprint("HSICFromGram, debiased ", debiased), must(fairkl.HSICFromGram(k, l, debiasedIf(debiased))), want, scale)
		near[F](t, fmt.Sprint("CKAFromGram, debiased ", debiased), must(fairkl.CKAFromGram(k, l, debiasedIf(debiased))), want/scale, 1)

		n := k.Rows / 2
		part := func(i, j, rows, cols int) fairkl.Matrix[F] {
			return fairkl.Matrix[F]{Rows: rows, Cols: cols, Data: l.Data[i*l.Stride+j:], Stride: l.Stride}
		}
		want, scale = referenceMMD(lessCorner(l), n, debiased)
		got := must(fairkl.MMDFromGram(part(0, 0, n, n), part(n, n, l.Rows-n, l.Rows-n), part(0, n, n, l.Rows-n), debiasedIf(debiased)))
		near[F](t, fmt.Sprint("MMDFromGram, debiased ", debiased), got, want, scale)
	}
}

// noisyCopy returns cols columns that depend on x, inside a wider array.
func noisyCopy[F fairkl.Float](x fairkl.Matrix[F], cols int) fairkl.Matrix[F] {
	noise := normal[F](7, x.Rows, cols+3)
	y := generate[F](x.Rows, cols+3, func(i, j int) float64 { return math.Tanh(x.At(i, j%x.Cols)) + noise.At(i, j)/2 })
	y.Cols = cols
	return y
}

func TestContractAcrossBoundaries(t *testing.T) {
	inBothPrecisions(t, acrossBoundaries[float32], acrossBoundaries[float64])
}

// The sizes lie on each side of a vector, a strip, a tile, a block, a chunk of
// columns, a run of chunks, and the point where threads start.
func acrossBoundaries[F fairkl.Float](t *testing.T) {
	for _, shape := range [][2]int{
		{4, 1}, {7, 4}, {8, 5}, {9, 3}, {17, 12}, {23, 2}, {24, 11}, {25, 127}, {47, 128}, {49, 129}, {95, 257}, {97, 7},
		{191, 1}, {192, 16}, {193, 33}, {195, 140}, {385, 13}, {13, 4096}, {50, 4229}, {601, 2},
	} {
		n, d := shape[0], shape[1]
		if testing.Short() && n*n*(d+100) > 5e6 {
			continue
		}
		t.Run(fmt.Sprintf("%dx%d", n, d), func(t *testing.T) {
			x, other := normal[F](1, n, d), noisyCopy(normal[F](2, n/2+3, d), d)
			y := noisyCopy(x, d/2+1)
			rbf, linear := referenceRBF(math.Sqrt(float64(d))), referencePolynomial(1, 0, 1)
			kernels := []referenceKernel{rbf}
			if n < 300 {
				kernels = append(kernels, linear, referencePolynomial(3, 1, 1/float64(d)))
			}
			for _, k := range kernels {
				checkGram(t, k, x, other)
				checkDependence(t, k, k, x, y)
				checkMMD(t, k, x, other)
			}
			checkDependence(t, linear, referenceRBF(math.Sqrt(float64(y.Cols))), x, y)
			checkStored(t, normal[F](3, n, n), must(fairkl.Gram(rbf.Kernel, x)))
			near[F](t, "the median", must(fairkl.MedianBandwidth(x))/referenceMedian(tableOf(x)), 1, 1)

			got, want := must(fairkl.SquaredDistances(x, other)), distances(tableOf(x), tableOf(other))
			ratios := generate[F](got.Rows, got.Cols, func(i, j int) float64 { return got.At(i, j)/want[i][j] - 1 })
			nearAll(t, "the relative error of SquaredDistances", ratios, want.apply(func(float64) float64 { return 0 }), 1)
		})
	}
}

func TestLinearCKAInFeatureSpace(t *testing.T) {
	inBothPrecisions(t, inFeatureSpace[float32], inFeatureSpace[float64])
}

// The shapes cross a band of rows and a block of columns.
func inFeatureSpace[F fairkl.Float](t *testing.T) {
	if testing.Short() {
		t.Skip("the reference is slow")
	}
	linear := referencePolynomial(1, 0, 1)
	for _, shape := range [][3]int{{1025, 1, 50}, {620, 571, 12}} {
		noise := normal[F](1, shape[0], shape[1])
		x := generate[F](noise.Rows, noise.Cols, func(i, j int) float64 { return 1e4 + noise.At(i, j) })
		checkDependence(t, linear, linear, x, noisyCopy(noise, shape[2]))
	}
	x := normal[F](1, 300, 4)
	y := noisyCopy(x, 2)
	x.Data[40], x.Data[801], y.Data[0] = 999999, -3e5, 2e4
	checkDependence(t, linear, linear, x, y)
}

func TestContractOnAwkwardData(t *testing.T) {
	inBothPrecisions(t, onAwkwardData[float32], onAwkwardData[float64])
}

func onAwkwardData[F fairkl.Float](t *testing.T) {
	const n = 100
	step := func(condition bool, height float64) float64 {
		if condition {
			return height
		}
		return 0
	}
	for _, d := range []int{1, 6, 130} {
		if testing.Short() && d > 6 {
			continue
		}
		noise := normal[F](uint64(d), n, d)
		q := noisyCopy(noise, 2)
		for name, entry := range map[string]func(i, j int) float64{
			"far from the origin": func(i, j int) float64 { return 1e4 + noise.At(i, j) },
			"distant clusters":    func(i, j int) float64 { return noise.At(i, j) + step(i%2 == 0, 3e3) },
			"sorted clusters":     func(i, j int) float64 { return noise.At(i, j)/100 + step(i < n/2, 1.1) },
			"an outlier":          func(i, j int) float64 { return noise.At(i, j) + step(i == 61, 300) },
			"heavy tails":         func(i, j int) float64 { return noise.At(i, j) / noise.At((i+1)%n, 0) },
			"a rare class":        func(i, _ int) float64 { return step(i%50 == 0, 0.7) },
			"two points":          func(i, _ int) float64 { return step(i < n/2, 1.3) },
			"constant rows":       func(i, _ int) float64 { return noise.At(i, 0) },
			"signs":               func(i, j int) float64 { return math.Copysign(0.9, noise.At(i, j)) },
		} {
			t.Run(fmt.Sprintf("%s/%d", name, d), func(t *testing.T) {
				x := generate[F](n, d, entry)
				head, tail := fairkl.FromSlice(n/2, d, x.Data[:n/2*d]), fairkl.FromSlice(n/2, d, x.Data[n/2*d:])
				for _, width := range []float64{0.15, 1, 30} {
					k := referenceRBF(width * math.Sqrt(float64(d)))
					checkGram(t, k, head, tail)
					checkDependence(t, k, referenceRBF(1), x, q)
					checkMMD(t, k, head, tail)
					checkStored(t, must(fairkl.Gram(k.Kernel, x)), must(fairkl.Gram(fairkl.Linear(), q)))
				}
				linear := referencePolynomial(1, 2, 0.5)
				checkDependence(t, linear, linear, x, q)
				checkMMD(t, linear, head, tail)
				checkGram(t, referencePolynomial(5, 1, 1/(tableOf(x).longestRow()*tableOf(x).longestRow())), head, tail)
				near[F](t, "the median", must(fairkl.MedianBandwidth(x))/referenceMedian(tableOf(x)), 1, 1)
			})
		}
	}
}

func TestContractAtExtremeScales(t *testing.T) {
	inBothPrecisions(t, atExtremeScales[float32], atExtremeScales[float64])
}

func atExtremeScales[F fairkl.Float](t *testing.T) {
	x := normal[F](1, 40, 9)
	y, linear := noisyCopy(x, 3), fairkl.Linear()
	limit := map[bool]int{true: 120, false: 1000}[tolerance[F]() > 1e-9]
	for _, debiased := range []fairkl.Option{nil, fairkl.Debiased()} {
		wantLinear, wantRBF := must(fairkl.CKA(linear, linear, x, y, debiased)), must(fairkl.CKA(fairkl.RBF(3), linear, x, y, debiased))
		wantStored := must(fairkl.CKAFromGram(must(fairkl.Gram(linear, x)), must(fairkl.Gram(linear, y)), debiased))
		for _, exponent := range []int{-limit, -limit / 2, limit / 2, limit} {
			scale := func(m fairkl.Matrix[F]) fairkl.Matrix[F] {
				m.Data = slices.Clone(m.Data)
				for i, v := range m.Data {
					m.Data[i] = F(math.Ldexp(float64(v), exponent))
				}
				return m
			}
			what := fmt.Sprint("CKA at 2^", exponent)
			near[F](t, "linear "+what, must(fairkl.CKA(linear, linear, scale(x), y, debiased)), wantLinear, 1)
			near[F](t, "RBF "+what, must(fairkl.CKA(fairkl.RBF(math.Ldexp(3, exponent)), linear, scale(x), y, debiased)), wantRBF, 1)
			near[F](t, "stored "+what, must(fairkl.CKAFromGram(scale(must(fairkl.Gram(linear, x))), must(fairkl.Gram(linear, y)), debiased)), wantStored, 1)
			near[F](t, "the median", math.Ldexp(must(fairkl.MedianBandwidth(scale(x))), -exponent), referenceMedian(tableOf(x)), 1)
		}
		// A very wide Gaussian is linear once centered.
		for _, sigma := range []float64{1e9, 1e30, 1e300} {
			near[F](t, fmt.Sprint("CKA at σ = ", sigma), must(fairkl.CKA(fairkl.RBF(sigma), linear, x, y, debiased)), wantLinear, 1)
		}
	}

	// Off the diagonal this kernel underflows, but debiased CKA has no scale.
	const sigma = 0.04
	squares := distances(tableOf(x), tableOf(x))
	nearest := slices.Min(slices.DeleteFunc(slices.Concat(squares...), func(d float64) bool { return d == 0 }))
	lifted := squares.apply(func(d float64) float64 { return math.Exp(min(nearest-d, 0) / sigma / sigma / 2) })
	want, scale := referenceHSIC(lifted, products(tableOf(y), tableOf(y)), true)
	near[F](t, "CKA of a faint kernel", must(fairkl.CKA(fairkl.RBF(sigma), linear, x, y, fairkl.Debiased())), want/scale, 1)

	high := referencePolynomial(41, 0.5, 0.02)
	checkGram(t, high, x, noisyCopy(x, x.Cols))
	checkDependence(t, high, referenceRBF(1), x, y)
	checkMMD(t, high, x, noisyCopy(x, x.Cols))
}

func TestContractWhereErrorsAgree(t *testing.T) {
	inBothPrecisions(t, whereErrorsAgree[float32], whereErrorsAgree[float64])
}

func whereErrorsAgree[F fairkl.Float](t *testing.T) {
	for _, d := range []int{6, 130, 768} {
		for _, sigma := range []float64{0.2, 0.5, 1, 3} {
			x := generate[F](8, d, func(int, int) float64 { return 0 })
			y := generate[F](8, d, func(i, _ int) float64 { return 0.8 * float64(min(i%int(1+4*sigma), 1)) })
			checkMMD(t, referenceRBF(sigma*math.Sqrt(float64(d))), x, y)
			checkMMD(t, referenceRBF(sigma*math.Sqrt(float64(d))), x, generate[F](8, d, func(int, int) float64 { return 0.8 }))
		}
	}

	// (x·y + 1)³ − 1, which plain float64 could not subtract either.
	cubic := referencePolynomial(3, 1, 1)
	cubic.shifted = func(x table) table {
		return products(x, x).apply(func(p float64) float64 { return p * (3 + p*(3+p)) })
	}
	noise := normal[F](1, 100, 4)
	for _, scale := range []float64{1e-2, 1e-4} {
		x := generate[F](100, 4, func(i, j int) float64 { return scale * noise.At(i, j) })
		checkMMD(t, cubic, fairkl.FromSlice(50, 4, x.Data[:200]), fairkl.FromSlice(50, 4, x.Data[200:]))
		checkDependence(t, cubic, referenceRBF(1), x, noisyCopy(noise, 2))
	}
	far := generate[F](100, 4, func(i, j int) float64 { return 100 + noise.At(i, j) })
	checkMMD(t, cubic, fairkl.FromSlice(50, 4, far.Data[:200]), fairkl.FromSlice(50, 4, far.Data[200:]))
	checkStored(t, must(fairkl.Gram(fairkl.Linear(), noise)), must(fairkl.Gram(fairkl.RBF(1e3), noise)))
	checkGram(t, referencePolynomial(0, 5, 2), noise, far)
	steep := fairkl.Polynomial(200, 1)
	near[F](t, "CKA(x, x) at degree 200", must(fairkl.CKA(steep, steep, far, far)), 1, 1)

	linear, shared := referencePolynomial(1, 0, 1), normal[F](1, 20, 1)
	shared.Data[0] = 1e9
	checkDependence(t, linear, linear, shared, shared)

	filled := generate[F](100, 4, func(i, j int) float64 { return 1e-4 * noise.At(i, j) })
	filled.Data[9] = math.MaxFloat32
	near[F](t, "the median beside a fill value", must(fairkl.MedianBandwidth(filled))/referenceMedian(tableOf(filled)), 1, 1)
}

func TestFourierFeatures(t *testing.T) {
	inBothPrecisions(t, fourierFeatures[float32], fourierFeatures[float64])
}

func fourierFeatures[F fairkl.Float](t *testing.T) {
	for _, shape := range [][3]int{{1, 1, 1}, {2, 130, 401}, {3, 5, 49}, {98, 17, 193}, {201, 129, 100}, {5, 4200, 9}, {400, 3, 2400}} {
		n, d, count := shape[0], shape[1], shape[2]
		x, w := noisyCopy(normal[F](1, n, d), d), noisyCopy(normal[F](2, d, count), count)
		b := generate[F](1, count, func(_, j int) float64 { return float64(j*j) / 7 }).Data
		columns, amplitude := tabulate(count, d, w.T().At), math.Sqrt(2/float64(count))
		phases := products(tableOf(x), columns)
		want := tabulate(n, count, func(i, j int) float64 {
			sin, cos := math.Sincos(float64(b[j]))
			return amplitude * (math.Cos(phases[i][j])*cos - math.Sin(phases[i][j])*sin)
		})
		scale := amplitude * (1 + tableOf(x).longestRow()*columns.longestRow()/10)
		once := dense.New[F](n, count)
		must(0, features.FourierOnce(engine.Call{Arena: engine.NewArena()}, once, dense.Matrix[F](x), dense.Matrix[F](w), b))
		nearAll(t, fmt.Sprint("FourierOnce of ", shape), fairkl.Matrix[F](once), want, scale)

		m := must(fairkl.FourierMapFrom(w, b))
		batch := must(m.Transform(x))
		nearAll(t, fmt.Sprint("Transform of ", shape), batch, want, scale)
		if alone := must(m.Transform(fairkl.FromSlice(1, d, x.Row(n/2)))); !slices.Equal(alone.Row(0), batch.Row(n/2)) {
			t.Errorf("%v: a row has other features alone than in a batch", shape)
		}
	}
}
