package solve

import (
	"cmp"
	"math"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// CheckSymmetric returns engine.ErrNotFinite, or an AsymmetryError if aᵢⱼ and
// aⱼᵢ differ in more than the lower half of the digits that a has, when its
// entries are rounded to epsilon. They are measured against √(aᵢᵢaⱼⱼ).
func CheckSymmetric[T dense.Float](c engine.Call, a dense.Matrix[T], epsilon float64) error {
	job := symmetryJob[T]{a: a, grid: upperBlocks(a.Rows, 1), tolerance: math.Sqrt(epsilon), first: engine.Zeros[float64](c.Arena, 1)}
	if err := engine.Reduce(c, job.grid.Work(), 1, job); err != nil || job.first[0] == 0 {
		return err
	}
	if _, err := engine.Largest(a); err != nil {
		return err
	}
	place := int64(job.first[0]) - 1
	i, j := int(place/int64(a.Cols)), int(place%int64(a.Cols))
	return AsymmetryError{i, j, float64(a.Row(i)[j]), float64(a.Row(j)[i])}
}

type symmetryJob[T dense.Float] struct {
	a         dense.Matrix[T]
	grid      engine.Grid
	tolerance float64
	first     []float64 // the place of a bad entry, counted from 1
}

func (job symmetryJob[T]) Do(t engine.Task) {
	at := job.grid.At(t.Index).Rect
	if job.isClear(at) {
		return
	}
	for i := at.I; i < at.I+at.Rows; i++ {
		for j := max(i, at.J); j < at.J+at.Cols; j++ {
			entry, mirror := float64(job.a.Row(i)[j]), float64(job.a.Row(j)[i])
			if gap := math.Abs(entry - mirror); gap != 0 && !(gap < job.tolerance*max(job.leastRoot(i, 1)*job.leastRoot(j, 1), math.Abs(entry))) {
				t.Sums[0] = float64(i)*float64(job.a.Cols) + float64(j+1)
				return
			}
		}
	}
}

// isClear reports whether a block passes a stricter test, in vectors.
func (job *symmetryJob[T]) isClear(at engine.Rect) bool {
	routines := simd.For[T]()
	if at.J+at.Cols < routines.Lanes {
		return false
	}
	widest := func(j, cols int) T {
		return routines.Asymmetry(job.a.View(at.I, j, at.Rows, cols), job.a.View(j, at.I, cols, at.Rows))
	}
	whole := at.Cols / routines.Lanes * routines.Lanes
	gap := widest(at.J, whole)
	if whole < at.Cols { // these overlap the others
		gap = max(gap, widest(at.J+at.Cols-routines.Lanes, routines.Lanes))
	}
	if gap == 0 { // which NaN is not
		return true
	}
	return float64(gap) <= job.tolerance*job.leastRoot(at.I, at.Rows)*job.leastRoot(at.J, at.Cols)
}

// leastRoot returns the least √|aᵢᵢ| among count rows from first on.
func (job *symmetryJob[T]) leastRoot(first, count int) float64 {
	least := math.Inf(1)
	for i := first; i < first+count; i++ {
		least = min(least, math.Abs(float64(job.a.Row(i)[i])))
	}
	return math.Sqrt(least)
}

func (job symmetryJob[T]) Merge(t engine.Task) { job.first[0] = cmp.Or(job.first[0], t.Sums[0]) }
