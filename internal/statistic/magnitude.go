package statistic

import "math"

// magnitude is the number fraction·2^exponent. The factors of a gradient, such
// as 1/σ², can be far out of range where their product is not.
type magnitude struct{ fraction, exponent float64 }

func magnitudeOf(x float64) magnitude {
	fraction, exponent := math.Frexp(x)
	return magnitude{fraction, float64(exponent)}
}

func powerOfTwo(exponent float64) magnitude { return magnitude{1, exponent} }

func (m magnitude) times(other magnitude) magnitude {
	return magnitude{m.fraction * other.fraction, m.exponent + other.exponent}
}

func (m magnitude) over(other magnitude) magnitude {
	return magnitude{m.fraction / other.fraction, m.exponent - other.exponent}
}

// halves returns two finite numbers to multiply by in turn.
func (m magnitude) halves() (first, second float64) {
	const beyondRange = 1000
	exponent := min(max(m.exponent, -2*beyondRange), 2*beyondRange)
	half := math.Floor(exponent / 2)
	return timesPower(m.fraction, exponent-half), timesPower(1, half)
}
