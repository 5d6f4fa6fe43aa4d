package kernel

import (
	"cmp"
	"slices"

	"github.com/fairkl/fairkl-go/internal/dense"
)

// diagonal returns s(x, x) for each row.
func (s Spec) diagonal(x dense.Matrix[float64]) []value {
	values := make([]value, x.Rows)
	for i := range values {
		row := wideRow(x, i)
		values[i] = s.between(row, row)
	}
	return values
}

// A product loses digits to the margin of a row at which one factor is huge and the other
// makes up for it. This is the most that such a factor's diagonal may be of the usual.
const mostUneven = 256

// unevenness returns the least and the greatest of s's diagonal, relative to its median.
func (s Spec) unevenness(like dense.Matrix[float64]) (least, greatest float64) {
	diagonal := s.diagonal(like)
	slices.SortFunc(diagonal, func(a, b value) int { return cmp.Compare(a.excess, b.excess) })
	usual := diagonal[len(diagonal)/2].total()
	return diagonal[0].total() / usual, diagonal[len(diagonal)-1].total() / usual
}

// towers reports whether s is too large at some row to be a factor.
func (s Spec) towers(like dense.Matrix[float64]) bool {
	_, greatest := s.unevenness(like)
	return !(greatest < mostUneven)
}
