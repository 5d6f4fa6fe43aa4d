package solve

import (
	"cmp"
	"math"
	"slices"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// CheckSymmetric returns engine.ErrNotFinite, or an AsymmetryError if aᵢⱼ and
// aⱼᵢ differ in more than the lower half of the digits that a has, when its
// entries are rounded to epsilon. They are measured against √(aᵢᵢaⱼⱼ).
func CheckSymmetric[T dense.Float](c engine.Call, a dense.Matrix[T], epsilon float64) error {
	job := symmetryJob[T]{
		a: a, grid: upperBlocks(a.Rows, 1), tolerance: math.Sqrt(epsilon),
		roots: engine.Take[float64](c.Arena, a.Rows), first: engine.Zeros[float64](c.Arena, 1),
	}
	for i := range job.roots {
		job.roots[i] = math.Sqrt(math.Abs(float64(a.Row(i)[i])))
	}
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
	roots     []float64
	first     []float64 // the place of a bad entry, counted from 1
}

func (job symmetryJob[T]) Do(t engine.Task) {
	at := job.grid.At(t.Index).Rect
	if job.isClear(at, t.Arena) {
		return
	}
	for i := at.I; i < at.I+at.Rows; i++ {
		for j := max(i, at.J); j < at.J+at.Cols; j++ {
			entry, mirror := float64(job.a.Row(i)[j]), float64(job.a.Row(j)[i])
			if gap := math.Abs(entry - mirror); gap != 0 && !(gap < job.tolerance*max(job.roots[i]*job.roots[j], math.Abs(entry))) {
				t.Sums[0] = float64(i)*float64(job.a.Cols) + float64(j+1)
				return
			}
		}
	}
}

// isClear reports whether a block passes a stricter test, in vectors.
func (job *symmetryJob[T]) isClear(at engine.Rect, a *engine.Arena) bool {
	routines, gaps := simd.For[T](), engine.TakeMatrix[T](a, at.Rows, at.Cols)
	mirror, whole := job.a.View(at.J, at.I, at.Cols, at.Rows), at.Cols/routines.Lanes*routines.Lanes
	if whole == 0 {
		return false
	}
	routines.Transpose(gaps, mirror.View(0, 0, whole, at.Rows))
	if last := at.Cols - routines.Lanes; whole < at.Cols { // these overlap the others
		routines.Transpose(gaps.View(0, last, at.Rows, routines.Lanes), mirror.View(last, 0, routines.Lanes, at.Rows))
	}
	routines.Bilinear(gaps, gaps, engine.In(job.a, at), 0, 1, -1, 0)
	widest, _ := engine.Largest(gaps) // NaN fails the test
	return widest <= job.tolerance*slices.Min(job.roots[at.I:][:at.Rows])*slices.Min(job.roots[at.J:][:at.Cols])
}

func (job symmetryJob[T]) Merge(t engine.Task) { job.first[0] = cmp.Or(job.first[0], t.Sums[0]) }
