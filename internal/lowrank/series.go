package lowrank

import (
	"math"
	"slices"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// Mehler's formula expands a Gaussian on one column. With t in units of σ and
// any ρ in (0, 1), exp(−(t − u)²/2) is the sum over k of φₖ(t)·φₖ(u), where
//
//	φₖ(t) = (1 − ρ²)^¼ · exp(−(1 − ρ)t²/2) · ρ^(k/2) · Heₖ(t·√((1 − ρ²)/ρ)) / √k!
//
// By Cramér's inequality for Hermite polynomials, the squares from k = r on sum to at most
//
//	√((1 + ρ)/(1 − ρ)) · ρʳ · exp(κt²),  with κ = (1 − ρ)²/2ρ.
//
// So a histogram of t bounds the residual before any feature is made.

// longestSeries keeps products of features above the subnormal numbers.
const longestSeries = 512

func newSeries[T dense.Float](c engine.Call, sigma float64, x dense.Stack[T], d Demand) (*Factor, error) {
	h, err := newHistogram(c, x)
	if err != nil {
		return nil, err
	}
	reach := h.radius / sigma
	if !(reach > 0x1p-150 && reach < longestSeries/4) {
		return nil, ErrTooCostly
	}
	f, rho := h.shortestSeries(reach, d)
	if f.Rank > longestSeries {
		return nil, ErrTooCostly
	}
	f.Rounding, f.Cycles = Epsilon*float64(8+2*f.Rank), 12+0.6*float64(f.Rank)

	// In terms of u, the exponent of φ₀ is a constant less u².
	unit := math.Sqrt((1 - rho) * math.Log2E / 2)
	alpha, beta := engine.Take[float64](c.Arena, f.Rank-1), engine.Take[float64](c.Arena, f.Rank-1)
	for k := range alpha {
		alpha[k], beta[k] = math.Sqrt((1-rho*rho)/float64(k+1))/unit, -rho*math.Sqrt(float64(k)/float64(k+1))
	}
	constant := engine.Bias(c.Arena, BandRows, math.Log1p(-rho*rho)*math.Log2E/4)
	zeros := engine.Zeros[float64](c.Arena, BandRows)
	f.fill = func(band dense.Matrix[float64], rows Rows, a *engine.Arena) {
		routines, first := simd.For[float64](), band.View(1, 0, 1, rows.Count)
		u, exponent := dense.Of(1, rows.Count, gather(a, x, rows).Data), engine.TakeMatrix[float64](a, 1, rows.Count)
		routines.Offset(u, u, h.middle, unit/sigma, zeros, zeros)
		copy(exponent.Data, constant)
		routines.SubtractSquares(exponent.Data, u)
		routines.Exp(first, exponent, simd.MinExponent[float64](), 0)
		routines.Recurrence(band, u.Data, alpha, beta) // the row of ones stands in for φ₋₁
		if reach < 1 {
			routines.Exp(first, exponent, simd.MinExponent[float64](), 1) // φ₀ is nearly 1, and only the rest counts
		}
	}
	return &f, nil
}

// shortestSeries tries a few ρ on values that lie within reach·σ of their middle.
func (h *histogram) shortestSeries(reach float64, d Demand) (best Factor, bestRho float64) {
	const step, steps = 2.5, 12 // in the exponent κ·reach²
	var variance float64        // about half of it, from the distance to the fullest bin
	var growth, weights [bins]float64
	mode := slices.Index(h.counts[:], slices.Max(h.counts[:]))
	for b, n := range h.counts {
		distance, edge := float64(b-mode)*2*reach/bins, float64(max(b+1-bins/2, bins/2-b))*2/bins
		variance += n / h.rows * distance * distance / (2 + distance*distance)
		growth[b], weights[b] = math.Exp(step*edge*edge), n/h.rows
	}
	best = Factor{Rank: math.MaxInt}
	span, guess := -math.Expm1(-2*reach*reach), int(12+4*reach)
	allowed := d.allowance(1.75*variance, span, guess)
	for k := 1.0; k <= steps; k++ {
		var mean float64
		for b := range weights {
			weights[b] *= growth[b]
			mean += weights[b]
		}
		kappa, worst := k*step/(reach*reach), math.Exp(k*step)
		rho := 1 / (1 + kappa + math.Sqrt(kappa)*math.Sqrt(kappa+2))
		front, bound := math.Sqrt((1+rho)/(1-rho)), mean
		if d.EachRow {
			bound = worst
		}
		if rank := max(int(min(math.Log(allowed/(front*bound))/math.Log(rho), longestSeries))+1, 2); rank < best.Rank {
			tail := front * math.Pow(rho, float64(rank))
			best, bestRho = Factor{Rank: rank, Residual: tail * mean * h.rows, Worst: tail * worst, Range: span}, rho
		}
	}
	return best, bestRho
}
