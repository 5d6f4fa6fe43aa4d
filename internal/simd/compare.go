package simd

import "github.com/fairkl/fairkl-go/internal/dense"

func compareEntries[T dense.Float](below, above []T, src dense.Matrix[T], limit T) {
	sign := 8*dense.SizeOf[T]() - 1
	for j := range src.Cols {
		var low, high uint64
		for i := src.Rows - 1; i >= 0; i-- {
			x := src.Data[i*src.Stride+j]
			low, high = low<<1|dense.Bits(x-limit)>>sign, high<<1|dense.Bits(limit-x)>>sign
		}
		below[j], above[j] = dense.FromBits[T](low), dense.FromBits[T](high)
	}
}
