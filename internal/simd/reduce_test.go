package simd

import (
	"math"
	"slices"
	"testing"

	"github.com/fairkl/fairkl-go/asm"
	"github.com/fairkl/fairkl-go/internal/dense"
)

func TestExtremesSeesEveryEntry(t *testing.T) {
	onBackends(t, extremesSeesEveryEntry[float32], extremesSeesEveryEntry[float64])
}

func extremesSeesEveryEntry[T dense.Float](t *testing.T, r *asm.Routines[T]) {
	cols := 10*r.Lanes - 1
	m := dense.Of(2, cols, slices.Repeat([]T{2}, 2*cols))
	for i := range m.Data {
		for _, x := range []T{1, 3, -largest[T](), largest[T]()} {
			m.Data[i] = x
			if least, greatest := r.Extremes(m); least != min(x, 2) || greatest != max(x, 2) {
				t.Fatalf("%v at %d among twos gives %v and %v", x, i, least, greatest)
			}
		}
		for _, x := range []float64{math.NaN(), math.Inf(1), math.Inf(-1)} {
			m.Data[i] = T(x)
			if least, greatest := r.Extremes(m); !math.IsNaN(float64(least)) || !math.IsNaN(float64(greatest)) {
				t.Fatalf("%v at %d gives %v and %v", x, i, least, greatest)
			}
		}
		m.Data[i] = 2
	}
}
