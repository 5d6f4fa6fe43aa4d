package simd

import (
	"math"

	"github.com/fairkl/fairkl-go/internal/dense"
)

func exp[T dense.Float](dst, src dense.Matrix[T], floor, shift T) {
	for i := range src.Rows {
		out := dst.Row(i)
		for j, x := range src.Row(i) {
			if x > 0 {
				x = 0
			}
			out[j] = T(shiftedExp(float64(x), float64(floor), float64(shift)))
		}
	}
}

func distanceExp[T dense.Float](dst dense.Matrix[T], a, b []T, depth int, scale, floor, shift T) {
	for i := range dst.Rows {
		x, out := a[i/lanes*lanes*depth+i%lanes:], dst.Row(i)
		for j := range out {
			var sum T
			y := b[j/lanes*lanes*depth+j%lanes:]
			for k := 0; k < depth*lanes; k += lanes {
				sum += square(x[k] - y[k])
			}
			out[j] = T(shiftedExp(float64(sum*scale), float64(floor), float64(shift)))
		}
	}
}

func expSum[T dense.Float](total []float64, src dense.Matrix[T], floor, shift T) {
	for i := range src.Rows {
		var sum float64
		for _, x := range src.Row(i) {
			sum += shiftedExp(float64(x), float64(floor), float64(shift))
		}
		total[0] += sum
	}
}

// Scalar code can afford a table, which shortens the polynomial.
const expSteps = 64

var fractionalPowers = func() (powers [expSteps]float64) {
	for i := range powers {
		powers[i] = math.Exp2(float64(i) / expSteps)
	}
	return powers
}()

// shiftedExp returns 2^x − shift, taking 2^x as 0 within one of floor and below.
func shiftedExp(x, floor, shift float64) float64 {
	if x < floor+1 {
		return 0 - shift // never −0
	}
	// Adding this rounds x to a step, and leaves the steps, with the exponent's bias, in the lowest bits.
	const magic = 0x1.8p52/expSteps + 1023
	biased := x + magic
	steps := math.Float64bits(biased)
	power := fractionalPowers[steps%expSteps] * math.Float64frombits(steps/expSteps<<52)
	r := (x - (biased - magic)) * math.Ln2
	square := r * r
	expm1 := r + square*((1./2+r*(1./6))+square*(1./24+r*(1./120)+square*(1./720)))
	return power*expm1 + (power - shift)
}
