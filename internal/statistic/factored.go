package statistic

import (
	"math"

	"github.com/fairkl/fairkl-go/internal/compensated"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/kernel"
	"github.com/fairkl/fairkl-go/internal/lowrank"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// contract is the error that a result in T may have, relative to its scale.
func contract[T dense.Float]() float64 { return dense.Pick[T](1e-5, 1e-11) }

// leastFactoredCycles is the cost of tiles below which even planning a factor would show.
const leastFactoredCycles = 30_000

// tileCycles is the rough cost of half of an n × n matrix. It is the same on
// every back end, so that all take the same path and draw the same permutations.
func tileCycles[T dense.Float](n, depth int) float64 {
	const rowCycles = 110 // packing, margins and the ragged diagonal
	return float64(n) * (rowCycles + float64(n)/2*(float64(depth)/2+8)*float64(dense.SizeOf[T]())/32)
}

// depth is the number of columns that an entry costs as much as, which also bounds what a row holds.
func (s Sample[T]) depth() int { return s.Kernel.Depth(s.Data.Cols) }

// withFactors has attempt try each kind of factor until its bounds hold.
// It returns lowrank.ErrTooCostly if the job is one for tiles.
func withFactors(c engine.Call, d lowrank.Demand, attempt func(lowrank.Demand) error) error {
	if d.Cycles < leastFactoredCycles {
		return lowrank.ErrTooCostly
	}
	defer c.Arena.Rewind(c.Arena.Mark())
	err := attempt(d)
	if err == errImprecise {
		d.Anchored, d.Tolerance, d.Cycles = true, d.Tolerance/4, d.Cycles/8
		err = attempt(d)
	}
	if needsCare(err) {
		return lowrank.ErrTooCostly
	}
	return err
}

// factorBoth starts with the wider side, which is the likelier to have no factor.
func factorBoth[T dense.Float](c engine.Call, samples [2]Sample[T], d lowrank.Demand) (factors [2]*lowrank.Factor, err error) {
	for _, s := range widerFirst(&samples) {
		own := d
		own.EachRow = d.EachRow && !samples[s].Kernel.IsLinear() // which is exact
		if factors[s], err = lowrank.New(c, samples[s].Kernel, own, samples[s].Data); err != nil {
			break
		}
	}
	return factors, err
}

// alignmentCycles returns the cost of a request by tiles.
func alignmentCycles[T dense.Float](samples [2]Sample[T], r Request) float64 {
	n, depths := samples[0].Data.Rows, [2]int{samples[0].depth(), samples[1].depth()}
	cycles := tileCycles[T](n, depths[0]) + tileCycles[T](n, depths[1])
	if r.permutations > 0 {
		cycles += planTiles[T](n, depths, r.permutations).cycles
	}
	return cycles
}

// alignFactors is align for two matrices of low rank, if that takes less than the given cycles.
func alignFactors[T dense.Float](c engine.Call, samples [2]Sample[T], r Request, cycles float64) (a alignment, err error) {
	// Each side's error counts once, relative to its norm.
	n, tolerance := samples[0].Data.Rows, 0.4*contract[T]()
	own := r.Normalized || r.Debiased || r.isTest()
	if own && cycles < 2*leastFactoredCycles { // each side's moments with itself double the fixed cost
		return a, lowrank.ErrTooCostly
	}
	demand := lowrank.Demand{Tolerance: tolerance / 2, Cycles: cycles, Shortest: r.permutations > 0}
	err = withFactors(c, demand, func(d lowrank.Demand) error {
		factors, err := factorBoth(c, samples, d)
		if err != nil {
			return err
		}
		run := lowrank.NewRun(0, n)
		var shuffles plan
		job := func() float64 {
			if r.permutations > 0 {
				shuffles = planFactors(n, factors, r.permutations)
			}
			return float64(n)*lowrank.MeasureCycles(factors[0], factors[1], own) + shuffles.cycles
		}
		if err := lowrank.Settle(c, d, job, factors[:]...); err != nil {
			return err
		}
		all := job()
		share := 1 - shuffles.cycles/all
		moments, err := lowrank.Measure(c.Part(0, share), run, factors[0], factors[1], own)
		if err != nil {
			return err
		}
		margins := moments[0].Margins(c.Arena)
		a = alignment{kl: factoredProduct(moments[0], margins[0], margins[1], r.Debiased)}
		for s, norm := range [2]*float64{&a.kk, &a.ll} {
			f, m := factors[s], margins[s]
			biased := m.Trace * m.Trace / float64(max(f.Rank, 1)) // at the least
			if *norm = biased; own {
				biased, a.diagonals[s].squares = moments[1+s].Centered(m, m)
				*norm, a.diagonals[s].sum = factoredProduct(moments[1+s], m, m, r.Debiased), m.Trace
			}
			rounding := 2*f.Rounding*math.Sqrt(m.Raw*math.Sqrt(biased)) + run.Rounding()*m.Raw*math.Sqrt(biased / *norm)
			if !(*norm > underflow[float64]() && f.Residual+rounding <= tolerance*math.Sqrt(*norm)) {
				return errImprecise
			}
		}
		if a.rounding = lowrank.Epsilon; r.permutations > 0 {
			a.permuted, err = permuteFactors(c.Part(share, 1), shuffles, factors, margins, r)
		}
		if err != nil {
			return err
		}
		return engine.Finite(a.kl, a.kk, a.ll)
	})
	return a, err
}

func factoredProduct(m lowrank.Moments, x, y lowrank.Margin, debiased bool) float64 {
	whole, diagonals := m.Centered(x, y)
	if n := m.Data[0]; debiased {
		return whole + x.Trace*y.Trace/((n-1)*(n-2)) - diagonals*n/(n-2)
	}
	return whole
}

// factoredDiscrepancy is MMD² as the squared distance between the mean features.
func factoredDiscrepancy[T dense.Float](c engine.Call, spec kernel.Spec, x, y dense.Matrix[T], debiased bool, cycles float64) (value float64, err error) {
	// The scale is a tenth of the range, and the three means count four times in all.
	tolerance := contract[T]() / 40
	demand := lowrank.Demand{Tolerance: tolerance / 2, EachRow: true, Cycles: cycles}
	err = withFactors(c, demand, func(d lowrank.Demand) error {
		f, err := lowrank.New(c, spec, d, x, y)
		if err != nil {
			return err
		}
		if err := lowrank.Settle(c, d, func() float64 { return float64(x.Rows+y.Rows) * f.Cycles }, f); err != nil {
			return err
		}
		if !(f.Worst+2*f.Rounding*f.Range <= tolerance*f.Range) {
			return errImprecise
		}
		value = 0
		difference, share := engine.Zeros[float64](c.Arena, f.Rank), float64(x.Rows)/float64(x.Rows+y.Rows)
		for s, run := range [2]lowrank.Run{lowrank.NewRun(0, x.Rows), lowrank.NewRun(x.Rows, y.Rows)} {
			sums, err := sumBands([2]engine.Call{c.Part(0, share), c.Part(share, 1)}[s], run, f)
			if err != nil {
				return err
			}
			n := float64(run.Count)
			for k := range difference {
				difference[k] = sums[1+k]/n - difference[k]
			}
			if debiased {
				value -= lowrank.NewMargin(c.Arena, sums).Trace / (n * (n - 1))
			}
		}
		value += compensated.Dot(difference, difference)
		return engine.Finite(value)
	})
	return value, err
}

func sumBands(c engine.Call, run lowrank.Run, f *lowrank.Factor) ([]float64, error) {
	total, err := lowrank.Sum(c, run, f.Cycles, 1, f.Height(), func(a *engine.Arena, sums dense.Matrix[float64]) func(lowrank.Rows) {
		room := lowrank.NewBands(a, f.Height())
		return func(rows lowrank.Rows) {
			band := f.Fill(room, rows, a)
			simd.For[float64]().MatVec(sums.Data, band, band.Row(0))
		}
	})
	return total.Data, err
}
