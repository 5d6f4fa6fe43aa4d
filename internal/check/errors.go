// Package check finds what is wrong with an argument, and says so in the words
// that all public packages use.
package check

import (
	"errors"
	"fmt"

	"github.com/fairkl/fairkl-go/internal/solve"
)

// The kinds of error, which package fairkl documents.
var (
	ErrShape               = errors.New("fairkl: wrong shape")
	ErrEmpty               = errors.New("fairkl: empty input")
	ErrTooFewRows          = errors.New("fairkl: too few rows")
	ErrNotFinite           = errors.New("fairkl: not finite")
	ErrParameter           = errors.New("fairkl: bad parameter")
	ErrOverflow            = errors.New("fairkl: overflow")
	ErrOverlap             = errors.New("fairkl: overlapping memory")
	ErrTooLarge            = errors.New("fairkl: too large")
	ErrNotSymmetric        = errors.New("fairkl: not symmetric")
	ErrNotPositiveDefinite = errors.New("fairkl: not positive definite")
	ErrNotConverged        = errors.New("fairkl: not converged")
	ErrBackend             = errors.New("fairkl: back end not available")
)

// Fail returns an error of a kind.
func Fail(kind error, format string, args ...any) error {
	return fmt.Errorf("%w: %s", kind, fmt.Sprintf(format, args...))
}

// Blame gives a solver's own error its kind and the name of the matrix.
func Blame(name string, err error) error {
	switch err.(type) {
	case solve.AsymmetryError:
		return Fail(ErrNotSymmetric, "%s %v", name, err)
	case solve.IndefiniteError:
		return Fail(ErrNotPositiveDefinite, "%s %v", name, err)
	case solve.ConvergenceError:
		return Fail(ErrNotConverged, "%s %v", name, err)
	}
	return err
}
