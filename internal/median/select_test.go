package median

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
)

func TestSelectRanksAgreesWithSorting(t *testing.T) {
	t.Run("float32", selectRanksAgrees[float32])
	t.Run("float64", selectRanksAgrees[float64])
}

func selectRanksAgrees[T dense.Float](t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for name, draw := range map[string]func() float64{
		"spread":        func() float64 { return math.Exp(9 * random.NormFloat64()) },
		"two values":    func() float64 { return float64(random.IntN(2)) },
		"many ties":     func() float64 { return float64(random.IntN(40)) },
		"half infinite": func() float64 { return random.Float64() / float64(random.IntN(2)) },
		"one value":     func() float64 { return 3 },
	} {
		for _, n := range []int{2, 100, 2048, 5001, 40_000} {
			values := make([]T, n)
			for i := range values {
				values[i] = T(draw())
			}
			for k := 0; k < 500 && n == 5001; k++ {
				values[engine.SampleIndex(k, n)] = 0 // which misleads the sample
			}
			given, sorted := slices.Clone(values), slices.Sorted(slices.Values(values))
			lastOfTie, _ := slices.BinarySearch(sorted, sorted[n/2])
			for _, rank := range []int{0, n/2 - 1, max(lastOfTie-1, 0), n - 2} {
				low, high, err := selectRanks(engine.Call{Arena: new(engine.Arena)}, values, rank, rank+1)
				if err != nil || low != sorted[rank] || high != sorted[rank+1] || !slices.Equal(values, given) {
					t.Fatalf("%s, rank %d of %d: got %v, %v, %v, want %v", name, rank, n, low, high, err, sorted[rank:rank+2])
				}
			}
		}
	}
}
