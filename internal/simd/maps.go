package simd

import (
	"math"

	"github.com/fairkl/fairkl-go/internal/dense"
)

func cos[T dense.Float](dst, src dense.Matrix[T], amplitude T) (poison T) {
	for i := range src.Rows {
		out := dst.Row(i)
		for j, x := range src.Row(i) {
			turns := float64(x)
			poison += x * 0
			out[j] = amplitude * T(sine(2*math.Pi*(0.25-math.Abs(turns-math.RoundToEven(turns)))))
		}
	}
	return poison
}

// sine is Taylor's series for |x| ≤ π/2, in two chains. It has none of math.Sin's branches.
func sine(x float64) float64 {
	const f3, f5, f7, f9, f11 = 6., 120., 5040., 362880., 39916800.
	const f13, f15 = f11 * 12 * 13, f11 * 12 * 13 * 14 * 15
	const f17, f19, f21 = f15 * 16 * 17, f15 * 16 * 17 * 18 * 19, f15 * 16 * 17 * 18 * 19 * 20 * 21
	x2 := x * x
	x4 := x2 * x2
	minus := 1/f3 + x4*(1/f7+x4*(1/f11+x4*(1/f15+x4*(1/f19))))
	plus := 1/f5 + x4*(1/f9+x4*(1/f13+x4*(1/f17+x4*(1/f21))))
	return x + x*x2*(x2*plus-minus)
}

func power[T dense.Float](dst, src dense.Matrix[T], degree int, center T) {
	for i := range src.Rows {
		out := dst.Row(i)
		for j, x := range src.Row(i) {
			// The power so far is shared + own, and the next factor is base + x.
			base, shared, own := center, T(1), T(0)
			for bits := degree; bits > 0; bits /= 2 {
				if bits%2 == 1 {
					own, shared = own*(x+base)+x*shared, shared*base
				}
				x, base = x*(x+2*base), base*base
			}
			out[j] = own
		}
	}
}

func offset[T dense.Float](dst, src dense.Matrix[T], shift, scale T, rowOffset, colOffset []T) {
	for i := range src.Rows {
		out := dst.Row(i)
		for j, x := range src.Row(i) {
			out[j] = (x-shift)*scale - (rowOffset[i] + colOffset[j])
		}
	}
}

func copyEntries[T dense.Float](dst, src dense.Matrix[T]) {
	for i := range src.Rows {
		copy(dst.Row(i), src.Row(i))
	}
}
