package fairkl

import (
	"context"

	"github.com/fairkl/fairkl-go/internal/api"
)

// Option changes how one call works. A function ignores those that have no
// meaning for it.
type Option api.Option

// Debiased chooses the unbiased estimator of HSIC and MMD², and the CKA built
// on it. It is 0 on average where the true value is, so it may be negative.
func Debiased() Option {
	return func(o api.Options) api.Options { o.Debiased = true; return o }
}

// Into has a function that returns a matrix fill and return dst, which must
// have the result's shape and share no memory with an input. A small call then
// allocates nothing. After an error, dst may have been written to.
func Into[F Float](dst Matrix[F]) Option {
	return func(o api.Options) api.Options { o.Into = api.Untyped(dst.view()); return o }
}

// Context ends a long call, with ctx's error, soon after ctx is done.
func Context(ctx context.Context) Option {
	return func(o api.Options) api.Options { o.Context = ctx; return o }
}

// Threads sets the most threads that a call uses. The default, 0, is
// GOMAXPROCS. A small call starts no goroutine in any case.
func Threads(n int) Option {
	return func(o api.Options) api.Options { o.Threads = n; return o }
}

// Progress has report called often, on the calling goroutine, with the fraction
// of the work that is done. The fraction starts over if a statistic finds that
// it needs another pass to be accurate.
func Progress(report func(done float64)) Option {
	return func(o api.Options) api.Options { o.Progress = report; return o }
}

// MemoryLimit sets the size in bytes of the largest result or workspace
// that a call allocates. A larger one is refused with [ErrTooLarge], since
// Go cannot recover from running out of memory. The default, 0, is three quarters
// of the memory of the machine or, on Linux, of its container.
func MemoryLimit(bytes int64) Option {
	return func(o api.Options) api.Options { o.MemoryLimit = bytes; return o }
}

// InitialGuess has [SolveCG] start from x0, which has b's shape, instead of from 0.
func InitialGuess[F Float](x0 Matrix[F]) Option {
	return func(o api.Options) api.Options { o.Guess = api.Untyped(x0.view()); return o }
}

// MaxIterations sets the most steps that [SolveCG] takes, 100 by default. [TopEigen]
// and the learners take it too, and state their own defaults.
func MaxIterations(n int) Option {
	return func(o api.Options) api.Options { o.HasIterations, o.Iterations = true, n; return o }
}

// Tolerance sets the relative residual ‖b − Ax‖/‖b‖ at which [SolveCG] is done
// with a column, 10⁻⁵ by default. [TopEigen] and the learners state what it means for them.
func Tolerance(tol float64) Option {
	return func(o api.Options) api.Options { o.HasTolerance, o.Tolerance = true, tol; return o }
}
