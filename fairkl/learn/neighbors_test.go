package learn_test

import (
	"cmp"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/fairkl/learn"
	"github.com/fairkl/fairkl-go/internal/dense"
)

// These kernels' entries all round to 0 or to 1, or the squares of the rows leave the type's range.
func TestNeighborsAreFoundAtAnyScale(t *testing.T) {
	inBothPrecisions(t, neighborsAtAnyScale[float32], neighborsAtAnyScale[float64])
}

func neighborsAtAnyScale[F fairkl.Float](t *testing.T) {
	const n, count = 70, 4
	d := noisy[float64](1, n+3, 3, 2)
	for _, size := range []float64{1, dense.Pick[F](0x1p-90, 0x1p-600), 0x1p90} {
		scaled := convert[float64](d.x)
		floats.Scale(size, scaled.Data)
		all := data[F]{convert[F](scaled), convert[F](d.y), d.labels}
		train, queries := all.rows(0, n), all.rows(n, n+3).x
		for _, sigma := range []float64{1e-6 * size, 1e20 * size} {
			for k, norm := range map[fairkl.Kernel]float64{
				fairkl.Linear(): 2, fairkl.RBF(sigma): 2, fairkl.Matern(1.5, sigma): 2, fairkl.Scaled(3, fairkl.RBF(sigma)): 2, fairkl.Laplacian(sigma): 1,
			} {
				for i, got := range must(must(learn.FitNeighbors(k, train.x, train.labels, count)).Nearest(queries)) {
					want := make([]int, n)
					for j := range want {
						want[j] = j
					}
					distance := func(j int) float64 { return floats.Distance(d.x.Row(n+i), d.x.Row(j), norm) }
					slices.SortFunc(want, func(a, b int) int { return cmp.Compare(distance(a), distance(b)) })
					if !slices.Equal(got, want[:count]) {
						t.Errorf("%v on rows of size %g finds %v, want %v", k, size, got, want[:count])
					}
				}
			}
		}
	}
}
