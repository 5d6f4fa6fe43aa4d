package kernel

import (
	"math"
	"sync/atomic"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// A PairFunc is a caller's function of two rows. Its value is NaN if it fails.
type PairFunc func(x, y []float64) (float64, error)

// Function returns the kernel f, which is taken to be symmetric.
func Function(f PairFunc) Spec {
	return f.form(false, func(x float64) value { return value{0, x} }, func(*Survey) {})
}

// Decay returns the kernel exp(−distance), for a distance that is not negative.
func Decay(distance PairFunc) Spec {
	return distance.form(true, func(d float64) value { return value{1, math.Expm1(-d)} }, decaying)
}

// Features returns the dot product of the count features that write finds for a row.
func Features(count int, write func(dst, x []float64) error) Spec {
	return featureMap{count: count, write: write}.form(math.Inf(1)).spec()
}

func (f PairFunc) form(decays bool, entry func(float64) value, settle func(*Survey)) Spec {
	const callCost = 1000
	return form{
		fades: decays, gain: 1, bound: math.Inf(1), pairings: 16, cost: callCost,
		between: func(x, y []float64) value {
			result, _ := f(x, y) // the tiles meet the same error
			return entry(result)
		},
		settle: func(s *Survey, _ []float64) { settle(s) },
		single: calls[float32](f, decays), double: calls[float64](f, decays),
	}.spec()
}

// called are tiles that a caller's function fills, one entry at a time.
type called[T dense.Float] struct {
	f      PairFunc
	decays bool
	x, y   dense.Matrix[float64]
	shift  float64
	fault  *fault
}

func calls[T dense.Float](f PairFunc, decays bool) builder[T] {
	return func(r request[T]) (tiles[T], error) {
		x, y, err := mapBoth[float64](r, identity)
		return &called[T]{f: f, decays: decays, x: x, y: y, fault: r.fault}, err
	}
}

func (k *called[T]) Store(dst, tile dense.Matrix[T], at engine.Rect, _ *engine.Arena) {
	if !k.decays {
		k.call(dst, at, func(result float64) float64 { return result - k.shift })
		return
	}
	const vanishing = 1000
	k.call(tile, at, func(distance float64) float64 { return min(distance, vanishing) })
	simd.For[T]().Exponential(dst, tile, -math.Log2E, 1, simd.MinExponent[T](), T(k.shift))
}

// call gives the rows of one sample in their order, so its matrix is symmetric whatever f is.
func (k *called[T]) call(dst dense.Matrix[T], at engine.Rect, finish func(float64) float64) {
	symmetric := k.x.Same(k.y)
	for i := range at.Rows {
		for j, out := 0, dst.Row(i); j < at.Cols; j++ {
			first, second := at.I+i, at.J+j
			if symmetric && first > second {
				first, second = second, first
			}
			out[j] = T(math.NaN())
			if k.fault.Load() == nil {
				result, err := k.f(k.x.Row(first)[:k.x.Cols:k.x.Cols], k.y.Row(second)[:k.y.Cols:k.y.Cols])
				k.fault.note(err)
				out[j] = T(finish(result))
			}
		}
	}
}

func (k *called[T]) SubtractTypical(_ *engine.Arena, s Survey) { k.shift = s.Typical }

func (k *called[T]) within() (tiles[T], tiles[T]) {
	xx, yy := *k, *k
	xx.y, yy.x = k.x, k.y
	return &xx, &yy
}

// fault is the first error in a matrix. A caller's function is not called again after it.
type fault struct{ atomic.Pointer[error] }

func (f *fault) note(err error) {
	if err != nil {
		kept := err // only a failure allocates
		f.CompareAndSwap(nil, &kept)
	}
}

func (f *fault) err() error {
	if f == nil || f.Load() == nil {
		return nil
	}
	return *f.Load()
}

// Fault returns the error of a caller's function, which is why entries so far have been NaN.
func (m *Matrix[T]) Fault() error { return m.fault.err() }
