package check

import (
	"math"

	"github.com/fairkl/fairkl-go/internal/dense"
)

// Input is an argument, with the name that errors call it by.
type Input[F dense.Float] struct {
	Name string
	dense.Matrix[F]
}

// layout is that of dense.Matrix and of the public Matrix.
type layout[F dense.Float] interface {
	~struct {
		Rows, Cols int
		Data       []F
		Stride     int
	}
}

// Named returns m as an input.
func Named[F dense.Float, M layout[F]](name string, m M) Input[F] {
	return Input[F]{name, dense.Matrix[F](m)}
}

// SurplusStride marks a matrix from too long a slice, which would pass for a view.
const SurplusStride = -1

// Valid checks that every entry of in is within its Data.
func (in Input[F]) Valid() error {
	switch m := in.Matrix; {
	case m.Rows < 0 || m.Cols < 0:
		return Fail(ErrShape, "%s is %d × %d", in.Name, m.Rows, m.Cols)
	case m.Rows == 0:
		return Fail(ErrEmpty, "%s has no rows", in.Name)
	case m.Cols == 0:
		return Fail(ErrEmpty, "%s has no columns", in.Name)
	case m.Stride < m.Cols && m.Stride != SurplusStride:
		return Fail(ErrShape, "%s has %d columns but a stride of %d", in.Name, m.Cols, m.Stride)
	case m.Stride == SurplusStride || len(m.Data) < m.Cols || (len(m.Data)-m.Cols)/m.Stride < m.Rows-1:
		return Fail(ErrShape, "%s is %d × %d but has %d values", in.Name, m.Rows, m.Cols, len(m.Data))
	}
	return nil
}

// Finite names the first entry that is NaN or infinite, if any is.
func (in Input[F]) Finite() error { return in.FiniteFrom(0) }

// FiniteFrom is Finite for rows that the caller counts from first.
func (in Input[F]) FiniteFrom(first int) error {
	for i := range in.Rows {
		for j, x := range in.Row(i) {
			if !(math.Abs(float64(x)) <= math.MaxFloat64) {
				return Fail(ErrNotFinite, "%s has %v at row %d, column %d", in.Name, x, first+i, j)
			}
		}
	}
	return nil
}

// Square checks that in has as many rows as columns.
func (in Input[F]) Square() error {
	if in.Rows != in.Cols {
		return Fail(ErrShape, "%s is %d × %d, but must be square", in.Name, in.Rows, in.Cols)
	}
	return nil
}

// AtLeast checks that in has the rows that what needs.
func (in Input[F]) AtLeast(rows int, what string) error {
	if in.Rows < rows {
		return Fail(ErrTooFewRows, "%s has %d, but %s needs at least %d", in.Name, in.Rows, what, rows)
	}
	return nil
}

// SameRows checks that x and y are equally high.
func SameRows[F dense.Float](x, y Input[F]) error {
	if x.Rows != y.Rows {
		return Fail(ErrShape, "%s has %d rows but %s has %d", x.Name, x.Rows, y.Name, y.Rows)
	}
	return nil
}

// SameCols checks that x and y are equally wide.
func SameCols[F dense.Float](x, y Input[F]) error {
	if x.Cols != y.Cols {
		return Fail(ErrShape, "%s has %d columns but %s has %d", x.Name, x.Cols, y.Name, y.Cols)
	}
	return nil
}
