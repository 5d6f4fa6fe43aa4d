package median

import (
	"math"
	"math/bits"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// sifted is where some values lie beside two edges.
type sifted[T dense.Float] struct {
	below, upTo [2]int // how many are less than each edge, and how many no greater
	between     []T    // strictly, so ties at an edge cost nothing. It has room for two more.
}

func sift[T dense.Float](c engine.Call, values []T, edges [2]T) (s sifted[T], err error) {
	const taskValues = 1 << 14
	work := engine.Work{Tasks: engine.Pieces(len(values), taskValues), Cycles: 1.5 * float64(len(values))}
	found := engine.TakeMatrix[T](c.Arena, work.Tasks, min(taskValues, len(values))+len(edges))
	s.between = found.Data[:0]
	err = engine.Reduce(c.Aside(), work, 5, engine.Funcs{
		Func: func(t engine.Task) {
			from := t.Index * taskValues
			part := sifted[T]{between: found.Row(t.Index)[:0]}
			part.add(t.Arena, values[from:min(from+taskValues, len(values))], edges)
			for e := range edges {
				t.Sums[e], t.Sums[2+e] = float64(part.below[e]), float64(part.upTo[e])
			}
			t.Sums[4] = float64(len(part.between))
		},
		Then: func(t engine.Task) {
			for e := range edges {
				s.below[e], s.upTo[e] = s.below[e]+int(t.Sums[e]), s.upTo[e]+int(t.Sums[2+e])
			}
			s.between = append(s.between, found.Row(t.Index)[:int(t.Sums[4])]...)
		},
	})
	return s, err
}

// add compares the values a page at a time, as a matrix with a row for each bit of T.
func (s *sifted[T]) add(a *engine.Arena, values []T, edges [2]T) {
	const cols = 32
	rows, words, between := 8*dense.SizeOf[T](), engine.TakeMatrix[T](a, 4, cols), s.between
	for ; len(values) > 0; values = values[rows*cols:] {
		if len(values) < rows*cols {
			padded := engine.Bias(a, rows*cols, T(math.Inf(1)))[:rows*cols]
			copy(padded, values)
			values = padded
		}
		page := values[:rows*cols]
		for e, edge := range edges {
			below, above := words.Row(2*e), words.Row(2*e+1)
			simd.For[T]().Compare(below, above, dense.Of(rows, cols, page), edge)
			s.below[e], s.upTo[e] = s.below[e]+countBits(below), s.upTo[e]+rows*cols-countBits(above)
		}
		aboveLow, belowHigh := words.Row(1), words.Row(2)
		for j := range cols {
			for inside := dense.Bits(aboveLow[j]) & dense.Bits(belowHigh[j]); inside != 0; inside &= inside - 1 {
				between = append(between, page[bits.TrailingZeros64(inside)*cols+j])
			}
		}
	}
	s.between = between
}

func countBits[T dense.Float](words []T) (count int) {
	for _, word := range words {
		count += bits.OnesCount64(dense.Bits(word))
	}
	return count
}
