package fairkl

import (
	"sync"
	"sync/atomic"

	"github.com/fairkl/fairkl-go/internal/check"
)

// snapshots holds a value that is replaced whole. Writers take turns, and readers never wait.
type snapshots[V any] struct {
	writing sync.Mutex
	latest  atomic.Pointer[V]
}

func (s *snapshots[V]) load() (v V) {
	if latest := s.latest.Load(); latest != nil {
		v = *latest
	}
	return v
}

// update replaces the value by what next makes of it, unless that fails.
func (s *snapshots[V]) update(next func(V) (V, error)) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	v, err := next(s.load())
	if err == nil {
		s.latest.Store(&v)
	}
	return err
}

func (s *snapshots[V]) reset() {
	s.writing.Lock()
	defer s.writing.Unlock()
	s.latest.Store(nil)
}

// enoughSeen checks that an accumulator has rows and, if debiased, as many as that estimator needs.
func enoughSeen(name string, rows int, debiased bool, leastDebiased int) error {
	seen := check.Named(name, Matrix[float64]{Rows: rows})
	if rows == 0 {
		return seen.Valid()
	}
	if debiased {
		return seen.AtLeast(leastDebiased, "the debiased estimator")
	}
	return nil
}
