package fairkl

import (
	"fmt"
	"math"

	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/kernel"
)

// FuncKernel returns the kernel f(x, y). f is taken to be symmetric and should be
// positive semi-definite, which [CheckMercer] can test.
//
// f gets rows in float64, which it must neither change nor keep. It is called
// from several goroutines unless [Threads] is 1, and must give a pair the same
// value each time. One that is not finite is [ErrNotFinite], and a panic [ErrParameter].
func FuncKernel(f func(x, y []float64) float64) Kernel {
	finite := guard(f, ErrNotFinite, "function", func(value float64) bool { return engine.Finite(value) == nil })
	return opaque("FuncKernel", f == nil).is(kernel.Function(finite), nil)
}

// DistanceKernel returns exp(−distance(x, y)), with distance called as in
// [FuncKernel]. A negative value or NaN is [ErrParameter]. Not every metric makes
// this a kernel: see [CheckMercer].
func DistanceKernel(distance func(x, y []float64) float64) Kernel {
	valid := guard(distance, ErrParameter, "distance", func(value float64) bool { return value >= 0 })
	return opaque("DistanceKernel", distance == nil).is(kernel.Decay(valid), nil)
}

// FeatureKernel returns φ(x)·φ(y), where features writes the count numbers of
// φ(x) over the zeros in dst. It is called as in [FuncKernel], but for rows rather
// than pairs, and a call holds the features of all its rows. count is at most 65,536.
func FeatureKernel(count int, features func(dst, x []float64)) Kernel {
	write := func(dst, x []float64) (err error) {
		defer recoverInto(&err, "feature map")
		if features(dst[:count:count], x[:len(x):len(x)]); engine.Finite(dst...) != nil {
			return fail(ErrNotFinite, "the kernel's feature map gives NaN or Inf for %s", abridged(x))
		}
		return nil
	}
	k := opaque("FeatureKernel", features == nil, count)
	k.recipe.features = count
	return k.is(kernel.Features(count, write), between("count", count, 1, 1<<16))
}

func opaque(name string, missing bool, args ...any) Kernel {
	k := called(name, append(args, "func")...)
	if k.recipe.opaque = true; missing {
		k.err = fail(ErrParameter, "the function given to %s is nil", name)
	}
	return k
}

// guard turns a panic in f, or a value that is not valid, into an error.
func guard(f func(x, y []float64) float64, kind error, role string, valid func(float64) bool) kernel.PairFunc {
	return func(x, y []float64) (result float64, err error) {
		defer recoverInto(&err, role)
		result = math.NaN()
		value := f(x, y)
		if !valid(value) {
			return result, fail(kind, "the kernel's %s is %v for %s and %s", role, value, abridged(x), abridged(y))
		}
		return value, nil
	}
}

// recoverInto is for a panic on one of our goroutines, where the caller could not recover from it.
func recoverInto(err *error, role string) {
	if cause := recover(); cause != nil {
		*err = fail(ErrParameter, "the kernel's %s panicked: %v", role, cause)
	}
}

func abridged(row []float64) string {
	const shown = 4
	if len(row) > shown {
		return fmt.Sprintf("the row that starts %.6g", row[:shown])
	}
	return fmt.Sprintf("the row %.6g", row)
}
