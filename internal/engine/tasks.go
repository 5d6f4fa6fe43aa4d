package engine

import (
	"sync"
	"sync/atomic"
)

// Task is one share of a job.
type Task struct {
	Index int
	Arena *Arena    // empty, and valid until the task ends
	Sums  []float64 // zeros for the task to add to, in a reduction
}

// Job is work in tasks that may run in any order, at once. Jobs are passed by
// value, so one that runs on the calling goroutine stays off the heap.
type Job interface{ Do(Task) }

// Reduction is a job whose tasks each leave some sums.
type Reduction interface {
	Job
	// Merge gets each task's Index and Sums, one at a time and in order of
	// Index. The bits of the total thus do not depend on the number of threads.
	Merge(Task)
}

// Func is a job made of a function.
type Func func(Task)

// Do calls f.
func (f Func) Do(t Task) { f(t) }

// Funcs is a reduction made of two functions.
type Funcs struct {
	Func
	Then Func
}

// Merge calls Then.
func (f Funcs) Merge(t Task) { f.Then(t) }

// Work is the size of a job.
type Work struct {
	Tasks int
	// Cycles is a rough estimate for one core. A short job starts no goroutine.
	Cycles float64
}

type unmerged[J Job] struct{ job J }

func (u unmerged[J]) Do(t Task) { u.job.Do(t) }
func (unmerged[J]) Merge(Task)  {}

// Each runs all tasks of job, unless the call is cancelled.
func Each[J Job](c Call, work Work, job J) error { return Reduce(c, work, 0, unmerged[J]{job}) }

// Reduce is Each for a job whose tasks leave the given number of sums.
func Reduce[R Reduction](c Call, work Work, sums int, job R) error {
	if threads := c.threads(work.Tasks, work.Cycles); threads > 1 {
		if err := runTeam(c, threads, work.Tasks, sums, job); err != nil {
			return err
		}
		return c.Checkpoint(1)
	}
	arena := arenaFrom(&taskArenas)
	defer arena.Release()
	for index := range work.Tasks {
		if err := c.Checkpoint(float64(index) / float64(work.Tasks)); err != nil {
			return err
		}
		arena.Reset()
		task := Task{Index: index, Arena: arena, Sums: Zeros[float64](arena, sums)}
		job.Do(task)
		job.Merge(task)
	}
	return c.Checkpoint(1)
}

// team is the threads that work on one job.
type team struct {
	job     Reduction
	tasks   int
	claimed atomic.Int64
	window  *window // nil if there is nothing to merge
}

func runTeam(c Call, threads, tasks, sums int, job Reduction) error {
	t := &team{job: job, tasks: tasks}
	if sums > 0 {
		t.window = newWindow(min(2*threads+1, tasks), sums)
		defer t.window.release()
	}

	var helpers sync.WaitGroup
	defer func() {
		t.claimed.Store(int64(tasks)) // ends the helpers if Progress has panicked
		helpers.Wait()
	}()
	for range threads - 1 {
		helpers.Go(func() { _ = t.work(Call{Context: c.Context}) }) // the caller sees the same error
	}
	// The scheduler holds the newest goroutine back for this thread, and lets
	// another take it only after a sleep. Let that be one with nothing to do.
	go func() {}()
	return t.work(c)
}

// work does tasks until none is left. Only the calling goroutine has a Progress.
func (t *team) work(c Call) error {
	arena := arenaFrom(&taskArenas)
	defer arena.Release()
	for {
		if err := c.Checkpoint(min(float64(t.claimed.Load())/float64(t.tasks), 1)); err != nil {
			return err
		}
		claim := t.claimed.Add(1) - 1
		if claim >= int64(t.tasks) {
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
