package statistic

import (
	"math"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/kernel"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// Discrepancy returns MMD² between two samples with the same number of columns.
func Discrepancy[T dense.Float](c engine.Call, spec kernel.Spec, x, y dense.Matrix[T], debiased bool) (float64, error) {
	mark := c.Arena.Mark()
	value, err := 0.0, errImprecise
	if !kernel.NeedsDouble[T](spec) {
		value, err = discrepancy(c, spec, x, y, debiased)
	}
	if needsCare(err) && dense.SizeOf[T]() == 4 {
		c.Arena.Rewind(mark)
		value, err = discrepancy(c, spec, dense.Widen(x), dense.Widen(y), debiased)
	}
	if !debiased && spec.IsPositive() {
		value = max(value, 0) // only rounding makes it negative
	}
	return value, err
}

func discrepancy[T dense.Float](c engine.Call, spec kernel.Spec, x, y dense.Matrix[T], debiased bool) (float64, error) {
	if spec.IsLinear() {
		value, err := meanDistance(c, x, y, debiased)
		if err != nil {
			return 0, err
		}
		return value * spec.Scale, engine.Finite(value * spec.Scale)
	}
	typical := kernel.Typical(spec, x, y)
	if spec.Kind == kernel.Gaussian && x.Cols > 16 && dense.SizeOf[T]() == 4 {
		// Between tight clusters all entries share one error, which nothing averages
		// out, and the result is as large as the kernel's range. Shorter sums keep it small.
		if within := kernel.Typical(spec, x, x) + kernel.Typical(spec, y, y); within-2*typical > (1-typical)/2 {
			spec.Chunk = 16
		}
	}
	xy, err := kernel.Prepare(c, spec, x, y)
	if err != nil {
		return 0, err
	}
	xy.Subtract(typical)
	xx, yy := xy.Within()

	n, m := float64(x.Rows), float64(y.Rows)
	first, second := n*n/((n+m)*(n+m)), (n*n+m*m)/((n+m)*(n+m))
	var means [3]float64
	for i, part := range [3]engine.Call{c.Part(0, first), c.Part(first, second), c.Part(second, 1)} {
		if means[i], err = meanEntry(part, [3]*kernel.Matrix[T]{&xx, &yy, &xy}[i], i < 2, debiased); err != nil {
			return 0, err
		}
	}
	if dense.SizeOf[T]() == 4 && max(math.Abs(means[0]), math.Abs(means[1]), math.Abs(means[2])) < 0x1p-90 {
		return 0, errImprecise
	}
	value := means[0] + means[1] - 2*means[2]
	return value, engine.Finite(value)
}

// meanEntry returns the mean of m. Within a sample, the debiased one leaves out the diagonal.
func meanEntry[T dense.Float](c engine.Call, m *kernel.Matrix[T], within, debiased bool) (float64, error) {
	grid := engine.NewGrid[T](m.A.Rows, m.B.Rows, m.A.Depth, within)
	var sum total
	err := engine.Reduce(c, grid.Work(), 1, engine.Funcs{
		Func: func(t engine.Task) {
			scratch, tileSum := engine.NewScratch[T](t.Arena, &grid), engine.Take[float64](t.Arena, 1)
			for at := range grid.At(t.Index).Tiles {
				tile := scratch.For(at)
				if tileSum[0] = 0; within && at.I == at.J {
					m.Entries(tile, at, t.Arena)
					for i := 0; i < at.Rows && !debiased; i++ {
						tileSum[0] += float64(tile.Row(i)[i]) / 2
					}
					engine.ClearLower(tile)
					simd.For[T]().Sum(tileSum, tile)
				} else {
					m.Sum(tileSum, tile, at, t.Arena)
				}
				t.Sums[0] += tileSum[0]
			}
		},
		Then: func(t engine.Task) { sum.add(t.Sums[0]) },
	})
	if within {
		return 2 * sum.value() / pairCount(grid.Shape, debiased), err
	}
	return sum.value() / pairCount(grid.Shape, false), err
}

func pairCount(s engine.Shape, lessDiagonal bool) float64 {
	if lessDiagonal {
		s.Cols--
	}
	return float64(s.Rows) * float64(s.Cols)
}

// meanDistance is MMD² for the linear kernel: the squared distance between the
// means, less their variances if debiased.
func meanDistance[T dense.Float](c engine.Call, x, y dense.Matrix[T], debiased bool) (float64, error) {
	var value float64
	difference := engine.Zeros[float64](c.Arena, x.Cols)
	for _, sample := range [2]dense.Matrix[T]{x, y} {
		mean, err := meanRow(c, sample)
		if err != nil {
			return 0, err
		}
		origin := rounded[T](c.Arena, mean)
		for j := range mean {
			difference[j], mean[j] = mean[j]-difference[j], mean[j]-float64(origin[j])
		}
		if debiased {
			norms, err := spreads(c, sample, origin, mean)
			if err != nil {
				return 0, err
			}
			spread := sum(norms)
			if spread < underflow[T]() && dense.SizeOf[T]() == 4 {
				return 0, errImprecise
			}
			value -= spread / pairCount(engine.Shape{Rows: sample.Rows, Cols: sample.Rows}, true)
		}
	}
	return value + dot(difference, difference), nil
}

// DiscrepancyOfGrams is Discrepancy for stored matrices.
func DiscrepancyOfGrams[T dense.Float](c engine.Call, xx, yy, xy dense.Matrix[T], debiased bool) (float64, error) {
	var value float64
	for i, k := range [3]dense.Matrix[T]{xx, yy, xy} {
		// Means in float64 of entries that are exact leave nothing to cancel.
		columns, err := meanRow(c, k)
		if err != nil {
			return 0, err
		}
		shape, lessDiagonal := engine.Shape{Rows: k.Rows, Cols: k.Cols}, debiased && i < 2
		for j := 0; j < k.Cols && lessDiagonal; j++ {
			columns[j] -= float64(k.Row(j)[j]) / float64(k.Rows)
		}
		value += [3]float64{1, 1, -2}[i] * sum(columns) * float64(k.Rows) / pairCount(shape, lessDiagonal)
	}
	return value, engine.Finite(value)
}
