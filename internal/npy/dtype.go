package npy

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strings"
	"unsafe"

	"github.com/fairkl/fairkl-go/internal/dense"
)

// A dtype is the type of an array's elements.
type dtype struct {
	kind      byte // NumPy's letter: f, i, u or b
	width     int  // in bytes
	bigEndian bool
}

var hostBigEndian = binary.NativeEndian.Uint16([]byte{0, 1}) == 1

// dtypeOf returns T as it lies in this machine's memory.
func dtypeOf[T dense.Float]() dtype { return dtype{'f', dense.SizeOf[T](), hostBigEndian} }

func floatName[T dense.Float]() string { return dense.Pick[T]("f4", "f8") }

func bytesOf[T dense.Float](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*dense.SizeOf[T]())
}

var unreadableKinds = map[string]string{
	"c": "complex numbers", "O": "Python objects", "U": "text", "S": "text", "M": "dates", "m": "durations",
	"[": "structured records", "V": "raw bytes, as bfloat16 is saved",
}

// parseDtype parses a description such as "<f4".
func parseDtype(descr string) (dtype, error) {
	code := strings.TrimLeft(descr, "<>|=")
	switch code {
	case "f2", "f4", "f8", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "b1":
		return dtype{code[0], int(code[1] - '0'), descr[0] == '>' || descr[0] != '<' && hostBigEndian}, nil
	}
	what, ok := unreadableKinds[code[:min(1, len(code))]]
	if !ok {
		what = fmt.Sprintf("the type %.20q", descr)
	}
	return dtype{}, fmt.Errorf("the array holds %s; save it as float16, float32, float64, integers or booleans", what)
}

// decode fills dst from the elements in raw, which it may overwrite.
func decode[T dense.Float](dst []T, raw []byte, d dtype) error {
	if d.bigEndian {
		for element := range slices.Chunk(raw, d.width) {
			slices.Reverse(element)
		}
	}
	le := binary.LittleEndian
	switch {
	case d.kind == 'b':
		for i := range dst {
			dst[i] = T(min(raw[i], 1))
		}
	case d.kind != 'f':
		return decodeIntegers(dst, raw, d)
	case d.width == 2:
		for i := range dst {
			dst[i] = T(fromHalf(le.Uint16(raw[2*i:])))
		}
	case d.width == 4:
		for i := range dst {
			dst[i] = T(math.Float32frombits(le.Uint32(raw[4*i:])))
		}
	default:
		for i := range dst {
			dst[i] = T(math.Float64frombits(le.Uint64(raw[8*i:])))
		}
	}
	return nil
}

func decodeIntegers[T dense.Float](dst []T, raw []byte, d dtype) error {
	precision := dense.Pick[T](24, 53)
	for i := range dst {
		var u uint64 // the element at the top, where its sign bit is int64's
		for _, b := range raw[i*d.width:][:d.width] {
			u = u>>8 | uint64(b)<<56
		}
		sign, unused := T(1), 64-8*d.width
		if d.kind == 'i' && int64(u) < 0 {
			sign, u = -1, -u
		}
		u >>= unused
		if bits.Len64(u)-bits.TrailingZeros64(u) > precision {
			return fmt.Errorf("the array holds an integer of magnitude %d, which %T cannot hold exactly", u, sign)
		}
		dst[i] = sign * T(u)
	}
	return nil
}

// fromHalf widens an IEEE 754 binary16 number.
func fromHalf(h uint16) float32 {
	sign, rest := uint32(h&0x8000)<<16, uint32(h&0x7fff)
	switch rest >> 10 {
	case 0: // zero or subnormal
		return math.Float32frombits(sign | math.Float32bits(float32(rest)*0x1p-24))
	case 31: // Inf or NaN
		return math.Float32frombits(sign | 0xff<<23 | rest<<13)
	}
	return math.Float32frombits(sign | (rest<<13 + (127-15)<<23))
}
