package lowrank

import (
	"math/rand/v2"
	"testing"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/kernel"
)

func TestSettleSearchesOnlyWhereAllOfItPays(t *testing.T) {
	const spareRank, foundRank = 30, 11
	for name, c := range map[string]struct {
		search, cyclesPerRank float64
		spare, fails          bool
		searches, rank        int // which is 0 for tiles
	}{
		"cheap":                      {search: 100, cyclesPerRank: 1, searches: 2, rank: foundRank},
		"a costly job":               {search: 1, cyclesPerRank: 30},
		"one search fits, two don't": {search: 450, cyclesPerRank: 1},
		"a failed search":            {search: 1, cyclesPerRank: 1, fails: true, searches: 1},
		"a cheaper spare":            {search: 100, cyclesPerRank: 1, spare: true, rank: spareRank},
		"a costlier spare":           {search: 1, cyclesPerRank: 1, spare: true, searches: 2, rank: foundRank},
		"a spare after all":          {search: 1, cyclesPerRank: 1, spare: true, fails: true, searches: 2, rank: spareRank},
	} {
		searches := 0
		x := Factor{Rank: 10, search: c.search, find: func(engine.Call) (*Factor, error) {
			if searches++; c.fails {
				return nil, ErrTooCostly
			}
			return &Factor{Rank: foundRank}, nil
		}}
		if c.spare {
			x.spare = &Factor{Rank: spareRank}
		}
		y := x
		err := Settle(engine.Call{}, Demand{Cycles: 1000}, func() float64 { return c.cyclesPerRank * float64(x.Rank+y.Rank) }, &x, &y)
		if err == ErrTooCostly {
			x.Rank = 0
		}
		if searches != c.searches || x.Rank != c.rank {
			t.Errorf("%s: %d searches give rank %d, want %d and %d", name, searches, x.Rank, c.searches, c.rank)
		}
	}
}

func TestForecastIsNearTheRank(t *testing.T) {
	c, x, random := engine.Call{Arena: engine.NewArena()}, dense.New[float64](3000, 2), rand.New(rand.NewPCG(1, 2))
	defer c.Arena.Release()
	for i := range x.Data {
		x.Data[i] = random.NormFloat64()
	}
	d := Demand{Tolerance: 2e-12, Cycles: 1e12}
	f, err := New(c, kernel.Spec{Kind: kernel.Gaussian, Sigma: 4}, d, x)
	if err != nil {
		t.Fatal(err)
	}
	forecast := f.Rank
	if err := Settle(c, d, func() float64 { return 0 }, f); err != nil || 4*forecast < 3*f.Rank || 3*forecast > 4*f.Rank {
		t.Errorf("the forecast is %d, and the rank %d: %v", forecast, f.Rank, err)
	}
}
