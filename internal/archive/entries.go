package archive

import (
	"math"
	"slices"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/npy"
)

// Any stands for a size that the file is free to choose, but for 0.
const Any = -1

// PutText stores a string, which must be valid UTF-8.
func (f *File) PutText(name, text string) { f.entries[name] = npy.EncodeText(text) }

// PutInteger stores an integer of at most 53 bits.
func (f *File) PutInteger(name string, n int64) { f.entries[name] = npy.EncodeInteger(n) }

// PutNumber stores a finite number.
func (f *File) PutNumber(name string, x float64) {
	f.entries[name] = npy.Encode(dense.Of(1, 1, []float64{x}))
}

// PutVector stores a copy of v.
func PutVector[T dense.Float](f *File, name string, v []T) {
	f.entries[name] = npy.Encode(dense.Of(1, len(v), v), len(v))
}

// PutMatrix stores a copy of m.
func PutMatrix[T dense.Float](f *File, name string, m dense.Matrix[T]) {
	f.entries[name] = npy.Encode(m, m.Rows, m.Cols)
}

// Has reports whether anything has this name.
func (f *File) Has(name string) bool { return f.entries[name] != nil }

// Kind returns what the file holds.
func (f *File) Kind() string { return f.Text("kind") }

// Text returns a string.
func (f *File) Text(name string) string {
	text, err := npy.DecodeText(f.entry(name))
	if err != nil {
		f.Failf("%q is damaged: %v", name, err)
	}
	return text
}

// Number returns a finite number.
func (f *File) Number(name string) float64 {
	if _, values := array[float64](f, name); len(values) == 1 {
		return values[0]
	}
	return 0
}

// Integer returns an integer.
func (f *File) Integer(name string) int64 {
	x := f.Number(name)
	if x != math.Trunc(x) || math.Abs(x) > 1<<53 {
		f.Failf("%q is %v, but must be an integer", name, x)
		return 0
	}
	return int64(x)
}

// Vector returns a vector of finite values with the given length, or Any.
func Vector[T dense.Float](f *File, name string, length int) []T {
	_, values := array[T](f, name, length)
	return values
}

// Matrix returns a contiguous matrix of finite values. Either size may be Any.
func Matrix[T dense.Float](f *File, name string, rows, cols int) dense.Matrix[T] {
	shape, values := array[T](f, name, rows, cols)
	if shape == nil {
		return dense.Matrix[T]{}
	}
	return dense.Of(shape[0], shape[1], values)
}

// array returns an array of the wanted shape, rounded to T if need be.
func array[T dense.Float](f *File, name string, want ...int) ([]int, []T) {
	shape, values, err := npy.Decode[T](f.entry(name))
	_, notFinite := engine.Largest(dense.Of(1, len(values), values))
	switch {
	case err != nil:
		f.Failf("%q is damaged: %v", name, err)
	case !slices.EqualFunc(shape, want, func(got, want int) bool { return got == want || want == Any && got > 0 }):
		f.Failf("%q has the shape %v, which does not fit the rest of the file", name, shape)
	case notFinite != nil:
		f.Failf("%q has a value that is not finite in %T", name, T(0))
	default:
		return shape, values
	}
	return nil, nil
}

func (f *File) entry(name string) []byte {
	if !f.Has(name) {
		f.Failf("it has no array %q", name)
	}
	return f.entries[name]
}
