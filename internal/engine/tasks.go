package engine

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
	// Ordered starts the tasks in order, so that one may wait for an earlier one.
	Ordered bool
}

type unmerged[J Job] struct{ job J }

func (u unmerged[J]) Do(t Task) { u.job.Do(t) }
func (unmerged[J]) Merge(Task)  {}

// Each runs all tasks of job, unless the call is cancelled.
func Each[J Job](c Call, work Work, job J) error { return Reduce(c, work, 0, unmerged[J]{job}) }

// Reduce is Each for a job whose tasks leave the given number of sums.
func Reduce[R Reduction](c Call, work Work, sums int, job R) error {
	if threads := c.threads(work.Tasks, work.Cycles); threads > 1 {
		if err := runTeam(c, threads, work, sums, job); err != nil {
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
