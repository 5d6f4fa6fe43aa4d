// Package median finds the median distance between rows, which is the default bandwidth.
package median

import (
	"cmp"
	"math"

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

func (m search[T]) scaled(c engine.Call, scale float64) (median float64, err error) {
	defer c.Arena.Rewind(c.Arena.Mark())
	how, pairs := engine.Plain[T](c.Arena, m.rows.Cols()), m.allPairs
	if how.Scale = T(scale); m.isSampled() {
		pairs = m.sampledPairs
	}
	sums, err := pairs(c, how) // of the squares, or the sizes, of two rows' differences
	if err != nil {
		return 0, err
	}
	found, err := middleOf(c, sums)
	median = (m.distance(found.low) + m.distance(found.high)) / 2 / scale
	if err == nil && m.mayHaveUnderflowed(found, scale) {
		median, err = m.oneByOne(c)
	}
	if err == nil && median == 0 && m.isSampled() {
		median, err = m.fromCommonRow(c)
	}
	return cmp.Or(median, 1), cmp.Or(err, engine.Finite(median))
}

func (m search[T]) isSampled() bool { return m.rows.Rows() > ExactRows }

func (m Metric) distance(sum float64) float64 {
	if m == Euclidean {
		return math.Sqrt(sum)
	}
	return sum
}

// middle is the two values whose mean is a median.
type middle struct {
	low, high float64
	lessZeros bool
}

// middleOf leaves out the zeros if they are the median, unless there is nothing else.
func middleOf[T dense.Float](c engine.Call, values []T) (middle, error) {
	if len(values) == 0 {
		return middle{}, nil
	}
	low, high, err := selectRanks(c, values, (len(values)-1)/2, len(values)/2)
	if err != nil || high > 0 {
		return middle{float64(low), float64(high), false}, err
	}
	s, err := sift(c, values, [2]T{})
	if zeros := s.upTo[0]; err == nil && zeros < len(values) {
		low, high, err = selectRanks(c, values, (zeros+len(values)-1)/2, (zeros+len(values))/2)
	}
	return middle{float64(low), float64(high), true}, err
}
