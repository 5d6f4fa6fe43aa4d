package kernel

import (
	"math"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
)

// metric is a plain distance between rows, with which that in a kernel's feature space rises.
type metric uint8

const (
	euclidean metric = iota + 1
	absolute
)

func (s Spec) metric() metric {
	switch {
	case s.Kind == General:
		return s.form.metric
	case s.Kind == Gaussian, s.IsLinear():
		return euclidean
	}
	return 0
}

// PlainDistance returns a distance that ranks rows like the finite y as the one in
// s's feature space does, if there is any. Unlike s, it neither underflows nor cancels.
func PlainDistance[T dense.Float](s Spec, y dense.Matrix[T]) (distance Spec, found bool) {
	switch s.metric() {
	case euclidean:
		largest, _ := engine.Largest(y)
		return Spec{Kind: Distance, Scale: math.Ldexp(1, max(-engine.Exponent[T](largest), 0))}, true
	case absolute:
		return form{gain: 1, bound: math.Inf(1), pairings: 1, single: manhattan[float32], double: manhattan[float64]}.spec(), true
	}
	return Spec{}, false
}

func manhattan[T dense.Float](r request[T]) (tiles[T], error) {
	k, err := newRadial(r, 1, 1)
	k.Pairing = engine.AbsoluteDistance
	k.store = func(k *radial[T], dst, tile dense.Matrix[T], at engine.Rect, a *engine.Arena) {
		k.Fill(tile, at, a)
		engine.Copy(dst, tile)
	}
	return k, err
}
