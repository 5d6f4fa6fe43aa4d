package kernel

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// effects are a Gram matrix as level + margins[i] + margins[j] + interaction(i, j).
// Their arithmetic finds each term of a result without adding the terms up.
type effects struct {
	level       float64
	margins     []float64
	interaction func(tile dense.Matrix[float64], at engine.Rect, a *engine.Arena)
}

func inPlace(k tiles[float64]) func(dense.Matrix[float64], engine.Rect, *engine.Arena) {
	return func(tile dense.Matrix[float64], at engine.Rect, a *engine.Arena) { k.Store(tile, tile, at, a) }
}

// rankOne returns the effects of (root + deviations[i])·(root + deviations[j]).
func rankOne(a *engine.Arena, root float64, deviations []float64) effects {
	products := newOuter(a, deviations)
	return effects{root * root, floats.ScaleTo(engine.Take[float64](a, len(deviations)), root, deviations), products.Fill}
}

func (k effects) scaled(a *engine.Arena, factor float64) effects {
	margins := floats.ScaleTo(engine.Take[float64](a, len(k.margins)), factor, k.margins)
	return effects{factor * k.level, margins, func(tile dense.Matrix[float64], at engine.Rect, a *engine.Arena) {
		k.interaction(tile, at, a)
		affine(tile, tile, factor, 0)
	}}
}

func (k effects) plus(a *engine.Arena, l effects) effects {
	margins := floats.AddTo(engine.Take[float64](a, len(k.margins)), k.margins, l.margins)
	return effects{k.level + l.level, margins, func(tile dense.Matrix[float64], at engine.Rect, a *engine.Arena) {
		defer a.Rewind(a.Mark())
		second := secondTile[float64](a, at)
		k.interaction(tile, at, a)
		l.interaction(second, at, a)
		add(tile, tile, second, nil)
	}}
}

// times multiplies c + aᵢ + aⱼ + m by d + bᵢ + bⱼ + n. Their interaction is
// m·(d + bᵢ + bⱼ + n) + n·(c + aᵢ + aⱼ) + aᵢbⱼ + bᵢaⱼ.
func (k effects) times(a *engine.Arena, l effects) effects {
	margins, crossed := engine.Take[float64](a, len(k.margins)), newOuter(a, k.margins, l.margins)
	for i := range margins {
		margins[i] = k.margins[i]*(l.level+l.margins[i]) + k.level*l.margins[i]
	}
	return effects{k.level * l.level, margins, func(m dense.Matrix[float64], at engine.Rect, a *engine.Arena) {
		defer a.Rewind(a.Mark())
		routines, n, first, second := simd.For[float64](), m, secondTile[float64](a, at), secondTile[float64](a, at)
		if k.interaction(m, at, a); &k.margins[0] != &l.margins[0] { // else it is a square
			n = secondTile[float64](a, at)
			l.interaction(n, at, a)
		}
		routines.Offset(first, n, -l.level, -1, l.margins[at.I:], l.margins[at.J:])
		routines.Bilinear(first, m, first, -1, 0, 0, 0)
		routines.Offset(second, n, 0, 0, k.margins[at.I:], k.margins[at.J:])
		routines.Bilinear(second, n, second, -1, k.level, 0, 0)
		add(m, first, second, nil)
		crossed.addTo(m, at)
	}}
}

func (k effects) power(a *engine.Arena, degree int) effects {
	if degree == 1 {
		return k
	}
	half := k.power(a, degree/2)
	if degree%2 == 0 {
		return half.times(a, half)
	}
	return half.times(a, half).times(a, k)
}

// exp takes c + aᵢ + aⱼ + m to e^c·(expm1 aᵢ·expm1 aⱼ + e^aᵢ·e^aⱼ·expm1 m). Where a large m
// meets faint factors, the last term is −entry·expm1(−m) instead, for an entry of the result.
func (k effects) exp(a *engine.Arena, entries tiles[float64]) effects {
	root, factors, deviations := math.Exp(k.level/2), engine.Take[float64](a, len(k.margins)), engine.Take[float64](a, len(k.margins))
	for i, margin := range k.margins {
		factors[i], deviations[i] = math.Exp(k.level/2+margin), root*math.Expm1(margin)
	}
	result, ofFactors, ofDeviations := rankOne(a, root, deviations), newOuter(a, factors), newOuter(a, deviations)
	result.interaction = func(m dense.Matrix[float64], at engine.Rect, a *engine.Arena) {
		defer a.Rewind(a.Mark())
		routines, floor, other := simd.For[float64](), simd.MinExponent[float64](), secondTile[float64](a, at)
		k.interaction(m, at, a)
		ofFactors.Fill(other, at, a)
		if _, greatest := engine.Bounds(m); greatest <= 1 {
			routines.Exponential(m, m, math.Log2E, 1, floor, 1)
			multiply(m, m, other, nil)
		} else { // Exp leaves 0 of what is positive, so each sign has its own term
			negative := secondTile[float64](a, at)
			affine(negative, m, math.Log2E, 0)
			affine(m, m, -math.Log2E, 0)
			routines.Exp(negative, negative, floor, 1)
			routines.Exp(m, m, floor, 1)
			multiply(negative, negative, other, nil)
			entries.Store(other, other, at, a)
			multiply(m, m, other, nil)
			routines.Bilinear(m, m, negative, 0, -1, 1, 0)
		}
		ofDeviations.addTo(m, at)
	}
	return result
}

// outer is uᵢuⱼ for one vector, and uᵢvⱼ + vᵢuⱼ for two.
type outer struct{ engine.Product[float64] }

func newOuter(a *engine.Arena, vectors ...[]float64) *outer {
	n, depth := len(vectors[0]), len(vectors)
	left, right := engine.TakeMatrix[float64](a, n, depth), engine.TakeMatrix[float64](a, n, depth)
	for k, vector := range vectors {
		for i, entry := range vector {
			left.Data[i*depth+k], right.Data[i*depth+depth-1-k] = entry, entry
		}
	}
	product, _ := engine.NewProduct(engine.Call{Threads: 1, Arena: a}, left, right, engine.Plain[float64](a, depth)) // it has no context to fail by
	return &outer{product}
}

func (o *outer) addTo(tile dense.Matrix[float64], at engine.Rect) {
	rows, cols := o.Operands(at)
	simd.For[float64]().Dot(tile, rows, cols, o.B.Depth, 1, nil, nil)
}
