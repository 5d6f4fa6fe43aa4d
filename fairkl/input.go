package fairkl

import (
	"math"
	"unsafe"

	"github.com/fairkl/fairkl-go/internal/dense"
)

// input is an argument, with the name that errors call it by.
type input[F Float] struct {
	name string
	Matrix[F]
}

// check makes sure that every entry of in is within its Data.
func (in input[F]) check() error {
	switch m := in.Matrix; {
	case m.Rows < 0 || m.Cols < 0:
		return fail(ErrShape, "%s is %d × %d", in.name, m.Rows, m.Cols)
	case m.Rows == 0:
		return fail(ErrEmpty, "%s has no rows", in.name)
	case m.Cols == 0:
		return fail(ErrEmpty, "%s has no columns", in.name)
	case m.Stride < m.Cols && m.Stride != surplusStride:
		return fail(ErrShape, "%s has %d columns but a stride of %d", in.name, m.Cols, m.Stride)
	case m.Stride == surplusStride || len(m.Data) < m.Cols || (len(m.Data)-m.Cols)/m.Stride < m.Rows-1:
		return fail(ErrShape, "%s is %d × %d but has %d values", in.name, m.Rows, m.Cols, len(m.Data))
	}
	return nil
}

func (in input[F]) finite() error { return in.finiteRows(func(i int) int { return i }) }

// finiteRows is finite for rows that the caller knows by other numbers.
func (in input[F]) finiteRows(number func(i int) int) error {
	for i := range in.Rows {
		for j, x := range in.Row(i) {
			if !(math.Abs(float64(x)) <= math.MaxFloat64) {
				return fail(ErrNotFinite, "%s has %v at row %d, column %d", in.name, x, number(i), j)
			}
		}
	}
	return nil
}

func (in input[F]) square() error {
	if in.Rows != in.Cols {
		return fail(ErrShape, "%s is %d × %d, but must be square", in.name, in.Rows, in.Cols)
	}
	return nil
}

func (in input[F]) atLeast(rows int, what string) error {
	if in.Rows < rows {
		return fail(ErrTooFewRows, "%s has %d, but %s needs at least %d", in.name, in.Rows, what, rows)
	}
	return nil
}

func sameRows[F Float](x, y input[F]) error {
	if x.Rows != y.Rows {
		return fail(ErrShape, "%s has %d rows but %s has %d", x.name, x.Rows, y.name, y.Rows)
	}
	return nil
}

func sameCols[F Float](x, y input[F]) error {
	if x.Cols != y.Cols {
		return fail(ErrShape, "%s has %d columns but %s has %d", x.name, x.Cols, y.name, y.Cols)
	}
	return nil
}

// overlap reports whether a and b may share an entry. Views that lie side by
// side in one array do not.
func overlap[F Float](a, b Matrix[F]) bool {
	start := func(m Matrix[F]) uintptr { return uintptr(unsafe.Pointer(&m.Data[0])) / uintptr(dense.SizeOf[F]()) }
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
