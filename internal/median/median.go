// Package median finds the median distance between rows, which is the default bandwidth.
package median

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
)

// ExactRows is the most rows for which Distance takes every pair.
const ExactRows = 2048

// Above it, the pairs are those within random groups of rows, which unlike
// single pairs can use the micro-kernel. The seed is fixed for good.
const (
	groups, groupRows = 1024, 24
	groupSeed         = 0x6d656469616e
)

// Metric is a distance between rows.
type Metric bool

// The metrics: ‖x − y‖₂ and ‖x − y‖₁.
const Euclidean, Absolute Metric = false, true

// search is the rows that a median is taken from.
type search[T dense.Float] struct {
	Metric
	rows dense.Stack[T]
	// listed says that rows has the groups one after another, in place of all rows.
	listed bool
}

// Distance returns the median distance between the rows of all samples
// together. Where that is 0 it is the median of the distances that are not,
// and where all are 0 it is 1.
func Distance[T dense.Float](c engine.Call, metric Metric, samples ...dense.Matrix[T]) (float64, error) {
	return search[T]{Metric: metric, rows: samples}.find(c)
}

// Rows lists the rows, out of n, that Distance looks at.
func Rows(n int) (rows []int) {
	for i := 0; i < n && n <= ExactRows; i++ {
		rows = append(rows, i)
	}
	for g := 0; g < groups && n > ExactRows; g++ {
		chosen := group(g, n)
		rows = append(rows, chosen[:]...)
	}
	return rows
}

// OfListed is Distance for n rows, of which x has those that Rows lists.
// If they are all the same, x must go on with the rows that differ from them.
func OfListed[T dense.Float](c engine.Call, metric Metric, x dense.Matrix[T], n int) (float64, error) {
	return search[T]{metric, dense.Stack[T]{x}, n > ExactRows}.find(c)
}

func (m search[T]) find(c engine.Call) (float64, error) {
	largest, err := engine.Largest(m.rows...)
	if err != nil {
		return 0, err
	}
	// Beside a fill value such as 10³⁶, ordinary squares would underflow if the
	// largest had to fit. So first let that one overflow.
	if largest > 0x1p40 {
		if median, err := m.scaled(c, 0.25); err != engine.ErrNotFinite {
			return median, err
		}
	}
	headroom := dense.Pick[T](62, 510) - engine.Exponent[T](math.Sqrt(float64(m.rows.Cols())))
	return m.scaled(c, math.Ldexp(1, min(headroom-engine.Exponent[T](largest), engine.Exponent[T](math.MaxFloat64))))
}

func (m search[T]) scaled(c engine.Call, scale float64) (_ float64, err error) {
	defer c.Arena.Rewind(c.Arena.Mark())
	n, how := m.rows.Rows(), engine.Plain[T](c.Arena, m.rows.Cols())
	how.Scale = T(scale)

	var sums []T // of the squares, or the sizes, of two rows' differences
	if n <= ExactRows {
		sums = engine.Take[T](c.Arena, n*(n-1)/2)
		err = m.listPairs(c, sums, engine.Gather(c.Arena, m.rows, n, func(k int) int { return k }), how)
	} else if sums, err = m.sampledPairs(c, how); err == nil && slices.Max(sums) == 0 {
		sums = m.rareDifferences(c.Arena, scale)
	}
	if err != nil {
		return 0, err
	}

	zeros := countZeros(sums)
	if zeros == len(sums) {
		return 1, nil
	}
	if zeros <= len(sums)/2 {
		zeros = 0
	}
	lowRank, highRank := (zeros+len(sums)-1)/2, (zeros+len(sums))/2
	near, before, err := bracket(c, sums, lowRank)
	if err != nil {
		return 0, err
	}
	low, high := selectAdjacent(near, lowRank-before, highRank-before)
	median := (m.distance(float64(low)) + m.distance(float64(high))) / 2 / scale
	return median, engine.Finite(median)
}

func (m Metric) distance(sum float64) float64 {
	if m == Euclidean {
		return math.Sqrt(sum)
	}
	return sum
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

// listPairs lists the pairs i < j, row by row.
func (m search[T]) listPairs(c engine.Call, sums []T, x dense.Matrix[T], how engine.Packing[T]) error {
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
			if m.Metric == Absolute {
				product.FillAbsolute(tile, at, t.Arena)
			} else {
				product.Fill(tile, at, t.Arena)
			}
			for i := at.I; i < at.I+at.Rows; i++ {
				j := max(at.J, i+1)
				copy(sums[i*(2*x.Rows-i-1)/2+j-i-1:], tile.Row(i - at.I)[j-at.J:])
			}
		}
	}))
}

// group returns the rows, out of n, of a group.
func group(g, n int) (chosen [groupRows]int) {
	random := rand.NewPCG(groupSeed, uint64(g))
	for k := 0; k < groupRows; {
		if chosen[k] = int(random.Uint64() % uint64(n)); !slices.Contains(chosen[:k], chosen[k]) {
			k++
		}
	}
	return chosen
}

func (m search[T]) sampledPairs(c engine.Call, how engine.Packing[T]) ([]T, error) {
	const perGroup = groupRows * (groupRows - 1) / 2
	sums := engine.Take[T](c.Arena, groups*perGroup)
	work := engine.Work{Tasks: groups, Cycles: groups * float64(2000+64*m.rows.Cols())}
	return sums, engine.Each(c, work, engine.Func(func(t engine.Task) {
		chosen := group(t.Index, m.rows.Rows())
		for k := 0; k < groupRows && m.listed; k++ {
			chosen[k] = t.Index*groupRows + k
		}
		x := engine.Gather(t.Arena, m.rows, groupRows, func(k int) int { return chosen[k] })
		_ = m.listPairs(engine.Within(t), sums[t.Index*perGroup:], x, how) // it has no context to fail by
	}))
}

// rareDifferences serves rows that are nearly all the same. Nearly all distances
// that are not 0 then lie between that common row and another.
func (m search[T]) rareDifferences(a *engine.Arena, scale float64) []T {
	common := engine.MedianRow(a, engine.Gather(a, m.rows, 15, func(k int) int { return engine.SampleIndex(k, m.rows.Rows()) }))
	sums := engine.Take[T](a, m.rows.Rows())
	for i := range sums {
		var sum float64
		for j, x := range m.rows.Row(i) {
			difference := math.Abs(float64(x)*scale - float64(common[j])*scale)
			if m.Metric == Euclidean {
				difference *= difference
			}
			sum += difference
		}
		sums[i] = T(sum)
	}
	return sums
}
