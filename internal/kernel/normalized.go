package kernel

import (
	"math"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// Normalized returns k(x, y)/√(k(x, x)·k(y, y)). It is 0 for a row whose k(x, x) is not positive.
func Normalized(k Spec) Spec {
	switch {
	case k.IsLinear() && k.Coef0 == 0:
		return Cosine()
	case k.Kind == General && k.form.normalized != nil:
		return k.form.normalized()
	}
	// A polynomial is a power of the dot product of rows with one more column.
	if constant := math.Sqrt(k.Coef0 / k.Scale); k.Kind == Polynomial && (constant > 0 || k.Coef0 == 0) && constant <= math.MaxFloat64 {
		return Power(cosineOf(directionsBeside(constant)), k.Degree)
	}
	return overDiagonal(k)
}

// overDiagonal is Normalized by its definition.
func overDiagonal(k Spec) Spec {
	f := combinationOf(nil, nil, k)
	f.gain, f.bound, f.single, f.double = 1+k.Gain(), 1, normalizedTiles[float32], normalizedTiles[float64]
	if !f.positive {
		f.bound = math.Inf(1)
	}
	f.between = func(x, y []float64) value {
		xx := k.between(x, x)
		xy, yy := xx, xx
		if &x[0] != &y[0] {
			xy, yy = k.between(x, y), k.between(y, y)
		}
		if xx.steady() && yy.steady() && xy.steady() {
			return value{1, math.Expm1(xy.logarithm() - (xx.logarithm()+yy.logarithm())/2)}
		}
		return value{1, xy.total()*xx.inverseRoot()*yy.inverseRoot() - 1}
	}
	f.settle = func(s *Survey, x []float64) {
		inner, diagonal := s.parts[0], k.between(x, x)
		if s.Baseline = math.Abs(s.Typical); diagonal.steady() {
			s.steady, s.Typical = true, inner.Typical/diagonal.level
			s.Baseline = (inner.Baseline + math.Abs(diagonal.excess*s.Typical)) / diagonal.level
		}
	}
	f.separate = func(like dense.Matrix[float64]) separator {
		if least, greatest := k.unevenness(like); !(least > 0 && greatest < mostUneven*least) {
			return nil
		}
		first := k.diagonal(like.View(0, 0, 1, like.Cols))[0]
		return joined(like, func(r request[float64], e []effects) (effects, error) {
			deviations := engine.Take[float64](r.Arena, r.x.Rows)
			for i, v := range k.diagonal(r.x) {
				deviations[i] = v.inverseRootLess(first)
			}
			return e[0].times(r.Arena, rankOne(r.Arena, first.inverseRoot(), deviations)), nil
		}, k)
	}
	return f.spec()
}

// gaussian returns Normalized(Exp(factor·s)). That is exp(−factor·d²/2), for the distance d between
// s's features, and where those are known it is computed so.
func (s Spec) gaussian(factor float64) Spec {
	switch sigma := 1 / (math.Sqrt(factor) * math.Sqrt(s.Scale)); {
	case s.IsConstant(), factor == 0:
		return Power(s, 0)
	case s.IsLinear() && sigma > 0 && sigma <= math.MaxFloat64:
		return Spec{Kind: Gaussian, Sigma: sigma}
	case s.Kind == General && s.form.gaussian != nil:
		return s.form.gaussian(factor)
	}
	return overDiagonal(Exp(Scaled(factor, s)))
}

func (phi featureMap) gaussian(factor float64) Spec {
	k := Spec{Kind: Gaussian, Sigma: 1 / math.Sqrt(factor)}
	between := func(x, y []float64) value { return k.between(phi.of(x), phi.of(y)) }
	f := radialForm(between, ofFeatures[float32](k, phi), ofFeatures[float64](k, phi))
	f.pairings, f.cost = phi.perColumn, f.cost+phi.count
	f.gain = highestSingleGain + 1 // float32 would round the features before they are subtracted
	return f.spec()
}

// steady reports whether v is near a positive level.
func (v value) steady() bool { return math.Abs(v.excess) < v.level/2 }

// logarithm is that of a steady value over its level.
func (v value) logarithm() float64 { return math.Log1p(v.excess / v.level) }

func (v value) inverseRoot() float64 {
	if v.total() <= 0 {
		return 0
	}
	return 1/math.Sqrt(v.total()) + 0*v.total() // NaN if it has overflowed
}

// inverseRootLess returns that of v less that of w.
func (v value) inverseRootLess(w value) float64 {
	if change := (value{w.total(), v.excess - w.excess}); change.steady() {
		return w.inverseRoot() * math.Expm1(-change.logarithm()/2)
	}
	return v.inverseRoot() - w.inverseRoot()
}

// normalized multiplies a kernel by the outer product of its diagonal's inverse roots.
type normalized[T dense.Float] struct {
	inner tiles[T]
	outer engine.Product[T]
	// As in Bilinear, for inner and outer.
	ofBoth, ofInner, ofOuter, shift T

	// If the whole diagonal is near a level, the inverse roots are (1 + u)/√level.
	// deviations is then (1 + uᵢ)(1 + uⱼ) − 1, for a statistic to use instead.
	level      float64
	deviations engine.Product[T]
}

func normalizedTiles[T dense.Float](r request[T]) (_ tiles[T], err error) {
	inner, k := r.spec.form.parts[0], &normalized[T]{ofBoth: 1}
	if k.inner, err = r.part(inner, r.x, r.y); err != nil {
		return nil, err
	}
	x, y, err := mapBoth[T](r, featureMap{count: 2, write: func(dst, x []float64) error {
		diagonal := inner.between(x, x)
		dst[0], dst[1] = diagonal.inverseRoot(), 1
		if dense.SizeOf[T]() == 4 && dst[0] > 0x1p40 {
			dst[0] = math.NaN() // the row's entries may have underflowed, which float64 will mend
		}
		if diagonal.steady() {
			dst[1] = math.Expm1(-diagonal.logarithm() / 2)
		}
		return nil
	}})
	if err == nil {
		_, err = largestOfBoth(x, y)
	}
	if err != nil {
		return nil, err
	}
	column := func(m dense.Matrix[T], j int) dense.Matrix[T] { return m.View(0, j, m.Rows, 1) }
	if k.outer, err = engine.NewProduct(r.Call, column(x, 0), column(y, 0), engine.Plain[T](r.Arena, 1)); err != nil {
		return nil, err
	}
	if unsteady, _ := largestOfBoth(column(x, 1), column(y, 1)); unsteady == 1 {
		return k, nil
	}
	first := wideRow(r.x, 0)
	k.level = inner.between(first, first).level
	if k.deviations, err = engine.NewProduct(r.Call, column(x, 1), column(y, 1), engine.Plain[T](r.Arena, 1)); err != nil {
		return nil, err
	}
	dense.Convert(dense.Of(x.Rows, 1, k.deviations.RowBias), column(x, 1))
	dense.Convert(dense.Of(y.Rows, 1, k.deviations.ColBias), column(y, 1))
	return k, nil
}

func (k *normalized[T]) Store(dst, tile dense.Matrix[T], at engine.Rect, a *engine.Arena) {
	defer a.Rewind(a.Mark())
	k.inner.Store(tile, tile, at, a)
	outer := secondTile[T](a, at)
	k.outer.Fill(outer, at, a)
	simd.For[T]().Bilinear(dst, tile, outer, k.ofBoth, k.ofInner, k.ofOuter, k.shift)
}

func (k *normalized[T]) SubtractTypical(a *engine.Arena, s Survey) {
	if !s.steady || k.level == 0 {
		k.shift = T(s.Typical)
		return
	}
	k.inner.SubtractTypical(a, s.parts[0])
	k.outer, k.ofBoth, k.ofInner, k.ofOuter = k.deviations, T(1/k.level), T(1/k.level), T(s.Typical)
}

func (k *normalized[T]) within() (tiles[T], tiles[T]) {
	xx, yy := *k, *k
	xx.inner, yy.inner = k.inner.within()
	xx.outer, yy.outer = productsWithin(k.outer)
	xx.deviations, yy.deviations = productsWithin(k.deviations)
	return &xx, &yy
}
