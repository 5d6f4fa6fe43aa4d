// Package dense holds the row-major matrix view that the private packages
// share, and allocates the memory behind it.
package dense

import "unsafe"

// Float is an element type that the library computes in.
type Float interface{ float32 | float64 }

// Matrix is a row-major view: entry (i, j) is Data[i*Stride+j]. Its fields
// match those of the public Matrix, so each converts to the other for free.
type Matrix[T Float] struct {
	Rows, Cols int
	Data       []T
	Stride     int
}

// Of views data as a contiguous rows × cols matrix.
func Of[T Float](rows, cols int, data []T) Matrix[T] {
	return Matrix[T]{Rows: rows, Cols: cols, Data: data[:rows*cols], Stride: cols}
}

// Row returns row i without copying it. Its receiver is a pointer because
// copying the view would take longer than many a short row.
func (m *Matrix[T]) Row(i int) []T { return m.Data[i*m.Stride:][:m.Cols] }

// View returns the rows × cols part of m whose first entry is (i, j).
func (m Matrix[T]) View(i, j, rows, cols int) Matrix[T] {
	return Matrix[T]{Rows: rows, Cols: cols, Data: m.Data[i*m.Stride+j:], Stride: m.Stride}
}

// Same reports whether m and other view the very same entries.
func (m Matrix[T]) Same(other Matrix[T]) bool {
	return m.Rows == other.Rows && m.Cols == other.Cols && m.Stride == other.Stride &&
		unsafe.SliceData(m.Data) == unsafe.SliceData(other.Data)
}

// SizeOf returns the size of T in bytes.
func SizeOf[T Float]() int { return int(unsafe.Sizeof(T(0))) }

// Pick returns the argument that belongs to T's precision.
func Pick[T Float, V any](single, double V) V {
	if SizeOf[T]() == 4 {
		return single
	}
	return double
}
