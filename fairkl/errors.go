package fairkl

import (
	"errors"
	"fmt"

	"github.com/fairkl/fairkl-go/internal/archive"
	"github.com/fairkl/fairkl-go/internal/solve"
)

// The kinds of error, for [errors.Is]. The message of each error goes on to name
// the argument and the place, with rows and columns counted from 0.
var (
	// ErrShape is for matrices whose sizes do not fit each other, or their Data.
	ErrShape = errors.New("fairkl: wrong shape")
	// ErrEmpty is for a matrix without rows or without columns.
	ErrEmpty = errors.New("fairkl: empty input")
	// ErrTooFewRows is for a sample that is too small for a debiased estimator, or
	// for the landmarks that are asked of it.
	ErrTooFewRows = errors.New("fairkl: too few rows")
	// ErrNotFinite is for NaN or an infinity in an input.
	ErrNotFinite = errors.New("fairkl: not finite")
	// ErrParameter is for a bandwidth, degree, size or option out of its range.
	ErrParameter = errors.New("fairkl: bad parameter")
	// ErrOverflow is for a result that its type cannot hold.
	ErrOverflow = errors.New("fairkl: overflow")
	// ErrOverlap is for a destination that shares memory with an input.
	ErrOverlap = errors.New("fairkl: overlapping memory")
	// ErrTooLarge is for a result above the [MemoryLimit].
	ErrTooLarge = errors.New("fairkl: too large")
	// ErrNotSymmetric is for a matrix that differs from its transpose by more than rounding.
	ErrNotSymmetric = errors.New("fairkl: not symmetric")
	// ErrNotPositiveDefinite is for a matrix that must be positive definite, and is not.
	ErrNotPositiveDefinite = errors.New("fairkl: not positive definite")
	// ErrNotConverged is for an iteration that ended above its [Tolerance]. It
	// comes together with the last iterate.
	ErrNotConverged = errors.New("fairkl: not converged")
	// ErrFile is for a saved map or model that is damaged, is of another kind, or
	// has a newer format than this release reads.
	ErrFile = archive.ErrFile
	// ErrBackend is for a FAIRKL_BACKEND that cannot run here.
	ErrBackend = errors.New("fairkl: back end not available")
)

func fail(kind error, format string, args ...any) error {
	return fmt.Errorf("%w: %s", kind, fmt.Sprintf(format, args...))
}

// blame gives a solver's own error its kind and the name of the matrix.
func blame(name string, err error) error {
	switch err.(type) {
	case solve.AsymmetryError:
		return fail(ErrNotSymmetric, "%s %v", name, err)
	case solve.IndefiniteError:
		return fail(ErrNotPositiveDefinite, "%s %v", name, err)
	case solve.ConvergenceError:
		return fail(ErrNotConverged, "%s %v", name, err)
	}
	return err
}
