package simd

import (
	"math"

	"github.com/fairkl/fairkl-go/internal/dense"
)

func exponential[T dense.Float](dst, src dense.Matrix[T], scale, amplitude, floor, shift T) {
	for i := range src.Rows {
		out := dst.Row(i)
		for j, x := range src.Row(i) {
			exponent, power := float64(x)*float64(scale), math.NaN()
			if exponent > math.Inf(-1) && exponent < -float64(MinExponent[T]())+0.5 {
				power = shiftedExp(exponent, float64(floor), float64(shift))
			}
			out[j] = T(float64(amplitude) * power)
		}
	}
}

func bilinear[T dense.Float](dst, k, l dense.Matrix[T], ofBoth, ofK, ofL, shift T) {
	for i := range k.Rows {
		out, second := dst.Row(i), l.Row(i)
		for j, x := range k.Row(i) {
			out[j] = x*(second[j]*ofBoth+ofK) + (second[j]*ofL - shift)
		}
	}
}
