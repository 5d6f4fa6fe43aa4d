package statistic

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/fairkl/fairkl-go/internal/centering"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/kernel"
	"github.com/fairkl/fairkl-go/internal/lowrank"
)

// gradientCost is how many times as long tiles take for a gradient as for a value.
const gradientCost = 2.5

// differentiateFactors is differentiate for two matrices of low rank, if that takes less than the given cycles.
func differentiateFactors[F, T dense.Float](c engine.Call, g dependenceGradient[F], samples [2]Sample[T], cycles float64) (a alignment, err error) {
	x, n := samples[0], samples[0].Data.Rows
	err = withFactors(c, gradientDemand[T](x.Kernel, cycles), func(d lowrank.Demand) error {
		factors, err := factorBoth(c, samples, d)
		if err != nil {
			return err
		}
		field := lowrank.Field{Weights: []*lowrank.Factor{factors[1]}}
		if field.Directions, err = lowrank.NewDirections(c, x.Kernel, x.Data); err != nil {
			return err
		}
		if g.Normalized {
			field.Weights = append(field.Weights, factors[0])
		}
		if !x.Kernel.IsLinear() {
			field.Slopes = factors[0]
		}
		job := func() float64 {
			return float64(n) * (lowrank.MeasureCycles(factors[0], factors[1], true) + 2*field.Cycles())
		}
		if err := lowrank.Settle(c, d, job, factors[:]...); err != nil {
			return err
		}
		// The slopes, the weights and CKA's factors get a third of the contract each.
		run, tolerance := lowrank.NewRun(0, n), contract[T]()/3
		if !(field.SlopeError(run) <= tolerance) {
			return errImprecise
		}

		pulling := float64(n) * field.Cycles() / job()
		first, second := 1-2*pulling, 1-pulling
		moments, err := lowrank.Measure(c.Part(0, first), run, factors[0], factors[1], true)
		if err != nil {
			return err
		}
		margins := moments[0].Margins(c.Arena)
		for p, product := range [3]*float64{&a.kl, &a.kk, &a.ll} {
			*product = factoredProduct(moments[p], margins[Pairs[p][0]], margins[Pairs[p][1]], g.Debiased)
		}
		if err := engine.Finite(a.kl, a.kk, a.ll); err != nil {
			return err
		}
		norms := [2]float64{a.kk, a.ll}
		// exact reports whether each row of a side's centered matrix is right, beside
		// their root mean square, if no row of features has a squared length above longest.
		exact := func(s int, longest, reach float64) bool {
			f := factors[s]
			rounding := (2*f.Rounding + reach*run.Rounding()) * math.Sqrt(longest) * math.Sqrt(margins[s].Raw)
			return norms[s] > underflow[float64]() && 2*math.Sqrt(f.Worst*f.Residual)+rounding <= tolerance*math.Sqrt(norms[s]/float64(n))
		}
		for s, m := range margins {
			if !exact(s, m.Raw/float64(n), 1) {
				return errImprecise
			}
		}

		sources, err := field.Sources(c.Part(first, second), run)
		if err != nil {
			return err
		}
		var perRow, overall float64
		if g.Debiased {
			perRow, overall = centering.Weights(n, true)
		}
		w, _ := g.weights(a)
		for place, scale := range []float64{w.l, w.k}[:len(field.Weights)] {
			if !exact(1-place, sources.Longest[place], field.Reach) {
				return errImprecise
			}
			sources.Center(c.Arena, place*factors[1].Height(), margins[1-place], scale, perRow, overall)
		}
		return storeField(c.Part(second, 1), g.dst, &field, sources, w.factor.times(slopeUnit(x.Kernel)))
	})
	return a, err
}

// gradientDemand returns what the factors for a gradient aim at.
func gradientDemand[T dense.Float](spec kernel.Spec, cycles float64) lowrank.Demand {
	if spec.Kind != kernel.Gaussian && !spec.IsLinear() {
		cycles = 0 // there is no Field for its slopes
	}
	// This is enough for the widest directions and, in float32, for weights far
	// below the kernel's range. A digit more adds little to the rank.
	return lowrank.Demand{Tolerance: contract[T]() / dense.Pick[T](1000., 400.), EachRow: true, Cycles: cycles, Shortest: true}
}

// pullFactorsApart writes the gradient of MMD² for a Gaussian of low rank, if that takes less than the given cycles.
func pullFactorsApart[T dense.Float](c engine.Call, dst dense.Matrix[T], spec kernel.Spec, x, y dense.Matrix[T], debiased bool, cycles float64) error {
	return withFactors(c, gradientDemand[T](spec, cycles), func(d lowrank.Demand) (err error) {
		var field lowrank.Field
		if field.Slopes, err = lowrank.New(c, spec, d, x, y); err != nil {
			return err
		}
		if field.Directions, err = lowrank.NewDirections(c, spec, x, y); err != nil {
			return err
		}
		runs, rows := [2]lowrank.Run{lowrank.NewRun(0, x.Rows), lowrank.NewRun(x.Rows, y.Rows)}, float64(2*x.Rows+y.Rows)
		if err := lowrank.Settle(c, d, func() float64 { return rows * field.Cycles() }, field.Slopes); err != nil {
			return err
		}
		if !(field.SlopeError(runs[0])+field.SlopeError(runs[1]) <= 0.8*contract[T]()) {
			return errImprecise
		}
		share := float64(x.Rows) / rows
		own, err := field.Sources(c.Part(0, share), runs[0])
		if err != nil {
			return err
		}
		other, err := field.Sources(c.Part(share, 1-share), runs[1])
		if err != nil {
			return err
		}
		ownPairs, otherPairs := pairCount(engine.Shape{Rows: x.Rows, Cols: x.Rows}, debiased), float64(x.Rows)*float64(y.Rows)
		floats.AddScaled(own.Data, -ownPairs/otherPairs, other.Data)
		return storeField(c.Part(1-share, 1), dst, &field, own, magnitudeOf(2/ownPairs).times(slopeUnit(spec)))
	})
}

// storeField writes factor times the field at each row of the first sample to dst.
func storeField[T dense.Float](c engine.Call, dst dense.Matrix[T], field *lowrank.Field, sources lowrank.Sources, factor magnitude) error {
	first, second := factor.times(magnitudeOf(field.Unit)).halves()
	err := field.Pull(c, lowrank.NewRun(0, dst.Rows), sources, func(rows lowrank.Rows, col int, pulls []float64) {
		out := dst.Data[rows.First*dst.Stride+col:]
		for i, pull := range pulls {
			out[i*dst.Stride] = T(pull * first * second)
		}
	})
	if err == nil {
		_, err = engine.Largest(dst)
	}
	return err
}
