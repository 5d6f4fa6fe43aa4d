package engine

import (
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// Add adds src to the start of dst.
func Add(dst, src []float64) {
	simd.For[float64]().Accumulate(dst[:len(src)], dense.Of(1, len(src), src))
}

// Rounded returns a copy of x in T.
func Rounded[T dense.Float](a *Arena, x []float64) []T {
	return dense.Convert(TakeMatrix[T](a, 1, len(x)), dense.Of(1, len(x), x)).Data
}
