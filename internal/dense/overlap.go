package dense

import "unsafe"

// Overlap reports whether a and b may share an entry. Views that lie side by
// side in one array do not.
func Overlap[F Float](a, b Matrix[F]) bool {
	start := func(m Matrix[F]) uintptr { return uintptr(unsafe.Pointer(&m.Data[0])) / uintptr(SizeOf[F]()) }
	if start(a) > start(b) {
		a, b = b, a
	}
	gap := start(b) - start(a)
	if gap >= uintptr((a.Rows-1)*a.Stride+a.Cols) {
		return false
	}
	column := int(gap) % a.Stride
	return a.Stride != b.Stride || column < a.Cols || column+b.Cols > a.Stride
}
