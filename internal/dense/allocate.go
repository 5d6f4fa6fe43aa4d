package dense

import (
	"strings"
	"unsafe"
)

// CacheLine is the alignment of what Allocate returns, in bytes.
const CacheLine = 64

// Allocate returns n elements whose values are arbitrary.
func Allocate[T Float](n int) []T {
	size := n * SizeOf[T]()
	if size < 4096 {
		return make([]T, n)
	}
	// A Builder is the one way to get collectable memory that the runtime has not
	// cleared. Clearing a large result takes one thread as long as computing it.
	var builder strings.Builder
	builder.Grow(size + CacheLine)
	builder.WriteByte(0)
	start := unsafe.Pointer(unsafe.StringData(builder.String()))
	start = unsafe.Add(start, -uintptr(start)%CacheLine)
	adviseHugePages(unsafe.Slice((*byte)(start), size))
	return unsafe.Slice((*T)(start), n)
}

// New returns a contiguous matrix whose entries are arbitrary.
func New[T Float](rows, cols int) Matrix[T] { return Of(rows, cols, Allocate[T](rows*cols)) }

// Convert copies src to dst, rounding if it must.
func Convert[D, S Float](dst Matrix[D], src Matrix[S]) Matrix[D] {
	for i := range src.Rows {
		out := dst.Row(i)
		for j, x := range src.Row(i) {
			out[j] = D(x)
		}
	}
	return dst
}

// Widen returns a float64 copy of m.
func Widen[T Float](m Matrix[T]) Matrix[float64] { return Convert(New[float64](m.Rows, m.Cols), m) }
