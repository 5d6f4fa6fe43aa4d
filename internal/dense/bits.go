package dense

import "unsafe"

// Bits returns the bits of x. Numbers that are not negative sort as their bits do.
func Bits[T Float](x T) uint64 {
	if unsafe.Sizeof(x) == 4 {
		return uint64(*(*uint32)(unsafe.Pointer(&x)))
	}
	return *(*uint64)(unsafe.Pointer(&x))
}

// FromBits undoes Bits.
func FromBits[T Float](bits uint64) T {
	if low := uint32(bits); SizeOf[T]() == 4 {
		return *(*T)(unsafe.Pointer(&low))
	}
	return *(*T)(unsafe.Pointer(&bits))
}
