package statistic

import (
	"fmt"
	"math"
	"testing"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/lowrank"
)

func TestEachWayToPermuteAgreesWithOneByOne(t *testing.T) {
	inBothPrecisions(t, permutationsAgree[float32], permutationsAgree[float64])
}

func permutationsAgree[T dense.Float](t *testing.T) {
	for _, n := range []int{25, 301} {
		for _, debiased := range []bool{false, true} {
			three := func(z float64, _, _ int) float64 { return max(min(math.Round(z), 1), -1) }
			samples := [2]Sample[T]{{gaussian(1), draw[T](1, n, 1, plain)}, {gaussian(1), draw[T](2, n, 1, three)}}
			c, r := newCall(t), Request{Debiased: debiased, permutations: 10, seed: 5}
			p := plan{n: n, rounds: 2, orders: [2]int{2, 3}, cycles: 1e7}
			single := plan{n: n, rounds: 3, orders: [2]int{1, 4}, cycles: 1e7}

			var sides [2]side[T]
			for s, sample := range samples {
				sides[s], _ = kernelSide(c, sample.Kernel, sample.Data, sample.Data, false)
			}
			m, _ := measure(c, &sides, debiased)
			for s := range sides {
				sides[s].removeRowEffects(c.Arena, m.sides[s], debiased)
			}
			demand := lowrank.Demand{Tolerance: contract[T]() / 6, Cycles: 1e12}
			factors, err := factorBoth(c, samples, demand)
			if err != nil {
				t.Fatal(err)
			}
			moments, _ := lowrank.Measure(c, lowrank.NewRun(0, n), factors[0], factors[1], false)

			check := func(way string, p plan, got []float64, err error) {
				if err != nil {
					t.Fatal(err)
				}
				var scale float64
				want, _ := p.run(c, r, func(c engine.Call, orders [2][][]int32, cells []float64) error {
					for k := range cells {
						x, y := samples[0], samples[1]
						x.Data, y.Data = inOrder(c.Arena, x.Data, orders[0][k/p.orders[1]]), inOrder(c.Arena, y.Data, orders[1][k%p.orders[1]])
						a := byTiles(t, [2]Sample[T]{x, y}, debiased)
						cells[k], scale = a.kl, math.Sqrt(a.kk*a.ll)
					}
					return nil
				})
				for k := range want {
					near[T](t, fmt.Sprintf("permutation %d of %d rows by %s, debiased %v,", k, n, way, debiased), got[k], want[k], scale)
				}
			}
			got, err := permuteTiles(c, p, samples, &sides, r)
			check("tiles", p, got, err)
			got, err = permuteFactors(c, p, factors, moments[0].Margins(c.Arena), r)
			check("factors", p, got, err)
			got, err = permuteColumns(c, single, samples[0], &sides[0], centeredFeatures[T](c.Arena, factors[1], n), r)
			check("columns", single, got, err)
		}
	}
}

func TestShuffleIsUniform(t *testing.T) {
	const draws = 48_000
	counts := map[[4]int]float64{}
	for stream := range draws {
		order := [4]int{0, 1, 2, 3}
		shuffle(order[:], uint32(stream%7), stream/7)
		counts[order]++
	}
	var chiSquared float64
	for _, count := range counts {
		chiSquared += math.Pow(count-draws/24, 2) / (draws / 24)
	}
	if len(counts) != 24 || chiSquared > 49.7 { // the 0.999 quantile for 23 degrees of freedom
		t.Errorf("%d orders occur, with χ² = %v", len(counts), chiSquared)
	}
}

func TestTallyingAgreesWithMultiplying(t *testing.T) {
	const n = 1003
	c, categories := newCall(t), func(z float64, _, _ int) float64 { return math.Round(2 * z) }
	samples := [2]Sample[float64]{{gaussian(1), draw[float64](1, n, 1, plain)}, {gaussian(1), draw[float64](2, n, 1, categories)}}
	for _, tallied := range []int{1, 0} {
		factors, err := factorBoth(c, samples, lowrank.Demand{Tolerance: 1e-12, Cycles: 1e12, Shortest: true})
		if s, ok := talliedSide(n, factors); err != nil || !ok || s != tallied {
			t.Fatalf("side %d is not tallied: %v", tallied, err)
		}
		p := plan{n: n, rounds: 1, orders: [2]int{3, 5}}
		_, err = p.run(c, Request{}, func(c engine.Call, orders [2][][]int32, _ []float64) error {
			want, _ := multiplyOrders(c, 100, factors, orders)
			got, err := tallyOrders(c, 100, factors, orders, tallied)
			for k := range want.Data {
				near[float64](t, fmt.Sprint("moment ", k), got.Data[k], want.Data[k], n)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
		samples[0], samples[1] = samples[1], samples[0]
	}
}
