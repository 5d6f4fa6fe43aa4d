package fairkl

import (
	"github.com/fairkl/fairkl-go/internal/archive"
	"github.com/fairkl/fairkl-go/internal/check"
)

// The kinds of error, for [errors.Is]. The message of each error goes on to name
// the argument and the place, with rows and columns counted from 0.
var (
	// ErrShape is for matrices whose sizes do not fit each other, or their Data.
	ErrShape = check.ErrShape
	// ErrEmpty is for a matrix without rows or without columns.
	ErrEmpty = check.ErrEmpty
	// ErrTooFewRows is for a sample that is too small for a debiased estimator, or
	// for the landmarks that are asked of it.
	ErrTooFewRows = check.ErrTooFewRows
	// ErrNotFinite is for NaN or an infinity in an input.
	ErrNotFinite = check.ErrNotFinite
	// ErrParameter is for a bandwidth, degree, size or option out of its range.
	ErrParameter = check.ErrParameter
	// ErrOverflow is for a result that its type cannot hold.
	ErrOverflow = check.ErrOverflow
	// ErrOverlap is for a destination that shares memory with an input.
	ErrOverlap = check.ErrOverlap
	// ErrTooLarge is for a result or a workspace above the [MemoryLimit].
	ErrTooLarge = check.ErrTooLarge
	// ErrNotSymmetric is for a matrix that differs from its transpose by more than rounding.
	ErrNotSymmetric = check.ErrNotSymmetric
	// ErrNotPositiveDefinite is for a matrix that must be positive definite, and is not.
	ErrNotPositiveDefinite = check.ErrNotPositiveDefinite
	// ErrNotConverged is for an iteration that ended above its [Tolerance]. It
	// comes together with the last iterate.
	ErrNotConverged = check.ErrNotConverged
	// ErrFile is for a saved map, accumulator or model that is damaged, is of another
	// kind, or has a newer format than this release reads.
	ErrFile = archive.ErrFile
	// ErrBackend is for a FAIRKL_BACKEND that cannot run here.
	ErrBackend = check.ErrBackend
)
