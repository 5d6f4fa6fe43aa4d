package simd

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/fairkl/fairkl-go/asm"
	"github.com/fairkl/fairkl-go/internal/dense"
)

// TestPairBits uses values that round, unlike the comparison with the twins.
func TestPairBits(t *testing.T) { onBackends(t, pairBits[float32], pairBits[float64]) }

func pairBits[T dense.Float](t *testing.T, r *asm.Routines[T]) {
	random := rand.New(rand.NewPCG(3, 4))
	normal := func(n int) []T {
		x := make([]T, n)
		for i := range x {
			x[i] = T(random.NormFloat64())
		}
		return x
	}
	const scale = 0.3
	// Each count of columns ends in another of the narrower micro-kernels.
	for panels, depth := range []int{1, 2, 3, 4, 7, 8, 13, 64, 67} {
		n := (panels+1)*r.Lanes - 1
		padded := roundUp(n, r.Step)
		x, bias := dense.Of(padded, depth, normal(padded*depth)), normal(padded)
		packed, norms := make([]T, padded*depth), make([]T, padded)
		r.PackRows(packed, x, make([]T, depth), 1, norms)
		tile := func(routine pairRoutine[T], scale T, bias []T) dense.Matrix[T] {
			m := dense.Of(padded, padded, make([]T, padded*padded)).View(0, 0, n, n)
			routine(m, packed, packed, depth, scale, bias, bias)
			return m
		}

		dots, plain := tile(r.Dot, scale, bias), tile(r.Dot, 1, nil)
		distances := tile(r.SquaredDistance, scale, bias)
		forEach(n, n, func(i, j int) {
			if dots.Row(i)[j] != dots.Row(j)[i] || distances.Row(i)[j] != distances.Row(j)[i] {
				t.Fatalf("depth %d: Dot or SquaredDistance is not symmetric at (%d, %d)", depth, i, j)
			}
		})
		row := dense.Of(1, padded, make([]T, padded)).View(0, 0, 1, n)
		for i := range n {
			if r.DotRow(row, x.Row(i), packed, depth, scale, bias[i:], bias); !slices.Equal(row.Row(0), dots.Row(i)) {
				t.Fatalf("depth %d: DotRow differs from Dot in row %d", depth, i)
			}
			if plain.Row(i)[i] != norms[i] {
				t.Fatalf("depth %d: row %d has the norm %v from Dot and %v from PackRows", depth, i, plain.Row(i)[i], norms[i])
			}
			if distances.Row(i)[i] != 2*bias[i] {
				t.Fatalf("depth %d: row %d is not at distance 0 from itself", depth, i)
			}
		}
	}
}
