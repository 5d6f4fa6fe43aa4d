package lowrank

import (
	"math"
	"slices"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/kernel"
	"github.com/fairkl/fairkl-go/internal/simd"
	"github.com/fairkl/fairkl-go/internal/solve"
)

// pivots is a pivoted Cholesky factorisation of the kernel between a few points,
// each of which stands for some rows.
//
// What is factored is k(x, y) − k(x, o) − k(o, y) + k(o, o), for the weightiest
// point o, the anchor. It has the same features less o's, and unlike k it is small
// where k is nearly constant.
type pivots struct {
	solve.Pivoted
	Factor
	anchor  int
	survey  kernel.Survey
	toward  []float64 // k(x, o) − k(o, o)/2, for each point
	noise   float64   // of an entry
	allowed float64
}

func pivotCycles(points, depth int) float64 {
	m := float64(points)
	return 5000 + m*m*(20+float64(depth)/8+m/16)
}

// newPivots stops when the points' residuals are a given share of what d allows.
func newPivots(c engine.Call, spec kernel.Spec, points dense.Matrix[float64], weights []float64, d Demand, share float64) (p pivots, err error) {
	p.anchor, p.survey = slices.Index(weights, slices.Max(weights)), kernel.NewSurvey(spec, points, points)
	k, err := p.anchoredGram(c, spec, points)
	if err != nil {
		return p, err
	}
	residuals, means := engine.Take[float64](c.Arena, k.Rows), engine.Zeros[float64](c.Arena, k.Rows)
	simd.For[float64]().MatVec(means, k, weights)
	var rows, trace, total float64
	for i, weight := range weights {
		residuals[i] = k.Row(i)[i]
		rows, trace, total = rows+weight, trace+weight*residuals[i], total+weight*means[i]
	}
	variance, largest := trace/rows-total/(rows*rows), slices.Max(residuals)
	if p.Pivoted, err = solve.PivotedCholesky(c, k, max(d.allowance(variance, p.Range, k.Rows)*share/largest, Epsilon)); err != nil {
		return p, err
	}
	for p.Rank = 0; ; p.Rank++ {
		p.Residual, p.Worst, p.allowed = 0, 0, d.allowance(variance, p.Range, p.Rank)
		for _, i := range p.Order {
			if i != p.anchor {
				p.Residual, p.Worst = p.Residual+weights[i]*(math.Abs(residuals[i])+p.noise), max(p.Worst, math.Abs(residuals[i])+p.noise)
			}
		}
		if p.Rank == p.U.Rows || p.Worst <= max(p.allowed*share, 2*p.noise) || !d.EachRow && p.Residual <= p.allowed*share*rows {
			p.Rounding = 4 * Epsilon
			return p, nil
		}
		for place, feature := range p.U.Row(p.Rank) {
			residuals[p.Order[place]] -= feature * feature
		}
	}
}

func (p *pivots) anchoredGram(c engine.Call, spec kernel.Spec, points dense.Matrix[float64]) (k dense.Matrix[float64], err error) {
	k = engine.TakeMatrix[float64](c.Arena, points.Rows, points.Rows)
	if err := Tabulate(c, k, spec, p.survey, points, points); err != nil {
		return k, err
	}
	least, greatest := engine.Bounds(k)
	if p.Range, p.noise = greatest-least, 4*Epsilon*max(-least, greatest, p.survey.Baseline); !(p.Range > 0x1p-300 && p.Range < 0x1p300) {
		return k, ErrTooCostly
	}
	p.toward = engine.Take[float64](c.Arena, k.Rows)
	for i, entry := range k.Row(p.anchor) {
		p.toward[i] = entry - k.Row(p.anchor)[p.anchor]/2
	}
	simd.For[float64]().Offset(k, k, 0, 1, p.toward, p.toward)
	for i := range k.Rows {
		k.Row(i)[p.anchor], k.Row(p.anchor)[i] = 0, 0
	}
	return k, nil
}

// Tabulate writes the kernel between x and y to dst, less survey's typical entry.
func Tabulate[T dense.Float](c engine.Call, dst dense.Matrix[T], spec kernel.Spec, survey kernel.Survey, x, y dense.Matrix[T]) error {
	defer c.Arena.Rewind(c.Arena.Mark())
	m, err := kernel.Prepare(c, spec, x, y)
	if err != nil {
		return err
	}
	m.SubtractTypical(c.Arena, survey)
	grid := engine.NewStoreGrid[T](x.Rows, y.Rows, x.Cols, false)
	return engine.Each(c, grid.Work(), engine.Func(func(t engine.Task) {
		scratch := engine.NewScratch[T](t.Arena, &grid)
		for at := range grid.At(t.Index).Tiles {
			m.Store(engine.In(dst, at), scratch.For(at), at, t.Arena)
		}
	}))
}
