package features

import (
	"cmp"

	"github.com/fairkl/fairkl-go/internal/engine"
)

// A fallible is a reduction whose tasks may fail.
type fallible interface {
	try(engine.Task) error
	Merge(engine.Task)
}

// reduceOrFail is engine.Reduce that also returns the error of the first task that
// fails. It runs that task again to get it, so that success allocates nothing.
func reduceOrFail[J fallible](c engine.Call, work engine.Work, sums int, job J) error {
	failed := engine.Zeros[float64](c.Arena, 1)
	if err := engine.Reduce(c, work, sums+1, flagged[J]{job, failed}); err != nil || failed[0] == 0 {
		return err
	}
	again := engine.Task{Index: int(failed[0]) - 1, Arena: c.Arena, Sums: engine.Zeros[float64](c.Arena, sums)}
	return cmp.Or(job.try(again), engine.ErrNotFinite)
}

// flagged keeps, in a last sum, the number of a task that has failed, counted from 1.
type flagged[J fallible] struct {
	job    J
	failed []float64
}

func (f flagged[J]) Do(t engine.Task) {
	if f.job.try(t) != nil {
		t.Sums[len(t.Sums)-1] = float64(t.Index + 1)
	}
}

func (f flagged[J]) Merge(t engine.Task) {
	f.failed[0] = cmp.Or(f.failed[0], t.Sums[len(t.Sums)-1])
	f.job.Merge(t)
}
