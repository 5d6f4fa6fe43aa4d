package simd

import (
	"math"

	"github.com/fairkl/fairkl-go/internal/dense"
)

func arcsine[T dense.Float](dst, near, far dense.Matrix[T], shift T) {
	for i := range near.Rows {
		out, opposites := dst.Row(i), far.Row(i)
		for j, x := range near.Row(i) {
			angle, _ := halfTurns(float64(x), float64(opposites[j]))
			out[j] = T(1 - float64(shift) - 2*angle)
		}
	}
}

func reluLayer[T dense.Float](tangent, near, far dense.Matrix[T]) {
	for i := range near.Rows {
		tangents, squares, opposites := tangent.Row(i), near.Row(i), far.Row(i)
		for j, x := range squares {
			angle, sine := halfTurns(float64(x), float64(opposites[j]))
			next := max(float64(x)-2/math.Pi*sine+angle*(2-float64(x)), 0)
			tangents[j], squares[j] = T(float64(tangents[j])*(1-angle)+1-next/2), T(next)
		}
	}
}

// halfTurns returns θ/π and sin θ, for near and far as in Arcsine.
func halfTurns(near, far float64) (angle, sine float64) {
	const edge = 0.25
	chord, opposite := math.Sqrt(near), math.Sqrt(min(far, edge)+max(4-edge-near, 0))
	return math.Atan(min(chord/(2+opposite), 1)) / (math.Pi / 4), chord * opposite / 2
}
