// Package statistic reduces kernel matrices to numbers, without storing them.
//
// Each statistic first takes the quick way, in the caller's precision, and
// learns from its own sums whether they have cancelled or left the range of
// the type. Only then does it repeat the work with more care.
package statistic

import (
	"errors"
	"math"

	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/kernel"
)

// errImprecise says that a result may miss the accuracy contract.
var errImprecise = errors.New("imprecise")

// needsCare reports whether a second, careful attempt may mend err.
func needsCare(err error) bool { return err == errImprecise || err == engine.ErrNotFinite }

// Request says what is wanted of two Gram matrices.
type Request struct {
	Debiased bool
	// Normalized asks for CKA rather than HSIC.
	Normalized bool

	// careful marks the second attempt, which has to accept its result.
	careful bool

	// A test wants the diagonals for the gamma approximation, or permutations.
	gamma        bool
	permutations int
	seed         uint32
}

func (r Request) isTest() bool { return r.gamma || r.permutations > 0 }

// alignment is the inner products of two centered Gram matrices K and L.
type alignment struct {
	kl, kk, ll float64
	// exponent makes up for scaling K and L: the true ⟨K, L⟩ is kl·2^exponent.
	exponent float64

	// The rest is for tests. permuted has kl, as observed and then for each permutation.
	permuted  []float64
	diagonals [2]struct{ sum, squares float64 }
	rounding  float64 // of the type that the sums were taken in
}

// Products is the inner products of the Pairs of two centered Gram matrices, of
// which the first is in units of 2^Exponent.
type Products struct {
	OfPairs  [3]float64
	Exponent float64
}

// Value returns the statistic for n rows.
func (p Products) Value(n int, r Request) float64 {
	return alignment{kl: p.OfPairs[0], kk: p.OfPairs[1], ll: p.OfPairs[2], exponent: p.Exponent}.value(n, r)
}

// timesPower returns x·2^exponent, which may be in range where the power is not.
func timesPower(x, exponent float64) float64 {
	whole, fraction := math.Modf(exponent)
	return math.Ldexp(x*math.Exp2(fraction), int(whole))
}

// statistic is value, with what was left out of the kernels put back.
func (a alignment) statistic(n int, kx, ky kernel.Spec, r Request) float64 {
	value := a.value(n, r)
	if !r.Debiased && kx.IsPositive() && ky.IsPositive() {
		value = max(value, 0) // only rounding makes it negative
	}
	for _, spec := range [2]kernel.Spec{kx, ky} {
		if spec.IsLinear() && !r.Normalized {
			value *= spec.Scale
		}
	}
	return value
}

// value returns the statistic for n rows.
func (a alignment) value(n int, r Request) float64 {
	// A kernel this faint is 0 even in the extended precision that defines the contract.
	const leastExponent = -8222
	switch rows := float64(n); {
	case a.kl == 0 || a.exponent < leastExponent:
		return 0
	case r.Normalized:
		return min(max(a.kl/math.Sqrt(a.kk)/math.Sqrt(a.ll), -1), 1)
	case r.Debiased:
		return timesPower(a.kl/(rows*(rows-3)), a.exponent)
	default:
		return timesPower(a.kl/(rows*rows), a.exponent)
	}
}
