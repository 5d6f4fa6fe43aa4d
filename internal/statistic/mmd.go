package statistic

import (
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/kernel"
	"github.com/fairkl/fairkl-go/internal/lowrank"
)

// Discrepancy returns MMD² between two samples with the same number of columns.
func Discrepancy[T dense.Float](c engine.Call, spec kernel.Spec, x, y dense.Matrix[T], debiased bool) (float64, error) {
	if !spec.IsLinear() {
		if value, err := factoredDiscrepancy(c, spec, x, y, debiased, 0.7*tileCycles[T](x.Rows+y.Rows, spec.Depth(x.Cols))); err != lowrank.ErrTooCostly {
			return value, err
		}
	}
	mark := c.Arena.Mark()
	value, err := 0.0, errImprecise
	if !kernel.NeedsDouble[T](spec) {
		value, err = discrepancy(c, spec, x, y, debiased)
	}
	if needsCare(err) && dense.SizeOf[T]() == 4 {
		c.Arena.Rewind(mark)
		value, err = discrepancy(c, spec, engine.Widen(c.Arena, x), engine.Widen(c.Arena, y), debiased)
	}
	return clampBiased(value, spec, debiased), err
}

// clampBiased lifts to 0 an MMD² that only rounding can have made negative.
func clampBiased(value float64, spec kernel.Spec, debiased bool) float64 {
	if !debiased && spec.IsPositive() {
		return max(value, 0)
	}
	return value
}

// DiscrepancyOfGrams is Discrepancy for stored matrices.
func DiscrepancyOfGrams[T dense.Float](c engine.Call, xx, yy, xy dense.Matrix[T], debiased bool) (float64, error) {
	var terms [3]term[T]
	for i, k := range [3]dense.Matrix[T]{xx, yy, xy} {
		terms[i] = term[T]{grid: engine.NewGrid[T](k.Rows, k.Cols, 0, false), fill: storedLess(c.Arena, k, typicalEntry(xy), 1)}
	}
	return combine(c, terms, debiased)
}
