package routines

import (
	"math"
	"math/big"
	"slices"
	"testing"
)

func TestEconomizeSubtractsChebyshevPolynomials(t *testing.T) {
	for _, test := range []struct {
		power  int
		radius *big.Rat
		want   []float64
	}{
		{2, big.NewRat(1, 1), []float64{0.5, 0}},                      // T₂ = 2x² − 1
		{4, big.NewRat(1, 1), []float64{-1. / 8, 0, 1, 0}},            // T₄ = 8x⁴ − 8x² + 1
		{4, big.NewRat(1, 1), []float64{3. / 8}},                      // and then T₂
		{5, big.NewRat(1, 2), []float64{0, -5. / 256, 0, 5. / 16, 0}}, // T₅(2x) = 512x⁵ − 160x³ + 10x
		{1, big.NewRat(1, 2), []float64{0, 1}},
	} {
		series := make([]*big.Rat, test.power+1)
		for k := range series {
			series[k] = new(big.Rat)
		}
		series[test.power].SetInt64(1)
		if got := economize(series, test.radius, len(test.want)); !slices.Equal(got, test.want) {
			t.Errorf("x^%d within %v is %v, want %v", test.power, test.radius, got, test.want)
		}
	}
}

// The best n terms for eˣ on [−1, 1] miss by a little over 1/(2ⁿ⁻¹·n!).
func TestEconomizeIsNearlyBest(t *testing.T) {
	for terms := 4; terms <= 10; terms++ {
		coefficients, worst := economize(taylor(1), big.NewRat(1, 1), terms), 0.0
		for x := -1.0; x <= 1; x += 1. / 512 {
			var sum float64
			for _, c := range slices.Backward(coefficients) {
				sum = sum*x + c
			}
			worst = max(worst, math.Abs(sum-math.Exp(x)))
		}
		if ratio := worst * math.Ldexp(math.Gamma(float64(terms+1)), terms-1); !(1 <= ratio && ratio <= 1.2) {
			t.Errorf("%d terms miss by %g, which is %.2f times the bound", terms, worst, ratio)
		}
	}
}
