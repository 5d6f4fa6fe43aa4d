package worker

import (
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/fairkl/fairkl-go/bench/internal/job"
)

// collectDuring collects garbage over and over while t runs. Pause is the most
// that one collection stopped the world, the wait for t's threads included.
// Collection is the longest from start to end, which includes waiting for a turn to run.
func collectDuring(t task, calls int) (reply job.Reply, err error) {
	var done atomic.Bool
	var collector sync.WaitGroup
	collector.Go(func() {
		var stats debug.GCStats
		for more := true; more; more = !done.Load() {
			time.Sleep(time.Millisecond)
			start := time.Now()
			runtime.GC()
			reply.Collection = max(reply.Collection, time.Since(start).Seconds())
			debug.ReadGCStats(&stats)
			reply.Pause = max(reply.Pause, stats.Pause[0].Seconds())
		}
	})
	_, err = batches(t, 1, calls)
	done.Store(true)
	collector.Wait()
	return reply, err
}
