package engine

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// team is the threads that work on one job. Each task that starts is finished.
type team struct {
	Work
	job     Reduction
	context context.Context
	queue   queue
	helpers atomic.Int32
	window  *window // nil if there is nothing to merge
	// Helpers hold door for reading while they work. The caller shuts it for good.
	door sync.RWMutex
}

func runTeam(c Call, threads int, work Work, sums int, job Reduction) error {
	t := &team{Work: work, job: job, context: c.Context}
	t.queue = queue{tasks: int64(work.Tasks), taken: make([]atomic.Int64, threads)}
	if work.Ordered || sums > 0 { // which are merged in order
		t.queue.taken = t.queue.taken[:1]
	}
	if sums > 0 {
		t.window = newWindow(min(2*threads+1, work.Tasks), sums)
		defer t.window.release()
	}
	defer func() {
		t.queue.close() // ends the helpers if Progress has panicked
		if !spin(t.door.TryLock) {
			t.door.Lock()
		}
	}()
	recruit(t, threads-1)
	return t.work(c, 0)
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
	}}, int(t.helpers.Add(1)))
}

// work does tasks, from share on, until none is left.
func (t *team) work(c Call, share int) error {
	arena := arenaFrom(&taskArenas)
	defer arena.Release()
	for {
		if err := c.Checkpoint(t.queue.done()); err != nil {
			return err
		}
		index, found := t.queue.next(&share)
		if !found {
			return nil
		}
		arena.Reset()
		task := Task{Index: index, Arena: arena}
		if t.window == nil {
			t.job.Do(task)
			continue
		}
		task.Sums = t.window.open(task.Index)
		t.job.Do(task)
		t.window.close(task.Index, t.job)
	}
}
