package engine

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// window holds the sums of tasks that end before their turn to be merged. A
// thread waits only when it is a whole window ahead of the slowest.
type window struct {
	arena *Arena
	slots [][]float64

	mutex  sync.Mutex
	ended  []bool
	merged atomic.Int64
}

func newWindow(size, sums int) *window {
	w := &window{arena: arenaFrom(&windowArenas), slots: make([][]float64, size), ended: make([]bool, size)}
	all := TakeMatrix[float64](w.arena, size, RoundUp(sums, 8))
	for i := range w.slots {
		w.slots[i] = all.Row(i)[:sums]
	}
	return w
}

func (w *window) release() { w.arena.Release() }

// open returns zeros for a task's sums.
func (w *window) open(task int) []float64 {
	// This wait is rare and ends with one task. Sleeping on a condition would look
	// like a deadlock to testing/synctest, when the helper is from outside its bubble.
	for task >= int(w.merged.Load())+len(w.slots) {
		runtime.Gosched()
	}
	sums := w.slots[task%len(w.slots)]
	clear(sums)
	return sums
}

// close ends a task and merges all whose turn has come.
func (w *window) close(task int, job Reduction) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.ended[task%len(w.slots)] = true
	for next := int(w.merged.Load()); w.ended[next%len(w.slots)]; next++ {
		slot := next % len(w.slots)
		job.Merge(Task{Index: next, Sums: w.slots[slot]})
		w.ended[slot] = false
		w.merged.Add(1)
	}
}
