package engine

import "sync"

// window holds the sums of tasks that end before their turn to be merged. A
// thread waits only when it is a whole window ahead of the slowest.
type window struct {
	arena *Arena
	slots [][]float64

	mutex  sync.Mutex
	freed  sync.Cond
	ended  []bool
	merged int
}

func newWindow(size, sums int) *window {
	w := &window{arena: arenaFrom(&windowArenas), slots: make([][]float64, size), ended: make([]bool, size)}
	w.freed.L = &w.mutex
	all := TakeMatrix[float64](w.arena, size, RoundUp(sums, 8))
	for i := range w.slots {
		w.slots[i] = all.Row(i)[:sums]
	}
	return w
}

func (w *window) release() { w.arena.Release() }

// open returns zeros for a task's sums.
func (w *window) open(task int) []float64 {
	w.mutex.Lock()
	for task >= w.merged+len(w.slots) {
		w.freed.Wait()
	}
	w.mutex.Unlock()
	sums := w.slots[task%len(w.slots)]
	clear(sums)
	return sums
}

// close ends a task and merges all whose turn has come.
func (w *window) close(task int, job Reduction) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.ended[task%len(w.slots)] = true
	for ; w.ended[w.merged%len(w.slots)]; w.merged++ {
		slot := w.merged % len(w.slots)
		job.Merge(Task{Index: w.merged, Sums: w.slots[slot]})
		w.ended[slot] = false
	}
	w.freed.Broadcast()
}
