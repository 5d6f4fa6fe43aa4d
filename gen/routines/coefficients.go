package routines

import "math/big"

// The arithmetic here is exact, so every machine generates the same bits.

// seriesTerms is more terms of a series here than float64 can tell from all.
const seriesTerms = 40

// taylor returns the series of exp(rate·x).
func taylor(rate float64) []*big.Rat {
	series := []*big.Rat{big.NewRat(1, 1)}
	for k := range int64(seriesTerms - 1) {
		term := new(big.Rat).SetFloat64(rate)
		series = append(series, term.Mul(term, series[k]).Mul(term, big.NewRat(1, k+1)))
	}
	return series
}

// economize shortens a power series to the given number of terms for
// |x| ≤ radius. It cancels the highest term with a Chebyshev polynomial, over
// and over, which comes close to the least possible maximum error.
func economize(series []*big.Rat, radius *big.Rat, terms int) []float64 {
	radiusSquared := new(big.Rat).Mul(radius, radius)
	for n := len(series) - 1; n >= terms; n-- {
		// Going down two powers in Tₙ(x/radius) multiplies the coefficient by this ratio.
		term := new(big.Rat).Set(series[n])
		for k := n; k >= 2; k -= 2 {
			term.Mul(term, big.NewRat(int64(-k*(k-1)), int64(n*n-(k-2)*(k-2)))).Mul(term, radiusSquared)
			series[k-2].Sub(series[k-2], term)
		}
	}
	rounded := make([]float64, terms)
	for k := range rounded {
		rounded[k], _ = series[k].Float64()
	}
	return rounded
}
