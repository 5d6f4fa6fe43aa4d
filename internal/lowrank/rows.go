package lowrank

import (
	"math"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
)

// Rows is a run of rows within one sample, counted over all samples together.
type Rows struct {
	First, Count int
	// Order, if not nil, has the row for each place of the run, in any sample.
	Order []int32
}

func (r Rows) at(k int) int {
	if r.Order != nil {
		return int(r.Order[r.First+k])
	}
	return r.First + k
}

// gather returns a float64 copy of some rows.
func gather[T dense.Float](a *engine.Arena, x dense.Stack[T], rows Rows) dense.Matrix[float64] {
	if sample, i := x.Locate(rows.First); rows.Order == nil && sample.Stride == sample.Cols {
		return engine.Widen(a, sample.View(i, 0, rows.Count, sample.Cols))
	}
	out := engine.TakeMatrix[float64](a, rows.Count, x.Cols())
	if len(x) == 1 && out.Cols == 1 {
		for k := range out.Data {
			out.Data[k] = float64(x[0].Data[rows.at(k)*x[0].Stride])
		}
		return out
	}
	for k := range rows.Count {
		for j, value := range x.Row(rows.at(k)) {
			out.Data[k*out.Cols+j] = float64(value)
		}
	}
	return out
}

// Run is a long run of rows, cut into tasks and those into bands. There are about
// as many tasks as bands in each, which keeps both sums short.
type Run struct {
	Rows
	perTask int
}

// NewRun plans count rows from the first.
func NewRun(first, count int) Run {
	bands := engine.Pieces(count, BandRows)
	tasks := engine.RoundUp(int(math.Sqrt(float64(bands))), 8) // few tasks would not share evenly
	return Run{Rows{First: first, Count: count}, engine.Pieces(bands, tasks) * BandRows}
}

// Work returns the size of a job that spends so many cycles on each row.
func (r Run) Work(rowCycles float64) engine.Work {
	return engine.Work{Tasks: engine.Pieces(r.Count, r.perTask), Cycles: float64(r.Count) * rowCycles}
}

// Bands visits the bands of a task.
func (r Run) Bands(task int, visit func(Rows)) {
	for top, end := task*r.perTask, min((task+1)*r.perTask, r.Count); top < end; top += BandRows {
		visit(Rows{r.First + top, min(BandRows, end-top), r.Order})
	}
}

// Rounding returns the error of a sum over the run, relative to the sum of the terms' sizes.
func (r Run) Rounding() float64 { return Epsilon * float64(16+r.perTask/BandRows/2) }
