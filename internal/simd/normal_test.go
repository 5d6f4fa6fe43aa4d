package simd

import (
	"math"
	"testing"

	"github.com/fairkl/fairkl-go/asm"
	"github.com/fairkl/fairkl-go/internal/dense"
)

func TestNormalOverItsRange(t *testing.T) { onBackends(t, normalError[float32], normalError[float64]) }

func normalError[T dense.Float](t *testing.T, routines *asm.Routines[T]) {
	var fractions []T
	for k := 0; k < 1<<22; k += 1 + k/100 {
		fractions = append(fractions, T(k)*0x1p-23, 1-T(k+1)*0x1p-23, 0.5+T(k)*0x1p-23)
	}
	got := dense.New[T](1, len(fractions))
	routines.Normal(got, dense.Of(1, len(fractions), fractions), 1)
	var worst float64
	for i, u := range fractions {
		worst = max(worst, math.Abs(float64(got.Data[i])/math.Erfinv(2*float64(u)+(0x1p-24-1))-1))
	}
	if t.Logf("relative error %.2g", worst); !(worst < dense.Pick[T](5e-7, 3e-15)) {
		t.Fail()
	}
}
