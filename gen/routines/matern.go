package routines

import (
	"math"
	"math/big"

	"github.com/fairkl/fairkl-go/gen/vec"
)

// With −t = n + r, matern multiplies out the polynomial and 2^r. Their terms of
// first order are r and linear·t, which cancel exactly where n is 0.
func matern(b vec.Builder) {
	dst, src, scale := b.MatrixParam("dst"), b.MatrixParam("src"), b.ScalarParam("scale")
	linear, quadratic := b.ScalarParam("linear"), b.ScalarParam("quadratic")
	floor, shift, q := b.ScalarParam("floor"), b.ScalarParam("shift"), curvatureCoefficients(b.Type)
	mapping(b, b.Target.VectorRegisters/5, dst, src, func(square vec.Vec) vec.Vec {
		x := b.Max(b.Mul(b.Sqrt(square), b.Sub(b.Zero(), b.Broadcast(scale))), b.Broadcast(floor))
		power, r := b.Split(x, b.Broadcast(floor))
		curved := b.Mul(b.Polynomial(r, q), b.Mul(r, r)) // (2^r − 1)/ln 2 − r
		own := b.Add(b.Sub(r, b.Mul(x, b.Broadcast(linear))), curved)
		grown := b.Mul(b.Add(r, curved), b.Const(math.Ln2)) // 2^r − 1
		bend := b.Mul(x, b.Broadcast(quadratic))
		own = b.MulAdd(x, bend, own)
		own = b.MulAdd(b.Mul(b.Sub(bend, b.Broadcast(linear)), x), grown, own)
		return b.MulAdd(b.Mul(own, b.Const(math.Ln2)), power, b.Sub(power, b.Broadcast(shift)))
	})
}

// curvatureCoefficients approximates ((2^r − 1)/ln 2 − r)/r² for |r| ≤ ½.
func curvatureCoefficients(t vec.Type) []float64 {
	series := taylor(math.Ln2)[2:]
	for _, c := range series {
		c.Quo(c, new(big.Rat).SetFloat64(math.Ln2))
	}
	return economize(series, big.NewRat(1, 2), map[vec.Type]int{vec.Float32: 5, vec.Float64: 11}[t])
}
