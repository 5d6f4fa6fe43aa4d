package fairkl

import (
	"context"

	"github.com/fairkl/fairkl-go/internal/dense"
)

// Option changes how one call works. A function ignores those that have no
// meaning for it.
type Option func(options) options

type options struct {
	debiased    bool
	context     context.Context
	threads     int
	progress    func(done float64)
	memoryLimit int64

	// The destination, with its elements in the slice of their type.
	into      bool
	intoShape [3]int
	singles   []float32
	doubles   []float64
}

// Debiased chooses the unbiased estimator of HSIC and MMD², and the CKA built
// on it. It is 0 on average where the true value is, so it may be negative.
func Debiased() Option {
	return func(o options) options { o.debiased = true; return o }
}

// Into has a function that returns a matrix fill and return dst, which must
// have the result's shape and share no memory with an input. A small call then
// allocates nothing. After an error, dst may have been written to.
func Into[F Float](dst Matrix[F]) Option {
	return func(o options) options {
		o.into, o.intoShape = true, [3]int{dst.Rows, dst.Cols, dst.Stride}
		o.singles, _ = any(dst.Data).([]float32)
		o.doubles, _ = any(dst.Data).([]float64)
		return o
	}
}

// destination returns the matrix given to Into, and whether its type is F.
func destination[F Float](o *options) (Matrix[F], bool) {
	data := *dense.Pick[F, any](&o.singles, &o.doubles).(*[]F)
	return Matrix[F]{Rows: o.intoShape[0], Cols: o.intoShape[1], Data: data, Stride: o.intoShape[2]},
		len(data) == len(o.singles)+len(o.doubles)
}

// Context ends a long call, with ctx's error, soon after ctx is done.
func Context(ctx context.Context) Option {
	return func(o options) options { o.context = ctx; return o }
}

// Threads sets the most threads that a call uses. The default, 0, is
// GOMAXPROCS. A small call starts no goroutine in any case.
func Threads(n int) Option {
	return func(o options) options { o.threads = n; return o }
}

// Progress has report called often, on the calling goroutine, with the fraction
// of the work that is done. The fraction starts over if a statistic finds that
// it needs another pass to be accurate.
func Progress(report func(done float64)) Option {
	return func(o options) options { o.progress = report; return o }
}

// MemoryLimit sets the size in bytes of the largest result that a call
// allocates. A larger one is refused with [ErrTooLarge], since Go cannot recover
// from running out of memory. The default, 0, is three quarters of the memory
// of the machine or, on Linux, of its container.
func MemoryLimit(bytes int64) Option {
	return func(o options) options { o.memoryLimit = bytes; return o }
}
