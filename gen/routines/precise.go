package routines

import "math/big"

// Arithmetic with far more digits than float64 has, and the same ones on every machine.

const digits = 320 // in bits

func number(x float64) *big.Float      { return big.NewFloat(x).SetPrec(digits) }
func minus(x, y *big.Float) *big.Float { return new(big.Float).Sub(x, y) }
func times(x, y *big.Float) *big.Float { return new(big.Float).Mul(x, y) }
func over(x, y *big.Float) *big.Float  { return new(big.Float).Quo(x, y) }

// oddSeries returns the sum of term(k)/(2k + 1), where term(0) is x and term(k) is term(k−1)·ratio(k).
func oddSeries(x *big.Float, ratio func(k float64) *big.Float) *big.Float {
	sum, term := number(0), x
	for k := 0.0; k < 200; k++ {
		sum.Add(sum, over(term, number(2*k+1)))
		term = times(term, ratio(k+1))
	}
	return sum
}

// arctan halves the angle twice, to shorten the series. It is for |x| ≤ 1.
func arctan(x *big.Float) *big.Float {
	for range 2 {
		secant := new(big.Float).Sqrt(minus(times(x, x), number(-1)))
		x = over(x, minus(secant, number(-1)))
	}
	return times(number(4), oddSeries(x, func(float64) *big.Float { return minus(number(0), times(x, x)) }))
}

// erf is for |y| ≤ 4.
func erf(y *big.Float) *big.Float {
	quarterPi := arctan(number(1))
	return over(oddSeries(y, func(k float64) *big.Float { return over(times(y, y), number(-k)) }), quarterPi.Sqrt(quarterPi))
}

// logarithm takes 64th roots, to bring x near 1, and then 2·artanh((x − 1)/(x + 1)).
func logarithm(x *big.Float) *big.Float {
	for range 6 {
		x = new(big.Float).Sqrt(x)
	}
	z := over(minus(x, number(1)), minus(x, number(-1)))
	return times(number(128), oddSeries(z, func(float64) *big.Float { return times(z, z) }))
}

// interpolate returns the polynomial through the values at the nodes, by
// Newton's divided differences. It overwrites values.
func interpolate(nodes, values []*big.Float) []float64 {
	last := len(nodes) - 1
	for order := 1; order <= last; order++ {
		for i := last; i >= order; i-- {
			values[i] = over(minus(values[i], values[i-1]), minus(nodes[i], nodes[i-order]))
		}
	}
	for i := last - 1; i >= 0; i-- {
		for k := i; k < last; k++ {
			values[k] = minus(values[k], times(nodes[i], values[k+1]))
		}
	}
	coefficients := make([]float64, len(values))
	for k, value := range values {
		coefficients[k], _ = value.Float64()
	}
	return coefficients
}
