package simd

import "github.com/fairkl/fairkl-go/internal/dense"

func hadamard[T dense.Float](dst, src, signs dense.Matrix[T]) {
	for i := range dst.Rows {
		x, in := dst.Row(i), src.Row(i)
		for j, sign := range signs.Row(i) {
			x[j] = in[j] * sign
		}
		distance := 1
		for ; 4*distance <= len(x); distance *= 4 {
			for start := 0; start < len(x); start += 4 * distance {
				for j := start; j < start+distance; j++ {
					a, b, c, d := &x[j], &x[j+distance], &x[j+2*distance], &x[j+3*distance]
					sum, difference, nextSum, nextDifference := *a+*b, *a-*b, *c+*d, *c-*d
					*a, *b, *c, *d = sum+nextSum, difference+nextDifference, sum-nextSum, difference-nextDifference
				}
			}
		}
		for j, high := range x[distance:] { // the odd stage, if one is left
			x[j], x[j+distance] = x[j]+high, x[j]-high
		}
	}
}
