package simd

import (
	"math"
	"testing"

	"github.com/fairkl/fairkl-go/asm"
	"github.com/fairkl/fairkl-go/internal/dense"
)

func TestAsymmetrySeesEveryEntry(t *testing.T) {
	onBackends(t, asymmetrySeesEveryEntry[float32], asymmetrySeesEveryEntry[float64])
}

func asymmetrySeesEveryEntry[T dense.Float](t *testing.T, r *asm.Routines[T]) {
	rows, cols := 11, 2*r.Lanes
	a, mirror := dense.Of(rows, cols, make([]T, rows*cols)), dense.Of(cols, rows, make([]T, rows*cols))
	for _, entries := range [][]T{a.Data, mirror.Data} {
		for i := range entries {
			for _, x := range []float64{3, -3, math.NaN(), math.Inf(1), math.Inf(-1)} {
				entries[i] = T(x)
				got := float64(r.Asymmetry(a, mirror))
				if finite := math.Abs(x) == 3; finite && got != 3 || !finite && !math.IsNaN(got) {
					t.Fatalf("%v at %d among zeros gives %v", x, i, got)
				}
			}
			entries[i] = 0
		}
	}
}
