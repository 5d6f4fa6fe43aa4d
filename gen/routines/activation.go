package routines

import (
	"math"

	"github.com/fairkl/fairkl-go/gen/vec"
)

func wave(b vec.Builder) {
	dst, src, frequencies := b.SliceParam("dst"), b.SliceParam("src"), b.SliceParam("frequencies")
	phase, amplitude := b.ScalarParam("phase"), b.Broadcast(b.ScalarParam("amplitude"))
	result, poison := b.ScalarResult("poison"), b.Zero()
	out, in, factors := dst.Start(), src.Start(), frequencies.Start()
	b.Sweep(dst.Len, unroll(b), []vec.Int{out, in, factors}, func(s vec.Span) {
		prefetchNextTile(b, s, out)
		turns := b.MulAdd(s.Load(in), s.Load(factors), b.Broadcast(phase))
		taint(b, poison, turns)
		s.Store(out, cosine(b, turns, amplitude))
	})
	b.StoreFirst(result, b.Fold(b.Add, poison))
}

func sign(b vec.Builder) {
	dst, src, amplitude := b.MatrixParam("dst"), b.MatrixParam("src"), b.Broadcast(b.ScalarParam("amplitude"))
	result, poison := b.ScalarResult("poison"), b.Zero()
	mapping(b, unroll(b), dst, src, func(x vec.Vec) vec.Vec {
		taint(b, poison, x)
		huge := b.Const(math.Ldexp(1, b.Type.Bias)) // twice, it takes any magnitude but 0 above 1
		return b.FlipSign(b.Min(b.Mul(b.Mul(b.Abs(x), huge), huge), amplitude), x)
	})
	b.StoreFirst(result, b.Fold(b.Add, poison))
}

// taint turns poison from 0 to NaN if the sum of x is not finite.
func taint(b vec.Builder, poison, x vec.Vec) {
	b.Set(poison, b.MulAdd(vec.Merge(b.Add, x), b.Zero(), poison))
}
