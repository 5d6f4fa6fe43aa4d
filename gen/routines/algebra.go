package routines

import "github.com/fairkl/fairkl-go/gen/vec"

func exponential(b vec.Builder) {
	dst, src := b.MatrixParam("dst"), b.MatrixParam("src")
	scale, amplitude, shiftedExp := b.ScalarParam("scale"), b.ScalarParam("amplitude"), shiftedExp(b, false)
	mapping(b, unroll(b)*3/4, dst, src, func(x vec.Vec) vec.Vec {
		// Clamping may lose a NaN, and x − x brings it back.
		power := shiftedExp(b.Min(b.Mul(x, b.Broadcast(scale)), b.Const(float64(b.Type.Bias+1))))
		return b.MulAdd(power, b.Broadcast(amplitude), b.Sub(x, x))
	})
}

func bilinear(b vec.Builder) {
	dst, k, l := b.MatrixParam("dst"), b.MatrixParam("k"), b.MatrixParam("l")
	scalar := func(name string) vec.Vec { return b.Broadcast(b.ScalarParam(name)) }
	ofBoth, ofK, ofL, shift := scalar("ofBoth"), scalar("ofK"), scalar("ofL"), scalar("shift")
	sweepTogether(b, unroll(b), dst, k, l, func(s vec.Span, out, k, l vec.Int) {
		second := s.Load(l)
		factor := b.Add(b.Mul(second, ofBoth), ofK)
		rest := b.Sub(b.Mul(second, ofL), shift)
		s.Store(out, b.MulAdd(factor, s.Load(k), rest))
	})
}

// sweepTogether runs body over the same spans of three matrices, of which src gives the shape.
func sweepTogether(b vec.Builder, unroll int, dst, src, other vec.Matrix, body func(s vec.Span, dst, src, other vec.Int)) {
	b.Each(src.Rows, func(row vec.Int) {
		pointers := []vec.Int{dst.Row(row), src.Row(row), other.Row(row)}
		b.Sweep(src.Cols, unroll, pointers, func(s vec.Span) {
			prefetchNextTile(b, s, pointers[0])
			body(s, pointers[0], pointers[1], pointers[2])
		})
	})
}
