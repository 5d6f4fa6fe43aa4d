package fairkl

import (
	"cmp"
	"fmt"
	"math"

	"github.com/fairkl/fairkl-go/internal/check"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/kernel"
	"github.com/fairkl/fairkl-go/internal/recipe"
)

// FuncKernel returns the kernel f(x, y). f is taken to be symmetric and should be
// positive semi-definite, which [CheckMercer] can test.
//
// f gets rows in float64, which it must neither change nor keep. It is called
// from several goroutines unless [Threads] is 1, and must give a pair the same
// value each time. One that is not finite is [ErrNotFinite], and a panic [ErrParameter].
func FuncKernel(f func(x, y []float64) float64) Kernel {
	finite := guard(f, ErrNotFinite, "function", func(value float64) bool { return engine.Finite(value) == nil })
	return Kernel(recipe.Opaque("FuncKernel", kernel.Function(finite), missing("FuncKernel", f == nil), 0))
}

// DistanceKernel returns exp(−distance(x, y)), with distance called as in
// [FuncKernel]. A negative value or NaN is [ErrParameter]. Not every metric makes
// this a kernel: see [CheckMercer].
func DistanceKernel(distance func(x, y []float64) float64) Kernel {
	valid := guard(distance, ErrParameter, "distance", func(value float64) bool { return value >= 0 })
	return Kernel(recipe.Opaque("DistanceKernel", kernel.Decay(valid), missing("DistanceKernel", distance == nil), 0))
}

// FeatureKernel returns φ(x)·φ(y), where features writes the count numbers of
// φ(x) over the zeros in dst. It is called as in [FuncKernel], but for rows rather
// than pairs, and a call holds the features of all its rows. count is at most 65,536.
func FeatureKernel(count int, features func(dst, x []float64)) Kernel {
	write := func(dst, x []float64) (err error) {
		defer recoverInto(&err, "feature map")
		if features(dst[:count:count], x[:len(x):len(x)]); engine.Finite(dst...) != nil {
			return check.Fail(ErrNotFinite, "the kernel's feature map gives NaN or Inf for %s", abridged(x))
		}
		return nil
	}
	err := cmp.Or(missing("FeatureKernel", features == nil), check.Between("count", count, 1, 1<<16))
	return Kernel(recipe.Opaque("FeatureKernel", kernel.Features(count, write), err, count))
}

func missing(name string, isNil bool) error {
	if isNil {
		return check.Fail(ErrParameter, "the function given to %s is nil", name)
	}
	return nil
}

// guard turns a panic in f, or a value that is not valid, into an error.
func guard(f func(x, y []float64) float64, kind error, role string, valid func(float64) bool) kernel.PairFunc {
	return func(x, y []float64) (result float64, err error) {
		defer recoverInto(&err, role)
		result = math.NaN()
		value := f(x, y)
		if !valid(value) {
			return result, check.Fail(kind, "the kernel's %s is %v for %s and %s", role, value, abridged(x), abridged(y))
		}
		return value, nil
	}
}

// recoverInto is for a panic on one of our goroutines, where the caller could not recover from it.
func recoverInto(err *error, role string) {
	if cause := recover(); cause != nil {
		*err = check.Fail(ErrParameter, "the kernel's %s panicked: %v", role, cause)
	}
}

func abridged(row []float64) string {
	const shown = 4
	if len(row) > shown {
		return fmt.Sprintf("the row that starts %.6g", row[:shown])
	}
	return fmt.Sprintf("the row %.6g", row)
}
