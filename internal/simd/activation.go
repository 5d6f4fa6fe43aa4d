package simd

import (
	"math"

	"github.com/fairkl/fairkl-go/internal/dense"
)

func wave[T dense.Float](dst, src, frequencies []T, phase, amplitude T) (poison T) {
	for j := range dst {
		dst[j] = src[j]*frequencies[j] + phase
	}
	turns := dense.Of(1, len(dst), dst)
	return cos(turns, turns, amplitude)
}

func sign[T dense.Float](dst, src dense.Matrix[T], amplitude T) (poison T) {
	for i := range src.Rows {
		out := dst.Row(i)
		for j, x := range src.Row(i) {
			poison += x * 0
			if out[j] = x; x != 0 {
				out[j] = T(math.Copysign(float64(amplitude), float64(x)))
			}
		}
	}
	return poison
}
