package routines

import (
	"math"
	"math/big"

	"github.com/fairkl/fairkl-go/gen/vec"
)

// As Giles (2011) observed, erfinv(x)/x is smooth in w = −log₂(1 − x²). Here
// |x| ≤ 1 − 2⁻²⁴, so w is below 2·halfRange, and one polynomial covers it all.
const halfRange = 11.5

func normal(b vec.Builder) {
	dst, src, scale := b.MatrixParam("dst"), b.MatrixParam("src"), b.ScalarParam("scale")
	log, ratio := logCoefficients(b.Type), erfinvCoefficients(b.Type)
	mapping(b, unroll(b)*3/4, dst, src, func(u vec.Vec) vec.Vec {
		x := b.Add(b.Add(u, u), b.Const(0x1p-24-1))
		one := b.Const(1)
		e, m := b.Decompose(b.Mul(b.Sub(one, x), b.Add(one, x)))
		x = b.Mul(x, b.Broadcast(scale))
		centered := b.Add(b.Add(e, b.Const(halfRange)), b.Polynomial(b.Sub(m, b.Const(1.5)), log))
		return b.Mul(x, b.Polynomial(b.Mul(centered, b.Const(-1/halfRange)), ratio))
	})
}

// logCoefficients approximates log₂(3/2 + r) for |r| ≤ ½.
func logCoefficients(t vec.Type) []float64 {
	const log2Of3 = 1.58496250072115618145373894394781651
	series, term := []*big.Rat{new(big.Rat).SetFloat64(log2Of3 - 1)}, new(big.Rat).SetFloat64(-math.Log2E)
	for k := int64(1); k < seriesTerms; k++ {
		term.Mul(term, big.NewRat(-2, 3))
		series = append(series, new(big.Rat).Quo(term, big.NewRat(k, 1)))
	}
	return economize(series, big.NewRat(1, 2), map[vec.Type]int{vec.Float32: 9, vec.Float64: 20}[t])
}

// erfinvCoefficients approximates erfinv(x)/x in w/halfRange − 1. It
// interpolates near the Chebyshev points, going from y = erfinv(x) to w since
// that direction has simple series.
func erfinvCoefficients(t vec.Type) []float64 {
	terms := map[vec.Type]int{vec.Float32: 18, vec.Float64: 38}[t]
	var nodes, values []*big.Float
	for k := range terms {
		w := halfRange * (1 + math.Cos(math.Pi*(float64(k)+0.5)/float64(terms)))
		// Rounding the choice makes it the same on every machine.
		y := number(math.Round(math.Erfinv(math.Sqrt(1-math.Exp2(-w)))*0x1p16) / 0x1p16)
		x := erf(y)
		log := logarithm(minus(number(1), times(x, x)))
		nodes = append(nodes, minus(over(log, times(number(-halfRange), logarithm(number(2)))), number(1)))
		values = append(values, over(y, x))
	}
	return interpolate(nodes, values)
}
