package solve

import (
	"runtime"
	"sync/atomic"
	"unsafe"

	"github.com/fairkl/fairkl-go/internal/engine"
)

// counters let a task wait for the blocks of earlier ones. The engine starts
// Ordered work in order and never abandons a task, so the wait is short and always ends.
type counters []atomic.Int64

func newCounters(a *engine.Arena, n int) counters {
	return unsafe.Slice((*atomic.Int64)(unsafe.Pointer(&engine.Zeros[float64](a, n)[0])), n)
}

// await returns once counter i has passed step.
func (c counters) await(i, step int) {
	for c[i].Load() <= int64(step) {
		runtime.Gosched()
	}
}
