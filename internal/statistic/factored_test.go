package statistic

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/kernel"
	"github.com/fairkl/fairkl-go/internal/lowrank"
)

func newCall(t *testing.T) engine.Call {
	c := engine.Call{Arena: engine.NewArena()}
	t.Cleanup(c.Arena.Release)
	return c
}

func gaussian(sigma float64) kernel.Spec { return kernel.Spec{Kind: kernel.Gaussian, Sigma: sigma} }

var linear = kernel.Spec{Kind: kernel.Polynomial, Degree: 1, Scale: 1}

// column makes entry j of row i from a standard normal z, which all samples of one seed partly share.
type column func(z float64, i, j int) float64

func plain(z float64, _, _ int) float64 { return z }

func binary(z float64, _, _ int) float64 { return math.Floor(min(max(z, 0), 1)) }

func draw[T dense.Float](seed uint64, n, cols int, entry column) dense.Matrix[T] {
	shared, own := rand.New(rand.NewPCG(1, 1)), rand.New(rand.NewPCG(seed, 2))
	m := dense.New[T](n, cols)
	for i := range n {
		common := shared.NormFloat64()
		for j := range cols {
			m.Row(i)[j] = T(entry(0.6*common+0.8*own.NormFloat64(), i, j))
		}
	}
	return m
}

// shapes have a low rank, each in its own way.
var shapes = []struct {
	name   string
	kernel kernel.Spec
	cols   int
	entry  column
}{
	{"normal", gaussian(1), 1, plain},
	{"far from the origin", gaussian(1), 1, func(z float64, _, _ int) float64 { return 1e5 + z }},
	{"log-normal", gaussian(1), 1, func(z float64, _, _ int) float64 { return math.Exp(z) }},
	{"heavy tails", gaussian(3), 1, func(z float64, _, _ int) float64 { return math.Sinh(1.3 * z) }},
	{"outliers", gaussian(1), 1, func(z float64, i, _ int) float64 { return z + 1e6*float64(i%1000/999*i) }},
	{"half zeros", gaussian(0.7), 1, func(z float64, _, _ int) float64 { return max(z, 0) }},
	{"binary", gaussian(1), 1, binary},
	{"rare class", gaussian(1), 1, func(z float64, i, _ int) float64 { return float64(i % 1000 / 999) }},
	{"small sigma", gaussian(0.2), 1, plain},
	{"tiny sigma on ties", gaussian(1e-9), 1, func(z float64, _, _ int) float64 { return math.Round(3 * z) }},
	{"huge sigma", gaussian(1e9), 1, plain},
	{"huge sigma on two columns", gaussian(1e4), 2, plain},
	{"two categories", gaussian(1), 2, func(z float64, _, _ int) float64 { return math.Round(z) }},
	{"wide with few distinct rows", gaussian(5), 40, func(_ float64, i, j int) float64 { return math.Sin(float64(i % 13 * (j + 1))) }},
	{"polynomial on ties", kernel.Spec{Kind: kernel.Polynomial, Degree: 3, Coef0: 1, Scale: 1}, 1, func(z float64, _, _ int) float64 { return math.Round(z) }},
	{"linear", linear, 5, func(z float64, _, j int) float64 { return z + 100*float64(j) }},
}

func inBothPrecisions(t *testing.T, single, double func(*testing.T)) {
	t.Run("float32", single)
	t.Run("float64", double)
}

func near[T dense.Float](t *testing.T, what string, got, want, scale float64) {
	t.Helper()
	if allowed := contract[T]() * scale; !(math.Abs(got-want) <= allowed) {
		t.Errorf("%s is %v, want %v: off by %.3g times the tolerance", what, got, want, math.Abs(got-want)/allowed)
	}
}

// byTiles aligns in float64 with no shortcut.
func byTiles[T dense.Float](t *testing.T, samples [2]Sample[T], debiased bool) alignment {
	c := newCall(t)
	var sides [2]side[float64]
	for s, sample := range samples {
		wide := engine.Widen(c.Arena, sample.Data)
		sides[s], _ = kernelSide(c, sample.Kernel, wide, wide, true)
	}
	a, err := alignTiles(c, sides, Request{Debiased: debiased, careful: true})
	if err != nil {
		t.Fatal(err)
	}
	return a
}

