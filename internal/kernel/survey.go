package kernel

import (
	"math"
	"slices"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// Survey is what a few pairs of rows tell of a kernel matrix.
type Survey struct {
	// Typical is their median entry, and Range the least that all entries span.
	Typical, Range float64
	// Baseline is what the rounding error of an entry near Typical is relative to.
	Baseline float64
	// Peak, if not 0, is the height from which most entries have decayed. The
	// smaller one is beside that, the more the rounding of its exponent changes it.
	Peak float64

	product float64  // the median one
	parts   []Survey // of a combination
	steady  bool     // a normalised kernel's diagonal was nearly constant already
}

// NewSurvey evaluates spec on a few pairs of different rows.
func NewSurvey[T dense.Float](spec Spec, x, y dense.Matrix[T]) Survey {
	if spec.Kind == General {
		return surveyForm(spec.form, x, y)
	}
	if spec.IsConstant() {
		return Survey{Typical: 1}
	}
	product := dot[T]
	if spec.Kind == Gaussian {
		product = exponent[T]
	}
	var products [engine.SamplePairs]float64
	for k := range products {
		i, j := engine.SamplePair(k, x.Rows, y.Rows)
		products[k] = product(spec, x.Row(i), y.Row(j))
	}
	slices.Sort(products[:])
	s := Survey{product: products[len(products)/2]}

	if spec.Kind == Gaussian {
		s.Typical, s.Range = math.Exp2(s.product), -math.Expm1(products[0]*math.Ln2)
		decaying(&s)
		return s
	}
	base, degree := spec.Coef0+s.product, float64(spec.Degree)
	slope := degree * math.Abs(math.Pow(base, degree-1))
	least := spec.mirrored(product(spec, x.Row(0), x.Row(0)))
	greatest := least
	for _, p := range products {
		least, greatest = min(least, spec.mirrored(p)), max(greatest, spec.mirrored(p))
	}
	s.Typical, s.Range, s.Baseline = math.Pow(base, degree), slope*(greatest-least), slope*math.Abs(s.product)
	return s
}

// mirrored returns the greatest product at which a polynomial has the same value.
func (s Spec) mirrored(product float64) float64 {
	if s.Degree%2 == 0 && product < -s.Coef0 {
		return -2*s.Coef0 - product
	}
	return product
}

// decaying completes the survey of a kernel that falls from 1 to 0 as exp does.
func decaying(s *Survey) {
	if s.Baseline = min(s.Typical, 1-s.Typical); s.Typical < 0.5 {
		s.Peak = 1
	}
}

// Two sums each, because a small call would wait on the latency of one.

func exponent[T dense.Float](spec Spec, x, y []T) float64 {
	var even, odd float64
	inverse := min(1/spec.Sigma, math.MaxFloat64)
	if len(x) >= engine.LongRow {
		if square := engine.Spread(x, y, nil, T(inverse)); square > 0x1p-60 && square < 0x1p60 { // else T may not do
			return min(spec.Lift-rate*square, 0)
		}
	}
	for k, value := range x[:len(y)] {
		difference := (float64(value) - float64(y[k])) * inverse
		even, odd = odd, even+difference*difference
	}
	return min(spec.Lift-rate*(even+odd), 0)
}

func dot[T dense.Float](spec Spec, x, y []T) float64 {
	var even, odd float64
	for k, value := range x[:len(y)] {
		even, odd = odd, even+float64(value)*float64(y[k])
	}
	return spec.Scale * (even + odd)
}

// SubtractTypical takes about s.Typical from every entry. Statistics do not
// change with that, and their sums no longer cancel.
func (m *Matrix[T]) SubtractTypical(a *engine.Arena, s Survey) {
	switch m.spec.Kind {
	case General:
		m.general.SubtractTypical(a, s)
	case Gaussian:
		m.shift, m.floor = T(s.Typical), statisticFloor[T](m.spec)
	default:
		m.shift = T(m.spec.Coef0 + s.product)
		m.setBias(a, m.spec.Coef0-float64(m.shift))
	}
}

// statisticFloor has exp ignore entries so small that products of them would be
// subnormal, which is slow. A combination may yet magnify them, and keeps them.
func statisticFloor[T dense.Float](s Spec) T {
	if s.outerGain > 0 {
		return simd.MinExponent[T]()
	}
	return T(dense.Pick[T](-50, -450))
}
