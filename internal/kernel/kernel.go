// Package kernel turns a kernel and two samples into a matrix that the engine
// can compute tile by tile. A kernel chooses how rows are paired and how the
// products are mapped.
package kernel

import (
	"math"
	"slices"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// Kind is a family of kernels.
type Kind uint8

// The kinds. Distance is not a kernel, but is computed like one.
const (
	Gaussian Kind = iota + 1
	Polynomial
	Distance
)

// Spec is a kernel with valid parameters.
type Spec struct {
	Kind Kind

	Sigma float64
	// Lift multiplies a Gaussian by 2^Lift, to bring faint entries into range.
	// None off the diagonal may then pass 1, and the diagonal is meaningless.
	Lift float64

	Degree       int
	Coef0, Scale float64

	// Chunk, if not 0, shortens the sums in T below engine.Chunk terms.
	Chunk int
}

// IsLinear reports whether s is a multiple of x·y, but for a constant.
func (s Spec) IsLinear() bool { return s.Kind == Polynomial && s.Degree == 1 }

// IsPositive reports whether every Gram matrix of s is positive semi-definite.
func (s Spec) IsPositive() bool { return s.Coef0 >= 0 }

func (s Spec) chunk() int {
	if s.Chunk == 0 {
		return engine.Chunk
	}
	return s.Chunk
}

// Matrix is the values of a kernel between two samples, less a constant.
type Matrix[T dense.Float] struct {
	engine.Product[T]
	spec      Spec
	symmetric bool
	narrow    bool // a Gaussian for DistanceExp
	// bounded says that no entry can overflow.
	bounded      bool
	shift, floor T
}

// Prepare packs x and y for spec. It returns engine.ErrNotFinite if they are not.
func Prepare[T dense.Float](c engine.Call, spec Spec, x, y dense.Matrix[T]) (m Matrix[T], err error) {
	m = Matrix[T]{spec: spec, symmetric: x.Same(y), floor: simd.MinExponent[T]()}
	switch spec.Kind {
	case Gaussian:
		err = m.prepareGaussian(c, x, y)
	case Polynomial:
		err = m.preparePolynomial(c, x, y)
	case Distance:
		err = m.prepareDistance(c, x, y)
	}
	return m, err
}

// Pair fills tile with the products for at.
func (m *Matrix[T]) Pair(tile dense.Matrix[T], at engine.Rect, a *engine.Arena) {
	m.Fill(tile, at, a)
	if m.symmetric && m.spec.Kind == Gaussian {
		for i := max(at.I, at.J); i < min(at.I+at.Rows, at.J+at.Cols); i++ {
			tile.Row(i - at.I)[i-at.J] = 0
		}
	}
}

// Map turns products into entries.
func (m *Matrix[T]) Map(dst, src dense.Matrix[T]) {
	switch routines := simd.For[T](); {
	case m.spec.Kind == Gaussian:
		routines.Exp(dst, src, m.floor, m.shift)
	case m.spec.Kind == Distance, m.spec.Degree == 1 && m.shift == 0:
		engine.Copy(dst, src)
	default:
		routines.Power(dst, src, m.spec.Degree, m.shift)
	}
}

// Entries fills tile with the entries for at.
func (m *Matrix[T]) Entries(tile dense.Matrix[T], at engine.Rect, a *engine.Arena) {
	if m.narrow {
		tile.Cols = tile.Stride // whole vectors are faster
		m.fuse(tile, at)
		return
	}
	m.Pair(tile, at, a)
	flat := engine.Flat(tile)
	m.Map(flat, flat)
}

// Store writes the entries for at to dst, with tile as its scratch.
func (m *Matrix[T]) Store(dst, tile dense.Matrix[T], at engine.Rect, a *engine.Arena) {
	if m.narrow {
		m.fuse(dst, at)
		return
	}
	m.Pair(tile, at, a)
	m.Map(dst, tile)
}

func (m *Matrix[T]) fuse(dst dense.Matrix[T], at engine.Rect) {
	rows, cols := m.Operands(at)
	simd.For[T]().DistanceExp(dst, rows, cols, m.B.Depth, m.Scale, m.floor, m.shift)
}

// Sum adds the entries for at to total[0], with tile as its scratch.
func (m *Matrix[T]) Sum(total []float64, tile dense.Matrix[T], at engine.Rect, a *engine.Arena) {
	// Fusing pays only where the rows are long and have no ragged ends.
	if m.spec.Kind == Gaussian && !m.narrow && at.Cols%(2*engine.Unit) == 0 {
		m.Pair(tile, at, a)
		simd.For[T]().ExpSum(total, tile, m.floor, m.shift)
		return
	}
	m.Entries(tile, at, a)
	simd.For[T]().Sum(total, tile)
}

// Within returns the matrices of each sample with itself, without packing again.
func (m *Matrix[T]) Within() (xx, yy Matrix[T]) {
	xx, yy = *m, *m
	xx.symmetric, yy.symmetric = true, true
	xx.B, xx.ColBias = m.A, m.RowBias
	yy.A, yy.RowBias = m.B, m.ColBias
	return xx, yy
}

// Subtract takes a constant from every entry, and returns it as rounded to T.
// Statistics do not change with it, and if it is a typical entry their sums do
// not cancel. It also keeps products of entries clear of the subnormal numbers,
// which are slow, by ignoring what lies below 2^Negligible.
func (m *Matrix[T]) Subtract(constant float64) float64 {
	m.shift, m.floor = T(constant), T(Negligible[T]())
	return float64(m.shift)
}

// Negligible returns the exponent below which a statistic ignores a Gaussian's entries.
func Negligible[T dense.Float]() int { return dense.Pick[T](-50, -450) }

// Typical returns the median of the kernel over a few pairs of different rows.
func Typical[T dense.Float](spec Spec, x, y dense.Matrix[T]) float64 {
	var products [7]float64
	for k := range products {
		i, j := engine.Scatter(k, x.Rows), engine.Scatter(3*k+len(products), y.Rows)
		if i == j {
			j = (j + 1) % y.Rows
		}
		if spec.Kind == Gaussian {
			products[k] = gaussianExponent(spec, x.Row(i), y.Row(j))
		} else {
			products[k] = polynomialBase(spec, x.Row(i), y.Row(j))
		}
	}
	slices.Sort(products[:])
	if spec.Kind == Gaussian {
		return math.Exp2(products[len(products)/2])
	}
	return math.Pow(products[len(products)/2], float64(spec.Degree))
}
