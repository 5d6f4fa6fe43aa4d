package npy

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"
	"strings"
	"sync"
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

// decode fills dst from the elements in raw, which is aligned for them and may be overwritten.
func decode[T dense.Float](dst []T, raw []byte, d dtype) error {
	if d.bigEndian != hostBigEndian {
		swapBytes(raw, d.width)
	}
	switch fmt.Sprintf("%c%d", d.kind, d.width) {
	case "b1":
		for i, b := range raw {
			dst[i] = T(min(b, 1))
		}
	case "f2":
		wide := halves()
		for i, h := range elements[uint16](raw) {
			dst[i] = T(wide[h])
		}
	case "f4":
		convert[float32](dst, raw)
	case "f8":
		convert[float64](dst, raw)
	case "i1":
		convert[int8](dst, raw)
	case "u1":
		convert[uint8](dst, raw)
	case "i2":
		convert[int16](dst, raw)
	case "u2":
		convert[uint16](dst, raw)
	case "i4":
		return convertExactly[int32](dst, raw)
	case "u4":
		return convertExactly[uint32](dst, raw)
	case "i8":
		return convertExactly[int64](dst, raw)
	case "u8":
		return convertExactly[uint64](dst, raw)
	}
	return nil
}

func elements[E any](raw []byte) []E {
	return unsafe.Slice((*E)(unsafe.Pointer(unsafe.SliceData(raw))), len(raw)/int(unsafe.Sizeof(*new(E))))
}

func swapBytes(raw []byte, width int) {
	switch width {
	case 2:
		for i, words := 0, elements[uint16](raw); i < len(words); i++ {
			words[i] = bits.ReverseBytes16(words[i])
		}
	case 4:
		for i, words := 0, elements[uint32](raw); i < len(words); i++ {
			words[i] = bits.ReverseBytes32(words[i])
		}
	case 8:
		for i, words := 0, elements[uint64](raw); i < len(words); i++ {
			words[i] = bits.ReverseBytes64(words[i])
		}
	}
}

func convert[E dense.Float | int8 | uint8 | int16 | uint16, T dense.Float](dst []T, raw []byte) {
	for i, element := range elements[E](raw) {
		dst[i] = T(element)
	}
}

// convertExactly is convert for integers that may have more digits than T.
func convertExactly[E int32 | uint32 | int64 | uint64, T dense.Float](dst []T, raw []byte) error {
	precision := dense.Pick[T](24, 53)
	for i, element := range elements[E](raw) {
		dst[i] = T(element)
		magnitude := uint64(element)
		if element < 0 {
			magnitude = -magnitude
		}
		if magnitude>>precision > 0 && bits.Len64(magnitude)-bits.TrailingZeros64(magnitude) > precision {
			return fmt.Errorf("the array holds an integer of magnitude %d, which %T cannot hold exactly", magnitude, dst[i])
		}
	}
	return nil
}

var halves = sync.OnceValue(func() *[1 << 16]float32 {
	var all [1 << 16]float32
	for h := range all {
		all[h] = fromHalf(uint16(h))
	}
	return &all
})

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
