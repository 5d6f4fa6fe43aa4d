package engine

import "sync/atomic"

// queue hands out tasks. It cuts them into equal shares, and a thread ends its own
// before it helps with the next. From one job to another, a thread thus keeps to the
// same part of a matrix, which is still in its caches. With one share, tasks start in order.
type queue struct {
	tasks   int64
	claimed atomic.Int64
	taken   []atomic.Int64 // from each share
}

// next claims a task from *share or a later one, and moves *share on to that one.
func (q *queue) next(share *int) (task int, found bool) {
	if q.claimed.Add(1) > q.tasks {
		return 0, false
	}
	for shares := int64(len(q.taken)); ; *share++ {
		s := int64(*share) % shares
		if task := s*q.tasks/shares + q.taken[s].Add(1) - 1; task < (s+1)*q.tasks/shares {
			return int(task), true
		}
	}
}

// done returns the fraction of the tasks that have started.
func (q *queue) done() float64 { return min(float64(q.claimed.Load())/float64(q.tasks), 1) }

// close lets no more start.
func (q *queue) close() { q.claimed.Store(q.tasks) }
