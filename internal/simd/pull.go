package simd

import "github.com/fairkl/fairkl-go/internal/dense"

func weigh[T dense.Float](w dense.Matrix[T], wScale T, k dense.Matrix[T], kScale T, rowOffset, colOffset []T, slope dense.Matrix[T], shift, least T) {
	for i := range w.Rows {
		out, other, slopes := w.Row(i), k.Row(i), slope.Row(i)
		for j, x := range out {
			out[j] = (wScale*x + kScale*other[j] - (rowOffset[i] + colOffset[j])) * max(slopes[j]+shift, least)
		}
	}
}

func blend[T dense.Float](aSums, bSums []T, w dense.Matrix[T], a, b []T) {
	right := panel(b, 0, w.Cols)
	for i, x := range panel(a, 0, w.Rows) {
		var s0, s1, s2, s3 T
		for j, weight := range w.Row(i) {
			y := &right[j]
			s0, s1, s2, s3 = s0+weight*y[0], s1+weight*y[1], s2+weight*y[2], s3+weight*y[3]
			if len(bSums) > 0 {
				finish((*[lanes]T)(bSums[j*lanes:]), weight, x[0], x[1], x[2], x[3])
			}
		}
		finish((*[lanes]T)(aSums[i*lanes:]), 1, s0, s1, s2, s3)
	}
}

func attract[T dense.Float](aSums, bSums []T, w dense.Matrix[T], a, b []T) {
	right := panel(b, 0, w.Cols)
	for i, x := range panel(a, 0, w.Rows) {
		var s0, s1, s2, s3 T
		for j, weight := range w.Row(i) {
			y := &right[j]
			d0, d1, d2, d3 := weight*(y[0]-x[0]), weight*(y[1]-x[1]), weight*(y[2]-x[2]), weight*(y[3]-x[3])
			s0, s1, s2, s3 = s0+d0, s1+d1, s2+d2, s3+d3
			if len(bSums) > 0 {
				finish((*[lanes]T)(bSums[j*lanes:]), -1, d0, d1, d2, d3)
			}
		}
		finish((*[lanes]T)(aSums[i*lanes:]), 1, s0, s1, s2, s3)
	}
}
