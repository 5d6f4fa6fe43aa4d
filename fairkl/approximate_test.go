package fairkl_test

import (
	"errors"
	"fmt"
	"math"
	"testing"

	"github.com/fairkl/fairkl-go/fairkl"
)

func ExampleApproximateCKA() {
	x, y := fairkl.Column([]float64{-2, -1, 0, 1, 2}), fairkl.Column([]float64{4, 1, 0, 1, 4})
	mx, _ := fairkl.NewStructuredMap[float64](1, 1024, 1, 1)
	my, _ := fairkl.NewStructuredMap[float64](1, 1024, 1, 2)
	approximate, _ := fairkl.ApproximateCKA(mx, my, x, y)
	exact, _ := fairkl.CKA(fairkl.RBF(1), fairkl.RBF(1), x, y)
	fmt.Printf("%.1f %.1f\n", approximate, exact)
	// Output: 0.4 0.4
}

func ExampleMeanEmbedding() {
	m, _ := fairkl.NewStructuredMap[float64](1, 4096, 1, 1)
	before, now := fairkl.NewMeanEmbedding(m), fairkl.NewMeanEmbedding(m)
	_ = before.Add(fairkl.Column([]float64{0, 1}))
	_ = now.Add(fairkl.Column([]float64{1}))
	_ = now.Add(fairkl.Column([]float64{2}))
	drift, _ := before.MMD(now)
	fmt.Printf("%.1f\n", drift)
	// Output: 0.4
}

func TestApproximateStatistics(t *testing.T) {
	inBothPrecisions(t, approximateStatistics[float32], approximateStatistics[float64])
}

// Each statistic is the linear one of the features, in several bands.
func approximateStatistics[F fairkl.Float](t *testing.T) {
	rows := 2300
	if testing.Short() {
		rows = 300
	}
	x, noise := normal[F](1, rows, 6), normal[F](2, rows, 6)
	y := generate[F](rows, 6, func(i, j int) float64 { return math.Abs(x.At(i, j)) + noise.At(i, j)/4 })
	mx, my := must(fairkl.NewStructuredMap[F](6, 111, 2, 1)), must(fairkl.NewNystromMap(fairkl.RBF(2), batchOf(y, 0, 13)))
	zx, zy, other := must(mx.Transform(x)), must(my.Transform(y)), batchOf(y, 0, 201)
	for _, debiased := range []bool{false, true} {
		estimator, linear := debiasedIf(debiased), fairkl.Linear()
		first, second, whole := fairkl.NewMeanEmbedding(mx), fairkl.NewMeanEmbedding(mx), fairkl.NewMeanEmbedding(mx)
		must(0, errors.Join(whole.Add(y), whole.Merge(first)))
		whole.Reset()
		must(0, errors.Join(first.Add(batchOf(x, 0, 1)), first.Add(batchOf(x, 1, 99)), second.Add(batchOf(x, 100, rows-100)), first.Merge(second), whole.Add(other)))
		mmd := must(fairkl.MMD(linear, zx, must(mx.Transform(other)), estimator))
		for name, values := range map[string][2]float64{
			"HSIC":         {must(fairkl.ApproximateHSIC(mx, my, x, y, estimator)), must(fairkl.HSIC(linear, linear, zx, zy, estimator))},
			"CKA":          {must(fairkl.ApproximateCKA(mx, my, x, y, estimator)), must(fairkl.CKA(linear, linear, zx, zy, estimator))},
			"MMD":          {must(fairkl.ApproximateMMD(mx, x, other, estimator)), mmd},
			"streamed MMD": {must(first.MMD(whole, estimator)), mmd},
		} {
			if !(math.Abs(values[0]/values[1]-1) <= tolerance[F]()) {
				t.Errorf("%s, debiased %v: got %v, want %v", name, debiased, values[0], values[1])
			}
		}
	}
}

func TestApproximateStatisticsAreNearTheExactOnes(t *testing.T) {
	const count = 2048
	x, k := normal[float32](1, 150, 20), fairkl.RBF(4)
	y := generate[float32](x.Rows, x.Cols, func(i, j int) float64 { return math.Tanh(x.At(i, j)) + 1 })
	mx, my := must(fairkl.NewStructuredMap[float32](20, count, 4, 1)), must(fairkl.NewStructuredMap[float32](20, count, 4, 2))
	for name, ratio := range map[string]float64{
		"HSIC": must(fairkl.ApproximateHSIC(mx, my, x, y)) / must(fairkl.HSIC(k, k, x, y)),
		"CKA":  must(fairkl.ApproximateCKA(mx, my, x, y)) / must(fairkl.CKA(k, k, x, y)),
		"MMD":  must(fairkl.ApproximateMMD(mx, x, y)) / must(fairkl.MMD(k, x, y)),
	} {
		if !(math.Abs(ratio-1) < 4/math.Sqrt(count)) {
			t.Errorf("%s is %v of the exact value", name, ratio)
		}
	}
}

func TestMeanEmbeddingErrors(t *testing.T) {
	m := must(fairkl.NewSignMap[float64](1, 8, 1))
	one, empty := fairkl.NewMeanEmbedding(m), fairkl.NewMeanEmbedding(m)
	must(0, one.Add(fairkl.Column([]float64{1})))
	_, noRows := one.MMD(empty)
	_, fewRows := one.MMD(one, fairkl.Debiased())
	for want, got := range map[error]error{
		fairkl.ErrEmpty: noRows, fairkl.ErrTooFewRows: fewRows,
		fairkl.ErrNotFinite: one.Add(fairkl.Column([]float64{1, math.NaN()})),
		fairkl.ErrParameter: one.Merge(fairkl.NewMeanEmbedding(must(fairkl.NewSignMap[float64](1, 8, 2)))),
	} {
		if !errors.Is(got, want) || one.Rows() != 1 {
			t.Errorf("got %v and %d rows, want %v", got, one.Rows(), want)
		}
	}
}
