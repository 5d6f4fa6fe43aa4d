// Package lowrank writes a kernel matrix as ΦΦᵀ for a Φ with few columns, and
// bounds what that leaves out. Statistics of such a matrix take time linear in n.
//
// Φ is never stored: its rows, the features, are made a band at a time, always
// in float64. They may be shifted by a common vector, which changes ΦΦᵀ only by
// row and column effects. Centering removes those, and so does MMD.
package lowrank

import (
	"errors"
	"math"
	"slices"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/kernel"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// ErrTooCostly says that no factor meets a demand in less time than tiles take.
var ErrTooCostly = errors.New("no cheap factor")

// Epsilon is the relative error of one rounding.
const Epsilon = 0x1p-53

// Demand is what a factor must achieve.
type Demand struct {
	// Tolerance is the most that Residual should be of the centered matrix's
	// norm or, with EachRow, that Worst should be of Range.
	Tolerance float64
	EachRow   bool
	// Cycles is what the job costs without a factor. Little of it is spent on failing.
	Cycles float64
	// Anchored asks for features that are 0 at a typical row. They cost more,
	// but keep their digits where nearly all rows are the same.
	Anchored bool
	// Shortest says that the job is long enough to repay any saving in rank.
	Shortest bool
}

// allowance returns how large the mean residual, or the worst, may be. variance is
// the mean of the centered diagonal, which over √rank is at most the norm over n.
func (d Demand) allowance(variance, span float64, rank int) float64 {
	if d.EachRow {
		return d.Tolerance * span
	}
	return d.Tolerance * variance / math.Sqrt(float64(max(rank, 1)))
}

// Factor is the Φ of K = ΦΦᵀ + E, where E is positive semi-definite. A factor
// aims at its demand from estimates, so its user must check these bounds.
type Factor struct {
	Rank int
	// Residual bounds the trace of E, and so its norm. Worst bounds its entries.
	Residual, Worst float64
	// Range is the least that the entries of K span.
	Range float64
	// Rounding is the error of a row of features, relative to its length.
	Rounding float64
	// Cycles is the rough cost of a row of features.
	Cycles float64
	// Levels is set if the features are looked up by level.
	Levels Levels

	// fill writes all rows of a band but the first and the last.
	fill func(band dense.Matrix[float64], rows Rows, a *engine.Arena)

	// A forecast has only Rank and Cycles. It takes find about search cycles to make the factor.
	find   func(engine.Call) (*Factor, error)
	search float64
	spare  *Factor // if any, is ready to take its place
}

// New factors the kernel between the rows of all samples together. A linear
// kernel's scale is left out. The factor lives in c's arena, and is a forecast of
// Rank and Cycles until it has been through [Settle].
func New[T dense.Float](c engine.Call, spec kernel.Spec, d Demand, samples ...dense.Matrix[T]) (*Factor, error) {
	c, x := c.Aside(), dense.Stack[T](samples)
	if spec.IsLinear() {
		return newLinear(c, x, d)
	}
	if !spec.IsPositive() || spec.Lift != 0 {
		return nil, ErrTooCostly
	}
	gaussian := spec.Kind == kernel.Gaussian
	var series *Factor
	var err error
	if gaussian && x.Cols() == 1 && !d.Anchored {
		const shortSeries = 64 // beats even counting the distinct rows
		if series, err = newSeries(c, spec.Sigma, x, d); err != ErrTooCostly && (err != nil || series.Rank <= shortSeries && !d.Shortest) {
			return series, err
		}
	}
	if levels, few := FewLevels(c.Arena, x); few {
		table, err := newTable(c, spec, x, levels, d)
		if err != ErrTooCostly && (err != nil || series == nil || table.Rank < series.Rank) {
			return table, err
		}
	}
	const longSeries, widestLandmarks = 160, 4
	if gaussian && x.Cols() <= widestLandmarks && (series == nil || series.Rank > longSeries) {
		landmarks, err := newLandmarks(c, spec, x, d)
		if err == nil {
			landmarks.spare = series
		}
		if err != ErrTooCostly {
			return landmarks, err
		}
	}
	if series == nil {
		return nil, ErrTooCostly
	}
	return series, nil
}

// Height returns the number of rows in a band.
func (f *Factor) Height() int { return f.Rank + 2 }

// Fill makes the band for some rows in room, which is from [NewBands], and
// returns it. Each of those rows has a column: 1, its features, and minus their
// squared length. Columns of zeros follow, up to a whole vector.
func (f *Factor) Fill(room dense.Matrix[float64], rows Rows, a *engine.Arena) dense.Matrix[float64] {
	defer a.Rewind(a.Mark())
	routines, band := simd.For[float64](), room.View(0, 0, f.Height(), rows.Count)
	copy(band.Row(0), ones)
	f.fill(band, rows, a)
	squares := band.Row(f.Rank + 1)
	clear(squares)
	routines.SubtractSquares(squares, Features(band))
	if band.Cols = engine.RoundUp(rows.Count, routines.Lanes); band.Cols > rows.Count {
		for k := range band.Rows {
			clear(band.Row(k)[rows.Count:])
		}
	}
	return band
}

// Features returns the features in a band.
func Features(band dense.Matrix[float64]) dense.Matrix[float64] {
	return band.View(1, 0, band.Rows-2, band.Cols)
}

// BandRows is the most rows of a sample that go into one band.
const BandRows = 256

var ones = slices.Repeat([]float64{1}, BandRows)

// NewBands returns room for bands that have the given height in all.
func NewBands(a *engine.Arena, height int) dense.Matrix[float64] {
	const stride = BandRows + dense.CacheLine/8 // a power of two would crowd the rows into few sets of the cache
	return engine.TakeMatrix[float64](a, height, stride)
}
