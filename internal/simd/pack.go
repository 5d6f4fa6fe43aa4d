package simd

import "github.com/fairkl/fairkl-go/internal/dense"

func packRows[T dense.Float](dst []T, src dense.Matrix[T], shift []T, scale T, norms []T) {
	for i := range src.Rows {
		panel := dst[i/lanes*lanes*src.Cols:]
		var norm T
		for k, x := range src.Row(i) {
			x = (x - shift[k]) * scale
			panel[k*lanes+i%lanes] = x
			norm += x * x
		}
		norms[i] += norm
	}
}

func packColumns[T dense.Float](dst []T, src dense.Matrix[T], shift []T, scale T, sums []T) {
	clear(dst[src.Cols/lanes*lanes*src.Rows : (src.Cols+lanes-1)/lanes*lanes*src.Rows])
	for k := range src.Rows {
		for j, x := range src.Row(k) {
			x = (x - shift[j]) * scale
			dst[(j/lanes*src.Rows+k)*lanes+j%lanes] = x
			sums[j] += x
		}
	}
}

func transpose[T dense.Float](dst, src dense.Matrix[T]) {
	for j := range src.Cols {
		out := dst.Data[j*dst.Stride:][:src.Rows]
		for i := range out {
			out[i] = src.Data[i*src.Stride+j]
		}
	}
}
