package kernel

import (
	"math"
	"slices"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// In a statistic, each part's tiles lack their typical entry. A combination
// carries that constant beside them, and leaves out its own without cancelling.

// Sum returns k + l.
func Sum(k, l Spec) Spec {
	f := combinationOf(add[float32], add[float64], k, l)
	f.gain, f.bound = max(k.Gain(), l.Gain()), k.bound()+l.bound()
	f.between = func(x, y []float64) value {
		a, b := k.between(x, y), l.between(x, y)
		return value{a.level + b.level, a.excess + b.excess}
	}
	f.settle = func(s *Survey, _ []float64) {
		a, b := s.parts[0], s.parts[1]
		s.Typical, s.Baseline = a.Typical+b.Typical, a.Baseline+b.Baseline
	}
	f.about = func(rows [][]float64) Spec { return Sum(k.about(rows), l.about(rows)) }
	f.separate = func(like dense.Matrix[float64]) separator {
		return joined(like, func(r request[float64], e []effects) (effects, error) { return e[0].plus(r.Arena, e[1]), nil }, k, l)
	}
	f.gaussian = func(factor float64) Spec { return Product(k.gaussian(factor), l.gaussian(factor)) }
	return f.spec()
}

func add[T dense.Float](dst, k, l dense.Matrix[T], _ constants) {
	simd.For[T]().Bilinear(dst, k, l, 0, 1, 1, 0)
}

// Scaled returns factor·k, for a factor that is not negative.
func Scaled(factor float64, k Spec) Spec {
	f := combinationOf(bilinear(0, float32(factor), 0, 0), bilinear(0, factor, 0, 0), k)
	f.gain, f.bound = max(k.Gain(), gainOfFactor(factor)), boundOfProduct(factor, k.bound())
	if factor > 0 {
		f.metric, f.normalized = k.metric(), func() Spec { return Normalized(k) }
	}
	f.between = func(x, y []float64) value { return k.between(x, y).times(value{level: factor}) }
	f.settle = func(s *Survey, _ []float64) {
		s.Typical, s.Baseline = factor*s.parts[0].Typical, factor*s.parts[0].Baseline
	}
	f.about = func(rows [][]float64) Spec { return Scaled(factor, k.about(rows)) }
	f.separate = func(like dense.Matrix[float64]) separator {
		return joined(like, func(r request[float64], e []effects) (effects, error) { return e[0].scaled(r.Arena, factor), nil }, k)
	}
	f.gaussian = func(outer float64) Spec { return k.gaussian(outer * factor) }
	return f.spec()
}

// bilinear combines tiles as the routine of that name does.
func bilinear[T dense.Float](ofBoth, ofFirst, ofSecond, shift T) combiner[T] {
	return func(dst, k, l dense.Matrix[T], _ constants) {
		simd.For[T]().Bilinear(dst, k, l, ofBoth, ofFirst, ofSecond, shift)
	}
}

// affine sets dst to scale·src − shift.
func affine[T dense.Float](dst, src dense.Matrix[T], scale, shift T) {
	simd.For[T]().Bilinear(dst, src, src, 0, scale, 0, shift)
}

// Power returns k^degree, for a degree that is not negative.
func Power(k Spec, degree int) Spec {
	if degree == 0 {
		return Spec{Kind: Polynomial, Scale: 1}
	}
	f, p := combinationOf(raise[float32](degree), raise[float64](degree), k), float64(degree)
	f.gain, f.bound = p*k.Gain(), math.Pow(k.bound(), p)
	f.between = func(x, y []float64) value { return k.between(x, y).power(degree) }
	f.settle = func(s *Survey, _ []float64) {
		base := s.parts[0]
		s.Typical, s.Baseline = math.Pow(base.Typical, p), p*math.Pow(math.Abs(base.Typical), p-1)*base.Baseline
	}
	f.separate = func(like dense.Matrix[float64]) separator {
		return joined(like, func(r request[float64], e []effects) (effects, error) { return e[0].power(r.Arena, degree), nil }, k)
	}
	if f.positive {
		f.normalized = func() Spec { return Power(Normalized(k), degree) }
	}
	return f.spec()
}

func raise[T dense.Float](degree int) combiner[T] {
	return func(dst, k, _ dense.Matrix[T], typical constants) {
		simd.For[T]().Power(dst, k, degree, T(typical.of(0)))
	}
}

func (v value) power(degree int) value {
	level := math.Pow(v.level, float64(degree))
	if math.Abs(v.excess) < math.Abs(v.level)/2 {
		return value{level, level * math.Expm1(float64(degree)*math.Log1p(v.excess/v.level))}
	}
	return value{level, math.Pow(v.total(), float64(degree)) - level}
}

// Exp returns e^k.
func Exp(k Spec) Spec {
	f := combinationOf(exponentiate[float32], exponentiate[float64], k)
	// The absolute error of k becomes a relative one, and exp overflows from 710 on.
	f.gain, f.bound = 1+k.Gain()*min(710, k.bound()), math.Exp(k.bound())
	f.between = func(x, y []float64) value {
		v := k.between(x, y)
		return value{math.Exp(v.level), math.Exp(v.level) * math.Expm1(v.excess)}
	}
	f.settle = func(s *Survey, _ []float64) {
		s.Typical = math.Exp(s.parts[0].Typical)
		s.Baseline = s.Typical * s.parts[0].Baseline
	}
	f.separate = func(like dense.Matrix[float64]) separator {
		if f.spec().towers(like) {
			return nil
		}
		return joined(like, func(r request[float64], e []effects) (effects, error) { return f.spec().exponentOf(r, e[0]) }, k)
	}
	f.normalized = func() Spec { return k.gaussian(1) }
	return f.spec()
}

func exponentiate[T dense.Float](dst, k, _ dense.Matrix[T], typical constants) {
	amplitude, shift := 1.0, 0.0
	if typical != nil {
		amplitude, shift = math.Exp(typical.of(0)), 1
	}
	simd.For[T]().Exponential(dst, k, math.Log2E, T(amplitude), simd.MinExponent[T](), T(shift))
}

// A combiner writes a function of the parts' tiles to dst, which may be k. Those
// lack their typical entries. With one part, l is k.
type combiner[T dense.Float] func(dst, k, l dense.Matrix[T], typical constants)

// constants tell what has been taken from each part. They are nil in a Gram matrix.
type constants []Survey

func (c constants) of(part int) float64 {
	if c == nil {
		return 0
	}
	return c[part].Typical
}

// combinationOf begins the form of a function of one or two kernels.
func combinationOf(single combiner[float32], double combiner[float64], parts ...Spec) form {
	const passCost = 12
	f := form{positive: true, parts: parts, single: single.build, double: double.build}
	for _, part := range parts {
		f.positive = f.positive && part.IsPositive()
		f.pairings, f.cost = f.pairings+part.Depth(1)-part.Depth(0), f.cost+part.Depth(0)+passCost
	}
	return f
}

type combination[T dense.Float] struct {
	parts   []tiles[T]
	typical constants
	combine combiner[T]
}

func (combine combiner[T]) build(r request[T]) (_ tiles[T], err error) {
	k := &combination[T]{parts: make([]tiles[T], len(r.spec.form.parts)), combine: combine}
	for i, part := range r.spec.form.parts {
		if k.parts[i], err = r.part(part, r.x, r.y); err != nil {
			return nil, err
		}
	}
	return k, nil
}

func (k *combination[T]) Store(dst, tile dense.Matrix[T], at engine.Rect, a *engine.Arena) {
	defer a.Rewind(a.Mark())
	k.parts[0].Store(tile, tile, at, a)
	second := tile
	if len(k.parts) == 2 {
		second = secondTile[T](a, at)
		k.parts[1].Store(second, second, at, a)
	}
	k.combine(dst, tile, second, k.typical)
}

func (k *combination[T]) SubtractTypical(a *engine.Arena, s Survey) {
	k.typical = s.parts
	for i, part := range k.parts {
		part.SubtractTypical(a, s.parts[i])
	}
}

func (k *combination[T]) within() (tiles[T], tiles[T]) {
	xx, yy := *k, *k
	xx.parts, yy.parts = slices.Clone(k.parts), slices.Clone(k.parts)
	for i, part := range k.parts {
		xx.parts[i], yy.parts[i] = part.within()
	}
	return &xx, &yy
}
