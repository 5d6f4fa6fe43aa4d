// Package parallel shares out tasks for the references and the Go peers, which
// must not lean on the engine that they are compared with.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Run calls do for each task below n on up to GOMAXPROCS goroutines. Each
// goroutine has a state of its own from start, and all states are returned.
func Run[S any](n int, start func() S, do func(state S, task int)) []S {
	states := make([]S, min(n, runtime.GOMAXPROCS(0)))
	var next atomic.Int64
	work := func(i int) {
		states[i] = start()
		for task := int(next.Add(1)) - 1; task < n; task = int(next.Add(1)) - 1 {
			do(states[i], task)
		}
	}
	var group sync.WaitGroup
	for i := 1; i < len(states); i++ {
		group.Go(func() { work(i) })
	}
	work(0)
	group.Wait()
	return states
}

// Each is Run without a state.
func Each(n int, do func(task int)) {
	Run(n, func() struct{} { return struct{}{} }, func(_ struct{}, task int) { do(task) })
}
