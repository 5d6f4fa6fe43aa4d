package simd

import "github.com/fairkl/fairkl-go/internal/dense"

func recurrence[T dense.Float](dst dense.Matrix[T], x, alpha, beta []T) {
	for k, ofLast := range alpha {
		earlier, last, next := dst.Row(k), dst.Row(k+1), dst.Row(k+2)
		for j := range next {
			next[j] = x[j]*ofLast*last[j] + beta[k]*earlier[j]
		}
	}
}

func subtractSquares[T dense.Float](dst []T, src dense.Matrix[T]) {
	for i := range src.Rows {
		for j, x := range src.Row(i) {
			dst[j] -= x * x
		}
	}
}

func spread[T dense.Float](x, origin, rest []T, scale T) T {
	var sums [4 * lanes]T
	for j, value := range x {
		difference := (value - origin[j] - rest[j]) * scale
		sums[j%len(sums)] += difference * difference
	}
	for j := len(sums) - 1; j > 0; j-- {
		sums[j/2] += sums[j]
	}
	return sums[0]
}

func inner[T dense.Float](dst []float64, stride int, a, b dense.Matrix[T]) {
	for i := range a.Rows {
		for j := range b.Rows {
			var s0, s1, s2, s3 T
			for x, y := a.Row(i), b.Row(j); len(x) >= lanes && len(y) >= lanes; x, y = x[lanes:], y[lanes:] {
				s0, s1, s2, s3 = s0+x[0]*y[0], s1+x[1]*y[1], s2+x[2]*y[2], s3+x[3]*y[3]
			}
			dst[i*stride+j] += float64((s0 + s1) + (s2 + s3))
		}
	}
}
