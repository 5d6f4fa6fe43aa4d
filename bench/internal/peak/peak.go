// Package peak measures how many floating-point operations a second the
// processor can do, with a loop of nothing but fused multiply-adds.
package peak

//go:generate go run ./generate

import (
	"runtime"
	"time"

	"github.com/fairkl/fairkl-go/bench/internal/parallel"
)

// loop is a generated routine, and the operations in one of its rounds.
type loop struct {
	run   func(rounds int)
	flops int
}

// Flops returns the best of many short trials on GOMAXPROCS threads, or 0
// for a back end without assembly.
func Flops(backend, precision string) (best float64) {
	l, ok := loops[backend+"/"+precision]
	if !ok {
		return 0
	}
	const trials, rounds = 200, 4 << 20 // a new process's threads may share a core for a while
	threads := runtime.GOMAXPROCS(0)
	for range trials {
		start := time.Now()
		parallel.Each(threads, func(int) { l.run(rounds) })
		best = max(best, float64(threads)*rounds*float64(l.flops)/time.Since(start).Seconds())
	}
	return best
}
