package routines

import (
	"math"
	"math/big"

	"github.com/fairkl/fairkl-go/gen/vec"
)

func arcsine(b vec.Builder) {
	dst, near, far := b.MatrixParam("dst"), b.MatrixParam("near"), b.MatrixParam("far")
	top, q := b.Sub(b.Const(1), b.Broadcast(b.ScalarParam("shift"))), arctanCoefficients(b.Type)
	sweepTogether(b, unroll(b)*3/4, dst, near, far, func(s vec.Span, out, near, far vec.Int) {
		chord, opposite := chords(b, s.Load(near), s.Load(far))
		angle := halfTurns(b, chord, opposite, q)
		s.Store(out, b.Sub(top, b.Add(angle, angle)))
	})
}

// reluLayer is the recursion of Jacot, Gabriel and Hongler (2018). The cosine ρ
// becomes ρ + (sin θ − θρ)/π, which is followed in near = 2 − 2ρ to keep small angles.
func reluLayer(b vec.Builder) {
	tangent, near, far := b.MatrixParam("tangent"), b.MatrixParam("near"), b.MatrixParam("far")
	q := arctanCoefficients(b.Type)
	sweepTogether(b, b.Target.VectorRegisters/6+1, tangent, near, far, func(s vec.Span, tangent, near, far vec.Int) {
		chord, opposite := chords(b, s.Load(near), s.Load(far))
		next := b.MulAdd(b.Mul(chord, opposite), b.Const(-1/math.Pi), s.Load(near))
		angle := halfTurns(b, chord, opposite, q)
		next = b.Max(b.MulAdd(angle, b.Sub(b.Const(2), s.Load(near)), next), b.Zero())
		s.Store(near, next)
		cosine := b.Sub(b.Const(1), b.Mul(next, b.Const(0.5)))
		s.Store(tangent, b.MulAdd(b.Sub(b.Const(1), angle), s.Load(tangent), cosine))
	})
}

// chords returns ‖u − v‖ and ‖u + v‖. The square of the second is 4 − near where
// that does not cancel, and else far.
func chords(b vec.Builder, near, far vec.Vec) (chord, opposite vec.Vec) {
	const edge = 0.25
	far = b.Min(far, b.Const(edge))
	opposite = b.Sqrt(b.Add(far, b.Max(b.Sub(b.Const(4-edge), near), b.Zero())))
	return b.Sqrt(near), opposite
}

// halfTurns returns θ/π from t = tan(θ/4), which is well conditioned at every
// angle. It is exact at 0 and at 1.
func halfTurns(b vec.Builder, chord, opposite vec.Vec, q []float64) vec.Vec {
	t := b.Min(b.Div(chord, b.Add(opposite, b.Const(2))), b.Const(1))
	square := b.Mul(t, t)
	ratio := b.Polynomial(square, q)
	return b.MulAdd(b.Mul(b.Sub(b.Const(1), square), t), ratio, t)
}

// arctanCoefficients approximates q with (4/π)·arctan t = t + t·(1 − t²)·q(t²), for
// 0 ≤ t ≤ 1. It interpolates near the Chebyshev points.
func arctanCoefficients(t vec.Type) []float64 {
	terms := map[vec.Type]int{vec.Float32: 9, vec.Float64: 19}[t]
	var nodes, values []*big.Float
	for k := range terms {
		// Rounding the choice makes it the same on every machine.
		t := number(math.Round(math.Cos(math.Pi/2*(float64(k)+0.5)/float64(terms))*0x1p16) / 0x1p16)
		ratio := over(arctan(t), times(t, arctan(number(1))))
		nodes = append(nodes, times(t, t))
		values = append(values, over(minus(ratio, number(1)), minus(number(1), times(t, t))))
	}
	return interpolate(nodes, values)
}
