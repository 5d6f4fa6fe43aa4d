package statistic

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
)

// ExactMedianRows is the most rows for which MedianDistance takes every pair.
const ExactMedianRows = 2048

// Above it, the pairs are those within random groups of rows, which unlike
// single pairs can use the micro-kernel. The seed is fixed for good.
const (
	groups, groupRows = 1024, 24
	groupSeed         = 0x6d656469616e
)

// MedianDistance returns the median distance between the rows of all samples
// together. Where that is 0 it is the median of the distances that are not,
// and where all are 0 it is 1.
func MedianDistance[T dense.Float](c engine.Call, samples ...dense.Matrix[T]) (float64, error) {
	rows := dense.Stack[T](samples)
	largest, err := engine.Largest(samples...)
	if err != nil {
		return 0, err
	}
	// Beside a fill value such as 10³⁶, ordinary squares would underflow if the
	// largest had to fit. So first let that one overflow.
	if largest > 0x1p40 {
		if median, err := scaledMedian(c, rows, 0.25); err != engine.ErrNotFinite {
			return median, err
		}
	}
	headroom := dense.Pick[T](62, 510) - engine.Exponent[T](math.Sqrt(float64(rows.Cols())))
	return scaledMedian(c, rows, math.Ldexp(1, min(headroom-engine.Exponent[T](largest), engine.Exponent[T](math.MaxFloat64))))
}

func scaledMedian[T dense.Float](c engine.Call, rows dense.Stack[T], scale float64) (_ float64, err error) {
	defer c.Arena.Rewind(c.Arena.Mark())
	how := engine.Plain[T](c.Arena, rows.Cols())
	how.Scale = T(scale)

	var squares []T
	if rows.Rows() <= ExactMedianRows {
		squares, err = allPairs(c, gather(c.Arena, rows, rows.Rows(), func(k int) int { return k }), how)
	} else if squares, err = sampledPairs(c, rows, how); err == nil && slices.Max(squares) == 0 {
		squares = rareDifferences(c.Arena, rows, scale)
	}
	if err != nil {
		return 0, err
	}

	zeros := countZeros(squares)
	if zeros == len(squares) {
		return 1, nil
	}
	if zeros <= len(squares)/2 {
		zeros = 0
	}
	lowRank, highRank := (zeros+len(squares)-1)/2, (zeros+len(squares))/2
	near, before, err := bracket(c, squares, lowRank)
	if err != nil {
		return 0, err
	}
	low, high := selectAdjacent(near, lowRank-before, highRank-before)
	median := (math.Sqrt(float64(low)) + math.Sqrt(float64(high))) / 2 / scale
	return median, engine.Finite(median)
}

func countZeros[T dense.Float](values []T) (zeros int) {
	if least, _ := engine.Extremes(values); least > 0 {
		return 0
	}
	for _, value := range values {
		if value == 0 {
			zeros++
		}
	}
	return zeros
}

func gather[T dense.Float](a *engine.Arena, rows dense.Stack[T], n int, index func(k int) int) dense.Matrix[T] {
	m := engine.TakeMatrix[T](a, n, rows.Cols())
	for k := range n {
		copy(m.Row(k), rows.Row(index(k)))
	}
	return m
}

func allPairs[T dense.Float](c engine.Call, x dense.Matrix[T], how engine.Packing[T]) ([]T, error) {
	squares := engine.Take[T](c.Arena, x.Rows*(x.Rows-1)/2)
	return squares, squaredDistances(c, squares, x, how)
}

// squaredDistances lists the pairs i < j, row by row.
func squaredDistances[T dense.Float](c engine.Call, squares []T, x dense.Matrix[T], how engine.Packing[T]) error {
	product, err := engine.NewProduct(c, x, x, how)
	if err != nil {
		return err
	}
	product.Distances = true
	grid := engine.NewGrid[T](x.Rows, x.Rows, x.Cols, true)
	return engine.Each(c, grid.Work(), engine.Func(func(t engine.Task) {
		scratch := engine.NewScratch[T](t.Arena, &grid)
		for at := range grid.At(t.Index).Tiles {
			tile := scratch.For(at)
			product.Fill(tile, at, t.Arena)
			for i := at.I; i < at.I+at.Rows; i++ {
				j := max(at.J, i+1)
				copy(squares[i*(2*x.Rows-i-1)/2+j-i-1:], tile.Row(i - at.I)[j-at.J:])
			}
		}
	}))
}

func sampledPairs[T dense.Float](c engine.Call, rows dense.Stack[T], how engine.Packing[T]) ([]T, error) {
	const perGroup = groupRows * (groupRows - 1) / 2
	squares, n := engine.Take[T](c.Arena, groups*perGroup), uint64(rows.Rows())
	work := engine.Work{Tasks: groups, Cycles: groups * float64(2000+64*rows.Cols())}
	return squares, engine.Each(c, work, engine.Func(func(t engine.Task) {
		var chosen [groupRows]int
		random := rand.NewPCG(groupSeed, uint64(t.Index))
		for k := 0; k < groupRows; {
			if chosen[k] = int(random.Uint64() % n); !slices.Contains(chosen[:k], chosen[k]) {
				k++
			}
		}
		group := gather(t.Arena, rows, groupRows, func(k int) int { return chosen[k] })
		_ = squaredDistances(engine.Within(t), squares[t.Index*perGroup:], group, how) // it has no context to fail by
	}))
}

// rareDifferences serves rows that are nearly all the same. Nearly all distances
// that are not 0 then lie between that common row and another.
func rareDifferences[T dense.Float](a *engine.Arena, rows dense.Stack[T], scale float64) []T {
	common := medianRow(a, gather(a, rows, 15, func(k int) int { return engine.SampleIndex(k, rows.Rows()) }))
	squares := engine.Take[T](a, rows.Rows())
	for i := range squares {
		var sum float64
		for j, x := range rows.Row(i) {
			difference := float64(x)*scale - float64(common[j])*scale
			sum += difference * difference
		}
		squares[i] = T(sum)
	}
	return squares
}
