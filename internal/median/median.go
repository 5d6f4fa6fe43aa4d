// Package median finds the median distance between rows, which is the default bandwidth.
package median

import (
	"math"
	"slices"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
)

// ExactRows is the most rows for which Distance takes every pair.
const ExactRows = 2048

// Metric is a distance between rows.
type Metric engine.Pairing

// The metrics: ‖x − y‖₂ and ‖x − y‖₁.
const Euclidean, Absolute = Metric(engine.SquaredDistance), Metric(engine.AbsoluteDistance)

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
		sums, err = m.allPairs(c, how)
	} else if sums, err = m.sampledPairs(c, how); err == nil && allZero(sums) {
		sums = m.rareDifferences(c.Arena, scale)
	}
	if err != nil || len(sums) == 0 {
		return 1, err
	}

	low, high, err := selectRanks(c, sums, (len(sums)-1)/2, len(sums)/2)
	if err == nil && high == 0 {
		var zeros sifted[T]
		if zeros, err = sift(c, sums, [2]T{}); err != nil || zeros.upTo[0] == len(sums) {
			return 1, err
		}
		low, high, err = selectRanks(c, sums, (zeros.upTo[0]+len(sums)-1)/2, (zeros.upTo[0]+len(sums))/2)
	}
	if err != nil {
		return 0, err
	}
	median := (m.distance(float64(low)) + m.distance(float64(high))) / 2 / scale
	return median, engine.Finite(median)
}

func (m Metric) distance(sum float64) float64 {
	if m == Euclidean {
		return math.Sqrt(sum)
	}
	return sum
}

func allZero[T dense.Float](values []T) bool {
	return !slices.ContainsFunc(values, func(value T) bool { return value != 0 })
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
