package routines

import (
	"math"
	"math/big"

	"github.com/fairkl/fairkl-go/gen/vec"
)

func cos(b vec.Builder) {
	dst, src := b.MatrixParam("dst"), b.MatrixParam("src")
	amplitude := b.Broadcast(b.ScalarParam("amplitude"))
	result, poison := b.ScalarResult("poison"), b.Zero()
	mapping(b, unroll(b), dst, src, func(turns vec.Vec) vec.Vec {
		taint(b, poison, turns)
		return cosine(b, turns, amplitude)
	})
	b.StoreFirst(result, b.Fold(b.Add, poison))
}

// cosine returns amplitude·cos(2π·turns). It takes turns, since reducing those is exact at any size.
func cosine(b vec.Builder, turns, amplitude vec.Vec) vec.Vec {
	v := b.Sub(b.Const(0.25), b.Abs(b.Remainder(turns))) // cos 2πr = sin 2π(¼ − |r|)
	return b.Mul(b.Polynomial(b.Mul(v, v), sineCoefficients(b.Type)), b.Mul(v, amplitude))
}

// sineCoefficients approximates p with sin 2πv = v·p(v²), for |v| ≤ ¼.
func sineCoefficients(t vec.Type) []float64 {
	terms := map[vec.Type]int{vec.Float32: 5, vec.Float64: 9}[t]
	series := taylor(2 * math.Pi)[1:]
	for k, c := range series {
		c.Mul(c, big.NewRat([]int64{1, 0, -1, 0}[k%4], 1))
	}
	var even []float64
	for k, c := range economize(series, big.NewRat(1, 4), 2*terms) {
		if k%2 == 0 {
			even = append(even, c)
		}
	}
	return even
}