// These tests say that tiles take for ever, so that a few rows get the factors that millions would.
func TestFactorsAgreeWithTiles(t *testing.T) {
	inBothPrecisions(t, factorsAgree[float32], factorsAgree[float64])
}

func factorsAgree[T dense.Float](t *testing.T) {
	const n = 2003
	for i, shape := range shapes {
		if testing.Short() && i%4 != 0 {
			continue
		}
		t.Run(shape.name, func(t *testing.T) {
			samples := [2]Sample[T]{{shape.kernel, draw[T](1, n, shape.cols, shape.entry)}, {gaussian(1), draw[T](2, n, 1, plain)}}
			for _, debiased := range []bool{false, true} {
				want := byTiles(t, samples, debiased)
				scale := math.Sqrt(want.kk) * math.Sqrt(want.ll)
				for _, normalized := range []bool{false, true} {
					r := Request{Debiased: debiased, Normalized: normalized}
					got, err := alignFactors(newCall(t), samples, r, 1e12)
					if err != nil {
						t.Fatalf("%+v: %v", r, err)
					}
					if near[T](t, fmt.Sprintf("%+v", r), got.kl, want.kl, scale); normalized {
						near[T](t, fmt.Sprintf("%+v", r), got.value(n, r), want.value(n, r), 1)
					}
				}
			}
		})
	}
}

func TestFactoredDiscrepancyAgreesWithTiles(t *testing.T) {
	inBothPrecisions(t, factoredDiscrepancyAgrees[float32], factoredDiscrepancyAgrees[float64])
}

func factoredDiscrepancyAgrees[T dense.Float](t *testing.T) {
	for i, shape := range shapes {
		if shape.kernel.IsLinear() || testing.Short() && i%4 != 0 {
			continue
		}
		t.Run(shape.name, func(t *testing.T) {
			c := newCall(t)
			x := draw[T](1, 1501, shape.cols, shape.entry)
			y := draw[T](2, 333, shape.cols, func(z float64, i, j int) float64 { return shape.entry(z/2+1, 3*i, j) })
			pooled := engine.Widen(c.Arena, engine.Gather(c.Arena, dense.Stack[T]{x, y}, x.Rows+y.Rows, func(k int) int { return k }))
			k := dense.New[float64](pooled.Rows, pooled.Rows)
			if err := lowrank.Tabulate(c, k, shape.kernel, kernel.NewSurvey(shape.kernel, pooled, pooled), pooled, pooled); err != nil {
				t.Fatal(err)
			}
			least, greatest := engine.Bounds(k)
			for _, debiased := range []bool{false, true} {
				n, m := x.Rows, y.Rows
				want, _ := DiscrepancyOfGrams(c, k.View(0, 0, n, n), k.View(n, n, m, m), k.View(0, n, n, m), debiased)
				got, err := factoredDiscrepancy(c, shape.kernel, x, y, debiased, 1e12)
				if err != nil {
					t.Fatal(err)
				}
				near[T](t, fmt.Sprint("debiased ", debiased), got, want, (greatest-least)/10)
			}
		})
	}
}

func TestLookupsAgreeWithTiles(t *testing.T) {
	inBothPrecisions(t, lookupsAgree[float32], lookupsAgree[float64])
}

func lookupsAgree[T dense.Float](t *testing.T) {
	const n = 701
	for _, levels := range []int{2, 7, 80} {
		few := draw[T](1, n, 9, func(z float64, i, j int) float64 { return math.Cos(float64(i * i % levels * (j + 1))) })
		for _, k := range []kernel.Spec{gaussian(2), linear, {Kind: kernel.Polynomial, Degree: 2, Coef0: -1, Scale: 1}} {
			samples := [2]Sample[T]{{gaussian(3), draw[T](2, n, 12, plain)}, {k, few}}
			want, c := byTiles(t, samples, true), newCall(t)
			sides, err := kernelSides(c, &samples, false)
			if err != nil || sides[1].depth != 0 {
				t.Fatalf("%d levels are not looked up: %v", levels, err)
			}
			got, _ := alignTiles(c, sides, Request{Debiased: true})
			near[T](t, fmt.Sprint(levels, " levels"), got.kl, want.kl, math.Sqrt(want.kk*want.ll))
		}
	}
}
