package statistic

import (
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
)

// MedianAbsoluteDistance is MedianDistance for ‖x − y‖₁. Above ExactMedianRows,
// it takes every pair of that many rows, which are spread over all.
func MedianAbsoluteDistance[T dense.Float](c engine.Call, samples ...dense.Matrix[T]) (float64, error) {
	defer c.Arena.Rewind(c.Arena.Mark())
	largest, err := engine.Largest(samples...)
	if err != nil {
		return 0, err
	}
	rows := dense.Stack[T](samples)
	all := int64(rows.Rows())
	n := int(min(all, ExactMedianRows))
	x := gather(c.Arena, rows, n, func(k int) int {
		// One row of each of n equal runs, at a place that shares no period with ordered data.
		first, next := int(int64(k)*all/int64(n)), int(int64(k+1)*all/int64(n))
		return first + engine.SampleIndex(k, next-first)
	})
	how := engine.Plain[T](c.Arena, x.Cols)
	if largest > engine.MaxOf[T]()/4/float64(x.Cols) {
		how.Scale = 0x1p-32
	}
	product, err := engine.NewProduct(c, x, x, how)
	if err != nil {
		return 0, err
	}
	distances, grid := engine.Take[T](c.Arena, n*(n-1)/2), engine.NewGrid[T](n, n, x.Cols, true)
	if err := engine.Each(c, grid.Work(), engine.Func(func(t engine.Task) {
		scratch := engine.NewScratch[T](t.Arena, &grid)
		for at := range grid.At(t.Index).Tiles {
			tile := scratch.For(at)
			product.FillAbsolute(tile, at, t.Arena)
			for i := at.I; i < at.I+at.Rows; i++ {
				j := max(at.J, i+1)
				copy(distances[i*(2*n-i-1)/2+j-i-1:], tile.Row(i - at.I)[j-at.J:])
			}
		}
	})); err != nil {
		return 0, err
	}

	zeros := countZeros(distances)
	if zeros == len(distances) {
		return 1, nil
	}
	if zeros <= len(distances)/2 {
		zeros = 0
	}
	low, high := selectAdjacent(distances, (zeros+len(distances)-1)/2, (zeros+len(distances))/2)
	median := (float64(low) + (float64(high)-float64(low))/2) / float64(how.Scale)
	return median, engine.Finite(median)
}
