package simd

import "github.com/fairkl/fairkl-go/internal/dense"

func matMul[T dense.Float](dst, a, b dense.Matrix[T]) {
	for i := range a.Rows {
		out, factors, j := dst.Row(i), a.Row(i), 0
		for ; j+lanes <= b.Cols; j += lanes {
			s0, s1, s2, s3 := dotColumns(factors, b.Data, j, b.Stride)
			finish((*[lanes]T)(out[j:]), 1, s0, s1, s2, s3)
		}
		for ; j < b.Cols; j++ {
			var sum T
			for k, x := range factors {
				sum += x * b.Data[k*b.Stride+j]
			}
			out[j] += sum
		}
	}
}

// dotColumns returns the products of factors with lanes columns of data, from entry at down.
// Inlined, its loop would spill registers.
//
//go:noinline
func dotColumns[T dense.Float](factors, data []T, at, stride int) (s0, s1, s2, s3 T) {
	for _, x := range factors {
		y := data[at : at+lanes : at+lanes]
		s0, s1, s2, s3 = s0+x*y[0], s1+x*y[1], s2+x*y[2], s3+x*y[3]
		at += stride
	}
	return s0, s1, s2, s3
}

func matVecMat[T dense.Float](rows []float64, cols, x []T, a dense.Matrix[T], y []T) {
	matVec(rows, a, y)
	vecMat(cols, x, a)
}

func rowDots[T dense.Float](dst []T, a, b dense.Matrix[T]) {
	for i := range a.Rows {
		var sum [1]float64
		matVec(sum[:], a.View(i, 0, 1, a.Cols), b.Row(i))
		dst[i] = T(sum[0])
	}
}

func mixRows[T dense.Float](dst dense.Matrix[T], ofDst []T, src dense.Matrix[T], ofSrc []T) {
	for i := range src.Rows {
		out, kept, added := dst.Row(i), ofDst[i], ofSrc[i]
		for j, x := range src.Row(i) {
			out[j] = kept*out[j] + added*x
		}
	}
}

func asymmetry[T dense.Float](a, mirror dense.Matrix[T]) (widest T) {
	var poison T
	for i := range a.Rows {
		for j, x := range a.Row(i) {
			gap := magnitude(x - mirror.Data[j*mirror.Stride+i])
			if poison += gap; gap > widest {
				widest = gap
			}
		}
	}
	return widest + 0*poison
}
