package fairkl_test

import (
	"context"
	"math"
	"runtime"
	"testing"

	"github.com/fairkl/fairkl-go/fairkl"
)

func TestContractOnManyRows(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes many rows")
	}
	inBothPrecisions(t, onManyRows[float32], onManyRows[float64])
}

// Repeating every row changes no biased statistic, so a small reference serves
// for blocks of every size, and for sums in which all roundings agree.
func onManyRows[F fairkl.Float](t *testing.T) {
	const distinct, repeats = 61, 75
	x := normal[F](1, distinct, 6)
	y, other := noisyCopy(x, 2), noisyCopy(x, 6)
	repeated := func(m fairkl.Matrix[F], times int) fairkl.Matrix[F] {
		return generate[F](m.Rows*times, m.Cols, func(i, j int) float64 { return m.At(i/times, j) })
	}
	for _, run := range []struct {
		k     referenceKernel
		times int
	}{{referenceRBF(2), repeats}, {referencePolynomial(1, 0, 1), 2000}} {
		k, times := run.k, run.times
		want, scale := referenceHSIC(k.shifted(tableOf(x)), k.shifted(tableOf(y)), false)
		near[F](t, "HSIC", must(fairkl.HSIC(k.Kernel, k.Kernel, repeated(x, times), repeated(y, times))), want, scale)
		want, scale = referenceMMD(k.shifted(append(tableOf(x), tableOf(other)...)), distinct, false)
		near[F](t, "MMD", must(fairkl.MMD(k.Kernel, repeated(x, times), repeated(other, times/3))), want, scale)
	}
}

// Tiles would report their progress over 8,000 times.
func TestLinearCKAStaysLinearBesideAnOutlier(t *testing.T) {
	const n = 100_000
	x, singleton, linear := normal[float32](1, n, 2), fairkl.Column(make([]float32, n)), fairkl.Linear()
	x.Data[777], singleton.Data[5] = 1e9, 1
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	steps := 0
	options := []fairkl.Option{fairkl.Debiased(), fairkl.Threads(1), fairkl.Context(ctx), fairkl.Progress(func(float64) {
		if steps++; steps > 5000 {
			cancel()
		}
	})}
	near[float32](t, "CKA(x, x)", must(fairkl.CKA(linear, linear, x, x, options...)), 1, 1)
	near[float32](t, "CKA with one marked row", must(fairkl.CKA(linear, linear, x, singleton, options...)), 0, 0)
}

func TestStatisticsStoreNoMatrix(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes many rows")
	}
	const n, d = 6000, 16
	x, y, k := normal[float32](1, n, d), normal[float32](2, n, d), fairkl.RBFMedian()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	must(fairkl.MMD(k, x, y, fairkl.Threads(2)))
	must(fairkl.CKA(k, k, x, y, fairkl.Threads(2)))
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 4*n*n/5 {
		t.Errorf("allocated %d bytes, where one Gram matrix has %d", allocated, 4*n*n)
	}
}

func TestSampledMedian(t *testing.T) {
	inBothPrecisions(t, sampledMedian[float32], sampledMedian[float64])
}

func sampledMedian[F fairkl.Float](t *testing.T) {
	const n = 30_000
	// The median distance between two uniform numbers is 1 − 1/√2.
	sorted := generate[F](n, 1, func(i, _ int) float64 { return float64(i) / n })
	got := must(fairkl.MedianBandwidth(sorted))
	if want := 1 - math.Sqrt(0.5); math.Abs(got/want-1) > 0.01 {
		t.Errorf("the median is %v, want %v within 1%%", got, want)
	}
	head, tail := fairkl.Column(sorted.Data[:100]), fairkl.Column(sorted.Data[100:])
	if pooled := must(fairkl.PooledMedianBandwidth(head, tail, fairkl.Threads(1))); pooled != got {
		t.Errorf("the same rows in two parts give %v, want %v", pooled, got)
	}

	rare := fairkl.Column(make([]F, 30*n))
	if got := must(fairkl.MedianBandwidth(rare)); got != 1 {
		t.Errorf("a constant gives %v, want 1", got)
	}
	rare.Data[12345] = 3
	if got := must(fairkl.MedianBandwidth(rare)); got != 3 {
		t.Errorf("one row at a distance of 3 from all others gives %v", got)
	}
}
