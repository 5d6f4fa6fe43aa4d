package simd

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/fairkl/fairkl-go/asm"
	"github.com/fairkl/fairkl-go/internal/dense"
)

// epsilon is the distance from 1 to the next number.
func epsilon[T dense.Float]() float64 { return dense.Pick[T](0x1p-23, 0x1p-52) }

func largest[T dense.Float]() T { return T(dense.Pick[T](math.MaxFloat32, math.MaxFloat64)) }

// magnitudes samples (0, limit]: evenly up to 1 and up to the limit, in every
// binade of normal numbers, and beside the multiples of ¼, where reductions switch.
func magnitudes[T dense.Float](limit float64) []T {
	random := rand.New(rand.NewPCG(5, 6))
	xs := []T{T(limit)}
	for range 1 << 13 {
		xs = append(xs, T(1-random.Float64()), T(min(limit, 1024)*(1-random.Float64())))
	}
	for binade := 2 * math.Exp2(float64(MinExponent[T]())); binade < limit; binade *= 2 {
		for range dense.Pick[T](32, 4) {
			xs = append(xs, T(min(binade*(1+random.Float64()), limit)))
		}
	}
	for x := 0.25; x < min(limit, 1024); x += 0.25 {
		xs = append(xs, T(x*(1-epsilon[T]())), T(x), T(x*(1+epsilon[T]())))
	}
	return xs
}

func negated[T dense.Float](xs []T) []T {
	xs = slices.Clone(xs)
	for i := range xs {
		xs[i] = -xs[i]
	}
	return xs
}

func row[T dense.Float](xs []T) dense.Matrix[T] { return dense.Of(1, len(xs), xs) }

func exps[T dense.Float](r *asm.Routines[T], xs []T, floor, shift T) []T {
	got := make([]T, len(xs))
	r.Exp(row(got), row(xs), floor, shift)
	return got
}

// measure logs the worst error and holds it to bound. Both are in units of
// epsilon, and relative to the true value or to least, whichever is greater.
func measure[T dense.Float](t *testing.T, name string, xs, got []T, reference func(x float64) wide, least, bound float64) {
	var worst float64
	var at T
	for i, x := range xs {
		want := reference(float64(x))
		miss := math.Abs(want.plus(-float64(got[i])).high) / max(math.Abs(want.high), least) / epsilon[T]()
		if miss > worst || math.IsNaN(miss) {
			worst, at = miss, x
		}
	}
	t.Logf("%s: %.2f ε at %v, of %d points", name, worst, at, len(xs))
	if !(worst <= bound) {
		t.Errorf("%s: the bound is %v ε", name, bound)
	}
}

func TestExpError(t *testing.T) { onBackends(t, expError[float32], expError[float64]) }

func expError[T dense.Float](t *testing.T, r *asm.Routines[T]) {
	floor := MinExponent[T]()
	xs := negated(magnitudes[T](float64(-floor - 1)))
	plain, cancelling := dense.Pick[T](2.5, 1), dense.Pick[T](5.5, 1.25)
	if r == Of[T](&generic) {
		plain, cancelling = 1, dense.Pick[T](1.0, 24) // its table of powers is rounded to float64
	}
	for _, test := range []struct {
		name                string
		shift, least, bound float64
	}{
		{"2^x", 0, 0, plain},
		{"2^x − 1", 1, 0, cancelling},
		// These pass through 0, so their scale is their value at x = 0.
		{"2^x − 1023/1024", 1023. / 1024, 1. / 1024, cancelling},
		{"2^x − 5/8", 5. / 8, 3. / 8, cancelling},
	} {
		reference := func(x float64) wide { return wideExp(x, test.shift) }
		measure(t, test.name, xs, exps(r, xs, floor, T(test.shift)), reference, test.least, test.bound)
	}
}

func TestExpLimits(t *testing.T) { onBackends(t, expLimits[float32], expLimits[float64]) }

func expLimits[T dense.Float](t *testing.T, r *asm.Routines[T]) {
	positive := append(magnitudes[T](float64(largest[T]())), 0, T(dense.Pick[T](0x1p-149, 0x1p-1074)), T(math.Inf(1)))
	xs := slices.Concat(positive, negated(positive))
	for _, floor := range []T{MinExponent[T](), -40} {
		ceiling := T(math.Exp2(float64(floor)))
		if floor == MinExponent[T]() {
			ceiling = 0
		}
		shifted := exps(r, xs, floor, 0.5)
		for i, got := range exps(r, xs, floor, 0) {
			switch x := xs[i]; {
			case !(0 <= got && got <= 1),
				x >= 0 && (got != 1 || shifted[i] != 0.5),
				x <= floor && (got > ceiling || shifted[i] != T(got-0.5)),
				x < floor+1 && float64(got) > math.Exp2(float64(floor+1)),
				x >= floor+1 && x < 0 && x == T(int(x)) && float64(got) != math.Ldexp(1, int(x)):
				t.Fatalf("floor %v: 2^%v is %v, and %v with a shift of ½", floor, x, got, shifted[i])
			}
		}
	}

	total, vanishing := []float64{0}, slices.Repeat([]T{MinExponent[T](), -1e4, -largest[T](), T(math.Inf(-1)), 0}, 59)
	if r.ExpSum(total, row(vanishing), MinExponent[T](), 0); total[0] != 59 {
		t.Errorf("ExpSum gives %v for 59 ones among zeros", total[0])
	}
}

func TestCosError(t *testing.T) { onBackends(t, cosError[float32], cosError[float64]) }

func cosError[T dense.Float](t *testing.T, r *asm.Routines[T]) {
	xs := append(magnitudes[T](float64(largest[T]())), 0)
	got, mirrored := make([]T, len(xs)), negated(xs)
	r.Cos(row(got), row(xs), 1)
	measure(t, "cos 2πx", xs, got, wideCos, 1, 1.5)
	if r.Cos(row(mirrored), row(mirrored), 1); !slices.Equal(got, mirrored) {
		t.Error("Cos is not even")
	}
}
