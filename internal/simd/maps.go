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
			out[j] = amplitude * T(math.Sin(2*math.Pi*(0.25-math.Abs(turns-math.RoundToEven(turns)))))
		}
	}
	return poison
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
