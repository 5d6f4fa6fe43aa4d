package solve

import "fmt"

// The errors read as the end of a sentence about the matrix, which the caller names.

// AsymmetryError is an entry that differs from its mirror image by more than rounding.
type AsymmetryError struct {
	Row, Col      int
	Entry, Mirror float64
}

func (e AsymmetryError) Error() string {
	return fmt.Sprintf("has %.9g at row %d, column %d but %.9g at row %d, column %d", e.Entry, e.Row, e.Col, e.Mirror, e.Col, e.Row)
}

// IndefiniteError is the evidence that a matrix is not positive definite.
type IndefiniteError string

func (e IndefiniteError) Error() string { return string(e) }

// ConvergenceError is the column, of solutions or eigenvectors, that an iteration left least accurate.
type ConvergenceError struct {
	Col, Iterations     int
	Residual, Tolerance float64 // relative to the column of b, or the largest eigenvalue
}

func (e ConvergenceError) Error() string {
	return fmt.Sprintf("leaves a relative residual of %.3g in column %d after %d iterations, above the tolerance of %g",
		e.Residual, e.Col, e.Iterations, e.Tolerance)
}
