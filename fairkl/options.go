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

	into, guessed bool
	dst, guess    anyMatrix

	// Each setting counts only if it is given, since 0 is a value like any other.
	hasIterations, hasTolerance bool
	iterations                  int
	tolerance                   float64
}

// anyMatrix is a matrix with its elements in the slice of their type. Unlike an
// interface, it needs no allocation.
type anyMatrix struct {
	rows, cols, stride int
	singles            []float32
	doubles            []float64
}

func untyped[F Float](m Matrix[F]) anyMatrix {
	singles, _ := any(m.Data).([]float32)
	doubles, _ := any(m.Data).([]float64)
	return anyMatrix{m.Rows, m.Cols, m.Stride, singles, doubles}
}

// typed returns m, and whether its type is F.
func typed[F Float](m *anyMatrix) (Matrix[F], bool) {
	data := *dense.Pick[F, any](&m.singles, &m.doubles).(*[]F)
	return Matrix[F]{Rows: m.rows, Cols: m.cols, Data: data, Stride: m.stride}, len(data) == len(m.singles)+len(m.doubles)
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
	return func(o options) options { o.into, o.dst = true, untyped(dst); return o }
}

// destination returns the matrix given to Into, and whether its type is F.
func destination[F Float](o *options) (Matrix[F], bool) { return typed[F](&o.dst) }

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

// MemoryLimit sets the size in bytes of the largest result, or workspace of a
// solver, that a call allocates. A larger one is refused with [ErrTooLarge], since
// Go cannot recover from running out of memory. The default, 0, is three quarters
// of the memory of the machine or, on Linux, of its container.
func MemoryLimit(bytes int64) Option {
	return func(o options) options { o.memoryLimit = bytes; return o }
}

// InitialGuess has [SolveCG] start from x0, which has b's shape, instead of from 0.
func InitialGuess[F Float](x0 Matrix[F]) Option {
	return func(o options) options { o.guessed, o.guess = true, untyped(x0); return o }
}

// MaxIterations sets the most steps that [SolveCG] takes, 100 by default. [TopEigen]
// and the learners take it too, and state their own defaults.
func MaxIterations(n int) Option {
	return func(o options) options { o.hasIterations, o.iterations = true, n; return o }
}

// Tolerance sets the relative residual ‖b − Ax‖/‖b‖ at which [SolveCG] is done
// with a column, 10⁻⁵ by default. [TopEigen] and the learners state what it means for them.
func Tolerance(tol float64) Option {
	return func(o options) options { o.hasTolerance, o.tolerance = true, tol; return o }
}
