package statistic

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/mathext"

	"github.com/fairkl/fairkl-go/internal/compensated"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/kernel"
	"github.com/fairkl/fairkl-go/internal/lowrank"
)

// Test is a statistic, its p-value, and its value under each permutation.
type Test struct {
	Statistic, PValue float64
	Null              []float64
}

// DependenceTest compares the HSIC of x and y with that of random pairings of their rows.
func DependenceTest[T dense.Float](c engine.Call, x, y Sample[T], r Request, permutations int, seed uint32) (Test, error) {
	test, _, err := dependenceTest(c, x, y, r, permutations, seed)
	return test, err
}

// dependenceTest also returns the scale of the statistic's error, or 0 if a side is constant.
func dependenceTest[T dense.Float](c engine.Call, x, y Sample[T], r Request, permutations int, seed uint32) (_ Test, scale float64, _ error) {
	r.permutations, r.seed = permutations, seed
	a, err := alignSamples(c, x, y, r)
	test := Test{Statistic: a.statistic(x.Data.Rows, x.Kernel, y.Kernel, r), PValue: 1, Null: make([]float64, permutations)}
	if err != nil || a.permuted == nil {
		return test, 0, err
	}
	a.kl = math.Sqrt(a.kk) * math.Sqrt(a.ll)
	scale = a.statistic(x.Data.Rows, x.Kernel, y.Kernel, r)
	// Tied values differ by their rounding, which is in proportion to the spread of all and to the value itself.
	observed, tie := a.permuted[0], dense.Pick[T](1e-4, 1e-8)
	spread := a.kl/float64(x.Data.Rows) + math.Abs(observed-compensated.Sum(a.permuted)/float64(len(a.permuted)))
	least, reached := observed-tie*(spread+math.Abs(observed)/100), 1
	for k, product := range a.permuted[1:] {
		if a.kl = product; product >= least {
			reached++
		}
		test.Null[k] = a.statistic(x.Data.Rows, x.Kernel, y.Kernel, r)
	}
	test.PValue = float64(reached) / float64(len(a.permuted))
	return test, scale, engine.Finite(test.Statistic, observed, spread)
}

// DiscrepancyTest compares the MMD² of x and y with that of random splits of their rows.
// But for a factor, MMD² is the HSIC of the pooled rows and their labels.
func DiscrepancyTest[T dense.Float](c engine.Call, spec kernel.Spec, x, y dense.Matrix[T], debiased bool, permutations int, seed uint32) (Test, error) {
	rows := x.Rows + y.Rows
	pooled, labels := engine.Gather(c.Arena, dense.Stack[T]{x, y}, rows, func(k int) int { return k }), engine.Zeros[T](c.Arena, rows)
	copy(labels, engine.Bias[T](c.Arena, x.Rows, 1)[:x.Rows])
	linear := kernel.Spec{Kind: kernel.Polynomial, Degree: 1, Scale: 1}
	test, scale, err := dependenceTest(c.Part(0, 0.9), Sample[T]{spec, pooled}, Sample[T]{linear, dense.Of(rows, 1, labels)}, Request{Debiased: debiased}, permutations, seed)
	if err != nil {
		return Test{}, err
	}
	n, m := float64(x.Rows), float64(y.Rows)
	factor := math.Pow((n+m)*(1/n+1/m), 2)
	if debiased {
		factor = (n + m) * (n + m - 3) * (1/(n*(n-1)) + 1/(m*(m-1)) + 2/(n*m))
	}
	for k := range test.Null {
		test.Null[k] *= factor
	}
	// That HSIC will do where its contract is no looser than MMD's, as for wide rows, whose walk is the dearest.
	if tenth := kernel.NewSurvey(spec, x, y).Range / spec.Gain() / 10; !spec.IsLinear() && 0 < scale && scale*factor <= tenth {
		test.Statistic *= factor
		return test, c.Checkpoint(1)
	}
	test.Statistic, err = Discrepancy(c.Part(0.9, 1), spec, x, y, debiased)
	return test, err
}

