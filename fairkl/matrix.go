package fairkl

import (
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/mat"

	"github.com/fairkl/fairkl-go/internal/check"
	"github.com/fairkl/fairkl-go/internal/dense"
)

// Float is an element type that fairkl computes in.
type Float interface{ float32 | float64 }

// Matrix is a view of row-major data: entry (i, j) is Data[i*Stride+j].
// It is a [mat.Matrix].
type Matrix[F Float] struct {
	Rows, Cols int
	Data       []F
	Stride     int
}

// FromSlice views data as a rows × cols matrix. If data has another length,
// the function that is given the matrix returns [ErrShape].
func FromSlice[F Float](rows, cols int, data []F) Matrix[F] {
	m := Matrix[F]{Rows: rows, Cols: cols, Data: data, Stride: cols}
	if cols > 0 && len(data) > rows*cols {
		m.Stride = check.SurplusStride
	}
	return m
}

// Column views values as a matrix with one sample in each row.
func Column[F Float](values []F) Matrix[F] { return FromSlice(len(values), 1, values) }

// FromDense views d without copying it.
func FromDense(d *mat.Dense) Matrix[float64] {
	if d == nil {
		return Matrix[float64]{}
	}
	return Matrix[float64](d.RawMatrix())
}

// ToDense views m without copying it.
func ToDense(m Matrix[float64]) *mat.Dense {
	var d mat.Dense
	d.SetRawMatrix(blas64.General(m))
	return &d
}

// ToSymDense views a symmetric matrix, such as a result of [Gram], without
// copying it. gonum's factorisations need that type.
func ToSymDense(m Matrix[float64]) *mat.SymDense {
	var s mat.SymDense
	s.SetRawSymmetric(blas64.Symmetric{Uplo: blas.Upper, N: min(m.Rows, m.Cols), Data: m.Data, Stride: m.Stride})
	return &s
}

// FromGeneral32 views g without copying it.
func FromGeneral32(g blas32.General) Matrix[float32] {
	return Matrix[float32]{Rows: g.Rows, Cols: g.Cols, Data: g.Data, Stride: g.Stride}
}

// ToGeneral32 views m without copying it.
func ToGeneral32(m Matrix[float32]) blas32.General {
	return blas32.General{Rows: m.Rows, Cols: m.Cols, Data: m.Data, Stride: m.Stride}
}

// Dims returns the number of rows and columns.
func (m Matrix[F]) Dims() (rows, cols int) { return m.Rows, m.Cols }

// Row returns row i without copying it. Like indexing, it panics out of range.
func (m Matrix[F]) Row(i int) []F {
	if uint(i) >= uint(m.Rows) {
		panic(mat.ErrRowAccess)
	}
	return m.Data[i*m.Stride:][:m.Cols:m.Cols]
}

// At returns entry (i, j). Like indexing, it panics out of range.
func (m Matrix[F]) At(i, j int) float64 { return float64(m.Row(i)[j]) }

// T returns the transpose as a [mat.Matrix].
func (m Matrix[F]) T() mat.Matrix { return mat.Transpose{Matrix: m} }

func (m Matrix[F]) view() dense.Matrix[F] { return dense.Matrix[F](m) }
