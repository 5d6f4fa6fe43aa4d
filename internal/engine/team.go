package engine

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// team is the threads that work on one job. Tasks start in order, and each that
// starts is finished, so a task may wait for an earlier one.
type team struct {
	Work
	job     Reduction
	context context.Context
	claimed atomic.Int64
	window  *window // nil if there is nothing to merge
	// Helpers hold door for reading while they work. The caller shuts it for good.
	door sync.RWMutex
}

func runTeam(c Call, threads int, work Work, sums int, job Reduction) error {
	t := &team{Work: work, job: job, context: c.Context}
	if sums > 0 {
		t.window = newWindow(min(2*threads+1, work.Tasks), sums)
		defer t.window.release()
	}
	defer func() {
		t.claimed.Store(int64(work.Tasks)) // ends the helpers if Progress has panicked
		if !spin(t.door.TryLock) {
			t.door.Lock()
		}
	}()
	recruit(t, threads-1)
	return t.work(c)
}

func (t *team) help() {
	if !t.door.TryRLock() {
		return
	}
	defer t.door.RUnlock()
	// With every thread busy, other goroutines and the collector would get a turn only every 10 ms.
	const yieldCycles = 1e6
	var cycles float64
	_ = t.work(Call{Context: t.context, Progress: func(float64) { // the caller sees the same error
		if cycles += t.Cycles / float64(t.Tasks); cycles > yieldCycles {
			cycles = 0
			runtime.Gosched()
		}
	}})
}

// work does tasks until none is left.
func (t *team) work(c Call) error {
	arena := arenaFrom(&taskArenas)
	defer arena.Release()
	for {
		if err := c.Checkpoint(min(float64(t.claimed.Load())/float64(t.Tasks), 1)); err != nil {
			return err
		}
		claim := t.claimed.Add(1) - 1
		if claim >= int64(t.Tasks) {
			return nil
		}
		arena.Reset()
		task := Task{Index: int(claim), Arena: arena}
		if t.window == nil {
			t.job.Do(task)
			continue
		}
		task.Sums = t.window.open(task.Index)
		t.job.Do(task)
		t.window.close(task.Index, t.job)
	}
}
