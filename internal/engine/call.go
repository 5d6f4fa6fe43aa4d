// Package engine runs jobs tile by tile. Packing, blocking, symmetry, threads,
// cancellation and progress are written here, once.
//
// Every job is three steps on a tile that stays in cache: pair the rows of two
// packed operands ([Product]), map the result, and consume it. A [Grid] cuts
// the whole matrix into blocks, which are the tasks that [Each] and [Reduce]
// share between threads.
package engine

import (
	"context"
	"errors"
	"runtime"
)

// ErrNotFinite says that NaN or Inf was met or produced. Jobs notice that in
// their sums for free, and leave it to the caller to find the cause.
var ErrNotFinite = errors.New("not finite")

// Call is what all steps of one call of the library share.
type Call struct {
	Context  context.Context // or nil
	Threads  int             // or 0 for all
	Progress func(done float64)
	// Arena holds what lives until the call returns. Tasks have their own.
	Arena *Arena

	// The share of the call's progress before and after the present step.
	before, after float64
}

// Within returns the call for a job that runs inside a task.
func Within(t Task) Call { return Call{Threads: 1, Arena: t.Arena} }

// Part returns the call for a step that takes its progress from one fraction to another.
func (c Call) Part(from, to float64) Call {
	share := 1 - c.before - c.after
	c.before, c.after = c.before+from*share, c.after+(1-to)*share
	return c
}

// Aside returns the call for a step that is too short to count as progress.
func (c Call) Aside() Call { return c.Part(0, 0) }

// Checkpoint reports that done of the present step is done, and returns an
// error if the call has been cancelled.
func (c Call) Checkpoint(done float64) error {
	if c.Progress != nil {
		c.Progress(min(c.before+done*(1-c.before-c.after), 1))
	}
	return c.cancelled()
}

func (c *Call) cancelled() error {
	if c.Context == nil {
		return nil
	}
	return c.Context.Err()
}

// threadCost is the least work, in cycles, that repays waking a thread.
const threadCost = 50_000

func (c Call) threads(tasks int, cycles float64) int {
	if cycles < 2*threadCost {
		return 1
	}
	threads := runtime.GOMAXPROCS(0)
	if c.Threads > 0 {
		threads = min(c.Threads, max(threads, 8)) // more would only take memory
	}
	return int(min(float64(threads), float64(tasks), cycles/threadCost))
}
