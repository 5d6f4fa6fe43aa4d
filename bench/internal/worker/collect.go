package worker

import (
	"math"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/fairkl/fairkl-go/bench/internal/job"
	"github.com/fairkl/fairkl-go/bench/internal/parallel"
)

// collectDuring collects garbage over and over while t runs. A pause is how long
// one collection stopped the world, the wait for t's threads included. Collection
// is the longest from start to end, which includes waiting for a turn to run.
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
			reply.Pauses = append(reply.Pauses, stats.Pause[0].Seconds())
		}
	})
	_, err = batches(t, 1, calls)
	done.Store(true)
	collector.Wait()
	slices.Sort(reply.Pauses)
	return reply, err
}

// plainGo keeps every thread busy for some 50 ms with no assembly. It shows what
// pauses are due to the machine and the runtime.
func plainGo() task {
	return scalar(func() (float64, error) {
		results := make([]float64, runtime.GOMAXPROCS(0))
		parallel.Each(len(results), func(i int) {
			x := 1.0
			for range 2_000_000 {
				x = math.Cos(x)
			}
			results[i] = x
		})
		return results[0], nil
	})
}