// GammaTest takes the p-value of the biased HSIC from the gamma distribution with
// the mean and the variance that it has over all permutations.
func GammaTest[T dense.Float](c engine.Call, x, y Sample[T]) (Test, error) {
	r := Request{gamma: true}
	a, err := alignSamples(c, x, y, r)
	test := Test{Statistic: a.statistic(x.Data.Rows, x.Kernel, y.Kernel, r), PValue: 1}
	if err != nil || a.kk == 0 {
		return test, err
	}
	// A centered matrix is the sum of three parts that permutations keep apart: one
	// from its trace, one from the rest of its diagonal, and its U-centered part. These
	// span 1, n − 1 and n(n − 3)/2 dimensions, among which a norm spreads evenly.
	n := float64(x.Data.Rows)
	mean, ofDiagonals, ofRest := 1/(n-1), 1/(n-1), 2/(n*(n-3))
	for s, norm := range [2]float64{a.kk, a.ll} {
		d := a.diagonals[s]
		varying := max(d.squares-d.sum*d.sum/n, 0) * n / (n - 2) / norm
		mean, ofDiagonals, ofRest = mean*d.sum/math.Sqrt(norm), ofDiagonals*varying, ofRest*max(1-varying-d.sum*d.sum/(n-1)/norm, 0)
	}
	// Where all permutations agree, rounding alone must not reject.
	noise := 16 * a.rounding
	variance := ofDiagonals + ofRest + noise*noise
	if value := a.kl / math.Sqrt(a.kk) / math.Sqrt(a.ll); mean > 0 && value > 0 {
		test.PValue = mathext.GammaIncRegComp(mean*mean/variance, value*mean/variance)
	}
	return test, engine.Finite(test.Statistic, test.PValue)
}

// prepareTest adds to the alignment of two sides what a test needs, from the moments that gave it.
func prepareTest[T dense.Float](c engine.Call, a *alignment, samples [2]Sample[T], sides [2]side[T], m *moments, r Request) (err error) {
	a.rounding = dense.Pick[T](0x1p-24, lowrank.Epsilon)
	n := sides[0].n
	for s := range sides {
		sides[s].removeRowEffects(c.Arena, m.sides[s], r.Debiased)
		for i, entry := range m.sides[s].diagonal {
			entry += (m.sides[s].total/float64(n) - 2*m.sides[s].rows[i]) / float64(n)
			a.diagonals[s].sum, a.diagonals[s].squares = a.diagonals[s].sum+entry, a.diagonals[s].squares+entry*entry
		}
	}
	if r.permutations == 0 {
		return nil
	}
	a.permuted, err = permute(c, *a, samples, &sides, r)
	return cmp.Or(err, engine.Finite(a.permuted...)) // unlike the moments, these take the diagonals in T
}

// permute returns the inner product of two centered sides, as observed and under each permutation.
func permute[T dense.Float](c engine.Call, a alignment, samples [2]Sample[T], sides *[2]side[T], r Request) ([]float64, error) {
	n, tolerance := sides[0].n, contract[T]()/3
	best := planTiles[T](n, [2]int{samples[0].depth(), samples[1].depth()}, r.permutations)
	for _, s := range [2]int{1, 0} {
		allowed := tolerance * math.Sqrt([2]float64{a.kk, a.ll}[s])
		if r.Debiased && 256*a.rounding*math.Sqrt(a.diagonals[s].squares) > allowed*float64(n) {
			continue // an outlier would drag the features' mean so far that their products cancel
		}
		demand := lowrank.Demand{Tolerance: tolerance / 2, Cycles: 2 * tileCycles[T](n, samples[s].depth()), Anchored: true}
		f, err := lowrank.New(c, samples[s].Kernel, demand, samples[s].Data)
		if err == nil {
			err = lowrank.Settle(c, demand, func() float64 { return float64(n) * f.Cycles }, f)
		}
		if err != nil || f.Rank == 0 || !(f.Residual <= allowed) {
			continue
		}
		if p := planColumns[T](n, samples[1-s].depth(), f.Rank, r.permutations); p.cycles < best.cycles {
			return permuteColumns(c, p, samples[1-s], &sides[1-s], centeredFeatures[T](c.Arena, f, n), r)
		}
	}
	return permuteTiles(c, best, samples, sides, r)
}
