package kernel

import (
	"math"
	"slices"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// Product returns k·l.
func Product(k, l Spec) Spec {
	f := combinationOf(nil, nil, k, l)
	f.single, f.double = productTiles[float32], productTiles[float64]
	f.gain, f.bound = k.Gain()+l.Gain(), boundOfProduct(k.bound(), l.bound())
	f.between = func(x, y []float64) value { return k.between(x, y).times(l.between(x, y)) }
	f.settle = func(s *Survey, _ []float64) {
		a, b := s.parts[0], s.parts[1]
		s.Typical = a.Typical * b.Typical
		s.Baseline = a.Baseline*(math.Abs(b.Typical)+b.Baseline) + math.Abs(a.Typical)*b.Baseline
	}
	f.separate = func(like dense.Matrix[float64]) separator {
		if k.towers(like) || l.towers(like) {
			return nil
		}
		return joined(like, func(r request[float64], e []effects) (effects, error) { return e[0].times(r.Arena, e[1]), nil }, k, l)
	}
	if f.positive {
		f.normalized = func() Spec { return Product(Normalized(k), Normalized(l)) }
	}
	return f.spec()
}

func boundOfProduct(a, b float64) float64 {
	if math.IsInf(max(a, b), 1) {
		return math.Inf(1) // even beside 0
	}
	return a * b
}

func multiply[T dense.Float](dst, k, l dense.Matrix[T], typical constants) {
	simd.For[T]().Bilinear(dst, k, l, 1, T(typical.of(1)), T(typical.of(0)), 0)
}

func (v value) times(w value) value {
	return value{v.level * w.level, v.excess*w.total() + v.level*w.excess}
}

// product are the tiles of a Product.
type product[T dense.Float] struct {
	*combination[T]
	request[T]
}

func productTiles[T dense.Float](r request[T]) (tiles[T], error) {
	k, err := combiner[T](multiply[T]).build(r)
	if err != nil {
		return nil, err
	}
	return product[T]{k.(*combination[T]), r}, nil
}

// SubtractTypical leaves k·l − c·d, for the typical entries c and d. At a far row k may fade
// while l is huge, and would magnify the rounding of k − c, so l only meets such a k whole.
func (p product[T]) SubtractTypical(a *engine.Arena, s Survey) {
	k, l, specs := 0, 1, p.spec.form.parts
	if !specs[k].undoes(specs[l]) {
		k, l = l, k
	}
	switch {
	case !specs[k].undoes(specs[l]):
		p.combination.SubtractTypical(a, s)
	case math.Abs(s.parts[k].Typical) <= 4*s.parts[k].Baseline: // k varies so much that little cancels
		p.combine = bilinear(1, 0, 0, T(s.Typical))
	default: // k·(l − d) + d·(k − c)
		p.combination.SubtractTypical(a, s)
		p.Call = engine.Call{Threads: 1, Arena: a}
		whole, _ := p.part(specs[k], p.x, p.y) // it has been built once, and has no context to fail by
		first := &combination[T]{parts: []tiles[T]{whole, p.parts[l]}, combine: multiply[T]}
		p.parts, p.combine = []tiles[T]{first, p.parts[k]}, bilinear(0, 1, T(s.parts[l].Typical), 0)
	}
}

// undoes reports whether s can be faint where l is huge.
func (s Spec) undoes(l Spec) bool { return s.fades() && math.IsInf(l.bound(), 1) }

// fades reports whether s, or a part of it, falls to 0 with a distance.
func (s Spec) fades() bool {
	return s.Kind == Gaussian || s.Kind == General && (s.form.fades || slices.ContainsFunc(s.form.parts, Spec.fades))
}
