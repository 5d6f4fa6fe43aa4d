// Package kernel turns a kernel and two samples into a matrix that the engine
// can compute tile by tile. A kernel chooses how rows are paired and how the
// products are mapped.
//
// Gaussians and polynomials are written into [Matrix], so that a small call
// allocates nothing. Every other kernel is a file that fills in a form.
package kernel

import (
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// Kind is a family of kernels.
type Kind uint8

// The kinds. Distance is not a kernel, but is computed like one.
// General is every kernel that has a form.
const (
	Gaussian Kind = iota + 1
	Polynomial
	Distance
	General
)

// Spec is a kernel with valid parameters.
type Spec struct {
	Kind Kind

	Sigma float64
	// Lift multiplies a Gaussian by 2^Lift, to bring faint entries into range.
	// None off the diagonal may then pass 1, and the diagonal is meaningless.
	Lift float64

	Degree int
	Coef0  float64
	// Scale multiplies a polynomial's dot product and, unless it is 0, a Distance's rows.
	Scale float64

	form *form
	// outerGain is that of the combination which this kernel is a part of, or 0.
	outerGain float64
}

// IsLinear reports whether s is a multiple of x·y, but for a constant.
func (s Spec) IsLinear() bool { return s.Kind == Polynomial && s.Degree == 1 }

// IsConstant reports whether s has one value for all rows.
func (s Spec) IsConstant() bool { return s.Kind == Polynomial && s.Degree == 0 }

// IsPositive reports whether every Gram matrix of s is known to be positive semi-definite.
func (s Spec) IsPositive() bool {
	if s.Kind == General {
		return s.form.positive
	}
	return s.Coef0 >= 0 && s.Kind != Distance
}

// Gain returns about how many times a Gaussian's rounding errors those of s are.
func (s Spec) Gain() float64 {
	if s.Kind == General {
		return s.form.gain
	}
	return max(float64(s.Degree), gainOfFactor(s.Scale))
}

// gainOfFactor rules out float32 for a factor that may bring values from beyond its range, or take them there.
func gainOfFactor(factor float64) float64 {
	if factor > 0x1p40 || factor < 0x1p-40 && factor > 0 {
		return highestSingleGain + 1
	}
	return 1
}

// Above this gain, float32 is not enough.
const highestSingleGain = 16

// NeedsDouble reports whether s must be computed in float64 to keep T's contract.
func NeedsDouble[T dense.Float](s Spec) bool {
	return dense.SizeOf[T]() == 4 && s.Gain() > highestSingleGain
}

// Depth returns the number of columns whose dot product costs as much as an
// entry of s on rows of cols columns.
func (s Spec) Depth(cols int) int {
	if s.Kind == General {
		return s.form.pairings*cols + s.form.cost
	}
	return cols
}

// Matrix is the values of a kernel between two samples, less a constant.
type Matrix[T dense.Float] struct {
	engine.Product[T]
	spec      Spec
	symmetric bool
	narrow    bool // a Gaussian for DistanceExp
	// bounded says that no entry can overflow.
	bounded bool
	// shift is taken from a Gaussian's entries, and from a polynomial's base.
	shift, floor T

	// general, if not nil, does all the work in place of the fields above.
	general tiles[T]
	fault   *fault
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
	case General:
		err = m.prepareGeneral(c, x, y, new(fault))
	}
	return m, err
}

// Pair fills tile with the products for at. It is not for a General kernel.
func (m *Matrix[T]) Pair(tile dense.Matrix[T], at engine.Rect, a *engine.Arena) {
	m.Fill(tile, at, a)
	if m.symmetric && m.spec.Kind == Gaussian {
		for i, last := at.Diagonal(); i < last; i++ {
			tile.Row(i - at.I)[i-at.J] = 0
		}
	}
}

// unmapped reports whether the products are the entries.
func (m *Matrix[T]) unmapped() bool { return m.spec.Kind == Distance || m.spec.IsLinear() }

// mapProducts turns products into entries.
func (m *Matrix[T]) mapProducts(dst, src dense.Matrix[T]) {
	switch routines := simd.For[T](); {
	case m.spec.Kind == Gaussian:
		routines.Exp(dst, src, m.floor, m.shift)
	case m.unmapped():
		engine.Copy(dst, src)
	default:
		routines.Power(dst, src, m.spec.Degree, m.shift)
	}
}

// Entries fills tile with the entries for at.
func (m *Matrix[T]) Entries(tile dense.Matrix[T], at engine.Rect, a *engine.Arena) {
	if m.general != nil {
		m.general.Store(tile, tile, at, a)
		return
	}
	if m.narrow {
		tile.Cols = tile.Stride // whole vectors are faster
		m.fuse(tile, at)
		return
	}
	m.Pair(tile, at, a)
	flat := engine.Flat(tile)
	m.mapProducts(flat, flat)
}

// Store writes the entries for at to dst, with tile as its scratch.
func (m *Matrix[T]) Store(dst, tile dense.Matrix[T], at engine.Rect, a *engine.Arena) {
	if m.general != nil {
		m.general.Store(dst, tile, at, a)
		return
	}
	if m.narrow {
		m.fuse(dst, at)
		return
	}
	tile = engine.PairedIn(dst, tile)
	m.Pair(tile, at, a)
	m.mapProducts(dst, tile)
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
	xx.Product, yy.Product = productsWithin(m.Product)
	if m.general != nil {
		xx.general, yy.general = m.general.within()
	}
	return xx, yy
}

func productsWithin[T dense.Float](p engine.Product[T]) (xx, yy engine.Product[T]) {
	xx, yy = p, p
	xx.B, xx.ColBias = p.A, p.RowBias
	yy.A, yy.RowBias = p.B, p.ColBias
	return xx, yy
}
