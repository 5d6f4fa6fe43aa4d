package engine

import (
	"runtime"
	"sync/atomic"
	"time"
)

// Waking a thread takes as long as a small job, and a call is often several
// jobs in a row. So a thread that runs out of work spins this long before it sleeps.
const patience = 100 * time.Microsecond

var (
	lingering atomic.Int32 // helpers that are spinning, and have not been promised a team
	offers    = make(chan *team, 256)
)

// recruit has count helpers join t, if they come before it ends.
func recruit(t *team, count int) {
	for ; count > 0 && claimLingerer(); count-- {
		offers <- t
	}
	if count == 0 {
		return
	}
	for range count {
		go func() {
			for next := t; next != nil; next = linger() {
				next.help()
			}
		}()
	}
	// The scheduler holds the newest goroutine back for this thread, and lets
	// another take it only after a sleep. Let that be one with nothing to do.
	go func() {}()
}

func claimLingerer() bool {
	for n := lingering.Load(); n > 0; n = lingering.Load() {
		if lingering.CompareAndSwap(n, n-1) {
			return true
		}
	}
	return false
}

// linger returns the next team that wants a helper, or nil if none does soon.
func linger() (t *team) {
	if int(lingering.Add(1)) < runtime.GOMAXPROCS(0) && spin(func() bool {
		select {
		case t = <-offers:
		default:
		}
		return t != nil
	}) {
		return t
	}
	if claimLingerer() {
		return nil
	}
	return <-offers // one is on its way
}

// spin reports whether done came true within patience.
func spin(done func() bool) bool {
	const mostTurns = 1 << 14 // for a clock that stands still, as in testing/synctest
	for turn, start := 0, time.Now(); !done(); turn++ {
		if time.Since(start) > patience || turn == mostTurns {
			return false
		}
	}
	return true
}
