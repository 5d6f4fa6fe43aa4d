package solve

import (
	"fmt"
	"math"
	"sync/atomic"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// Cholesky returns the U with UᵀU = a, in c's arena, or an IndefiniteError.
// Only a's upper triangle counts: see CheckSymmetric.
func Cholesky[T dense.Float](c engine.Call, a dense.Matrix[T]) (Triangle[T], error) {
	u := newTriangle[T](c.Arena, a.Rows)
	job := choleskyJob[T]{
		a: a, u: u, grid: upperBlocks(a.Rows, float64(a.Rows+2*blockSide)/6/float64(simd.For[T]().Lanes)),
		finished: newCounters(c.Arena, u.blocks), failedOrder: &newCounters(c.Arena, 1)[0],
	}
	work := job.grid.Work()
	work.Ordered = true
	if err := engine.Each(c, work, job); err != nil {
		return u, err
	}
	if order := job.failedOrder.Load(); order > 0 {
		return u, IndefiniteError(fmt.Sprintf("has no positive pivot at row %d: its leading %d × %[2]d part is indefinite, or singular in %T", order-1, order, T(0)))
	}
	return u, nil
}

type choleskyJob[T dense.Float] struct {
	a           dense.Matrix[T]
	u           Triangle[T]
	grid        engine.Grid
	finished    counters      // of blocks, in each column
	failedOrder *atomic.Int64 // of the first leading part that is not positive definite
}

func (job choleskyJob[T]) Do(t engine.Task) {
	at, u := job.grid.At(t.Index).Rect, &job.u
	i, j := at.I/blockSide, at.J/blockSide
	defer job.finished[j].Add(1)
	if job.failedOrder.Load() > 0 {
		job.finished.await(j, i-1) // blocks must still end in order
		return
	}
	block := u.load(job.a, i, j)
	for k := range i {
		job.finished.await(i, k)
		job.finished.await(j, k)
		if i == j {
			subtractUpper(block, u.columns(k, i), u.side)
		} else {
			subtractProduct(block, u.columns(k, i), u.columns(k, j), u.side)
		}
	}
	if i < j {
		job.finished.await(i, i)
		simd.For[T]().Forward(block, u.block(i, i))
		packUpward(u.columns(i, j), block, t.Arena)
	} else if rows := factor(block, engine.In(job.a, at), t.Arena); rows < at.Rows {
		job.failedOrder.CompareAndSwap(0, int64(at.I+rows+1))
	}
}

// factor turns a block on the diagonal into its Cholesky factor, and returns
// the number of rows that had a pivot. original is that block of the matrix.
func factor[T dense.Float](block, original dense.Matrix[T], a *engine.Arena) int {
	side := engine.RoundUp(original.Rows, groupRows)
	roots := engine.Take[T](a, side)
	simd.For[T]().Factor(block.View(0, 0, side, side), roots)
	// A pivot this small beside its entry is what rounding leaves of a repeated row.
	noise := 4 * Epsilon[T]()
	for i, root := range roots {
		if i < original.Rows && !(float64(root)*float64(root) > noise*math.Abs(float64(original.Row(i)[i]))) {
			return i
		}
		block.Row(i)[i] = root
	}
	return original.Rows
}

// subtractUpper takes a·aᵀ from a square tile, leaving out most of its lower triangle.
func subtractUpper[T dense.Float](tile dense.Matrix[T], a []T, depth int) {
	step := max(simd.For[T]().Step, engine.Unit/2)
	for j := 0; j < tile.Cols; j += step {
		right := min(j+step, tile.Cols)
		subtractProduct(tile.View(0, j, right, right-j), a, a[j*depth:], depth)
	}
}
