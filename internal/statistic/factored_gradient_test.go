package statistic

import (
	"fmt"
	"math"
	"testing"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/kernel"
)

// forEver is a cost of tiles that gives a few rows the factors that millions would get.
const forEver = 1e12

// nearGradient is stricter than the contract: its scale is the largest entry of want.
func nearGradient[T dense.Float](t *testing.T, what string, got dense.Matrix[T], want dense.Matrix[float64], least float64) {
	t.Helper()
	scale, _ := engine.Largest(want)
	worst := 0
	for i, entry := range want.Data {
		if !(math.Abs(float64(got.Data[i])-entry) <= math.Abs(float64(got.Data[worst])-want.Data[worst])) {
			worst = i
		}
	}
	near[T](t, fmt.Sprintf("%s: entry %d", what, worst), float64(got.Data[worst]), want.Data[worst], max(scale, least))
}

func TestFactoredGradientsAgreeWithTiles(t *testing.T) {
	inBothPrecisions(t, factoredGradientsAgree[float32], factoredGradientsAgree[float64])
}

func factoredGradientsAgree[T dense.Float](t *testing.T) {
	for i, shape := range shapes {
		if testing.Short() && i%6 != 0 {
			continue
		}
		t.Run(shape.name, func(t *testing.T) {
			n := 1003
			if shape.name == "rare class" {
				n *= 2 // U-centering would leave nothing of its one member
			}
			odd, normal := Sample[T]{shape.kernel, draw[T](1, n, shape.cols, shape.entry)}, Sample[T]{gaussian(1), draw[T](2, n, 1, plain)}
			// Each shape meets both estimators and both statistics, on either side.
			for k, r := range []Request{{}, {Debiased: true, Normalized: true}, {Debiased: true}, {Normalized: true}} {
				samples := [2][2]Sample[T]{{odd, normal}, {normal, odd}}[k/2]
				if first := samples[0].Kernel; first.Kind == kernel.Gaussian || first.IsLinear() {
					checkFactoredGradient(t, samples, r)
				}
			}
		})
	}
}

func checkFactoredGradient[T dense.Float](t *testing.T, samples [2]Sample[T], r Request) {
	c, x := newCall(t), samples[0].Data
	got := dependenceGradient[T]{Request: r, dst: dense.New[T](x.Rows, x.Cols), gain: powerOfTwo(0)}
	want := dependenceGradient[float64]{Request: r, dst: dense.New[float64](x.Rows, x.Cols), gain: powerOfTwo(0)}
	want.careful = true
	exact, err := differentiateTiles(c, want, [2]Sample[float64]{{samples[0].Kernel, dense.Widen(x)}, {samples[1].Kernel, dense.Widen(samples[1].Data)}})
	if err != nil {
		t.Fatal(err)
	}
	what := fmt.Sprintf("debiased %v, normalized %v", r.Debiased, r.Normalized)
	a, err := differentiateFactors(c, got, samples, forEver)
	if err != nil {
		t.Errorf("%s: %v", what, err)
		return
	}
	near[T](t, what, a.kl, exact.kl, math.Sqrt(exact.kk)*math.Sqrt(exact.ll))
	near[T](t, what, a.value(x.Rows, Request{Normalized: true}), exact.value(x.Rows, Request{Normalized: true}), 1)

	// Between ties a tiny σ leaves no slope at all.
	var least float64
	if largest, _ := engine.Largest(want.dst); largest == 0 {
		w, _ := want.weights(exact)
		least = timesPower(w.factor.fraction, w.factor.exponent) * float64(x.Rows) / samples[0].Kernel.Sigma
	}
	nearGradient(t, what, got.dst, want.dst, least)
}

func TestFactoredDiscrepancyGradientAgreesWithTiles(t *testing.T) {
	inBothPrecisions(t, factoredDiscrepancyGradientAgrees[float32], factoredDiscrepancyGradientAgrees[float64])
}

func factoredDiscrepancyGradientAgrees[T dense.Float](t *testing.T) {
	for i, shape := range shapes {
		if shape.kernel.Kind != kernel.Gaussian || testing.Short() && i%6 != 0 {
			continue
		}
		t.Run(shape.name, func(t *testing.T) {
			c, debiased := newCall(t), i%2 == 0
			x := draw[T](1, 1001, shape.cols, shape.entry)
			y := draw[T](2, 333, shape.cols, func(z float64, i, j int) float64 { return shape.entry(z/2+1, 3*i, j) })
			got, want := dense.New[T](x.Rows, x.Cols), dense.New[float64](x.Rows, x.Cols)
			if _, err := pullGaussian(c, want, shape.kernel, dense.Widen(x), dense.Widen(y), debiased); err != nil {
				t.Fatal(err)
			}
			if err := pullFactorsApart(c, got, shape.kernel, x, y, debiased, forEver); err != nil {
				t.Fatal(err)
			}
			var least float64
			if largest, _ := engine.Largest(want); largest == 0 {
				least = 2 / float64(x.Rows) / shape.kernel.Sigma
			}
			nearGradient(t, "MMD", got, want, least)
		})
	}
}
