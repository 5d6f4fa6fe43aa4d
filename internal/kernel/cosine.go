package kernel

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
)

// Cosine returns x·y/(‖x‖‖y‖), which is 0 for a zero row.
func Cosine() Spec { return cosineOf(directions) }

var directions = featureMap{perColumn: 1, write: func(dst, x []float64) error { normalize(dst, x); return nil }}

// directionsBeside are those of rows that have one more column, of a constant.
func directionsBeside(constant float64) featureMap {
	return featureMap{perColumn: 1, count: 1, write: func(dst, x []float64) error {
		dst[copy(dst, x)] = constant
		normalize(dst, dst)
		return nil
	}}
}

// normalize writes the direction of x to dst, or zeros, and returns its length.
// Dividing by the largest entry first keeps the squares in range, and gives
// parallel rows the same bits.
func normalize(dst, x []float64) float64 {
	least, greatest := engine.Extremes(x)
	largest := max(-least, greatest)
	if largest == 0 {
		clear(dst)
		return 0
	}
	for j, entry := range x {
		dst[j] = entry / largest
	}
	length := math.Sqrt(floats.Dot(dst, dst))
	floats.Scale(1/length, dst)
	return largest * length
}

// cosineOf returns the dot product of features whose length is 1 or 0.
func cosineOf(unit featureMap) Spec {
	f := unit.form(1)
	ofProducts := f.settle
	f.settle = func(s *Survey, x []float64) {
		if ofProducts(s, x); s.Typical > nearlyParallel {
			s.Typical = 1
		}
	}
	f.single, f.double = cosineTiles[float32](unit), cosineTiles[float64](unit)
	f.separate = unit.cosineSeparator
	lessMedian := f.about
	f.about = func(rows [][]float64) Spec {
		if _, within := unit.huddlesWithin(rows, 1-nearlyParallel); within {
			return f.spec() // a zero row less the median would bring out the rounding of the others' lengths
		}
		return lessMedian(rows)
	}
	return f.spec()
}

// Above this, u·v has lost two digits of its distance from 1, which ‖u − v‖²/2 keeps.
const nearlyParallel = 0.99

// cosineSeparator writes (o + u)·(o + v) as 1 − ‖u‖²/2 − ‖v‖²/2 + u·v, in which the lengths
// are exactly 1. A zero row is put at o, and then multiplied by 0.
func (unit featureMap) cosineSeparator(like dense.Matrix[float64]) separator {
	origin, within := unit.huddlesWithin(fewRows(like), huddled)
	if !within {
		return nil
	}
	return func(r request[float64]) (effects, error) {
		u, err := mapRows[float64](r, r.x, unit)
		if err != nil {
			return effects{}, err
		}
		lost := engine.Zeros[float64](r.Arena, u.Rows)
		for i := range lost {
			if floats.Dot(u.Row(i), u.Row(i)) == 0 {
				lost[i] = -1
			} else {
				floats.Sub(u.Row(i), origin)
			}
		}
		k, err := halfSquares(r, u)
		if k.level = 1; err == nil && slices.Contains(lost, -1) {
			k = k.times(r.Arena, rankOne(r.Arena, 1, lost))
		}
		return k, err
	}
}

// cosine are the tiles of a linear kernel on such features.
type cosine[T dense.Float] struct{ *Matrix[T] }

func cosineTiles[T dense.Float](unit featureMap) builder[T] {
	return func(r request[T]) (tiles[T], error) {
		products, err := ofFeatures[T](linear, unit)(r)
		if err != nil {
			return nil, err
		}
		return cosine[T]{products.(*Matrix[T])}, nil
	}
}

// SubtractTypical turns to u·v = (‖u‖² + ‖v‖² − ‖u − v‖²)/2 where most rows point one way.
func (k cosine[T]) SubtractTypical(a *engine.Arena, s Survey) {
	if s.Typical != 1 {
		k.Matrix.SubtractTypical(a, s)
		return
	}
	bias := func(norms []float64) []T {
		halves := engine.Bias(a, len(norms), T(0))
		for i, norm := range norms {
			halves[i] = T((math.Round(norm) - 1) / 2) // 0, but for a zero row
		}
		return halves
	}
	k.Pairing, k.Scale, k.RowBias, k.ColBias = engine.SquaredDistance, -0.5, bias(k.A.Norms), bias(k.B.Norms)
}
