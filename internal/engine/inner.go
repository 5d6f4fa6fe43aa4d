package engine

import (
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// AddInner adds abᵀ to dst, for rows that are long beside their number and so do
// not repay packing. Their length is whole vectors. If a and b are the same view,
// it may leave out entries below the diagonal.
func AddInner[T dense.Float](dst dense.Matrix[float64], a, b dense.Matrix[T]) {
	const strip, widest = 6, 192
	routines, symmetric := simd.For[T](), a.Same(b)
	for k, length := 0, Chunk*routines.Lanes; k < a.Cols; k += length {
		length := min(length, a.Cols-k)
		for left := 0; left < b.Rows; left += widest {
			for i, right := 0, min(left+widest, b.Rows); i < a.Rows; i += strip {
				j := left
				if symmetric {
					j = max(left, i)
				}
				if j < right {
					routines.Inner(dst.Data[i*dst.Stride+j:], dst.Stride, a.View(i, k, min(strip, a.Rows-i), length), b.View(j, k, right-j, length))
					preemptible()
				}
			}
		}
	}
}
