package reference

import (
	"gonum.org/v1/gonum/mat"

	"github.com/fairkl/fairkl-go/bench/internal/job"
)

// Cholesky checks that the solution of a well-conditioned system leaves only rounding.
func Cholesky(_ job.Call, in []Matrix) *Check { return residual(in[0], in[1], 0) }

// CG checks that conjugate gradients reached their tolerance.
func CG(_ job.Call, in []Matrix) *Check { return residual(in[0], in[1], job.CGTolerance) }

// residual checks ‖b − ax‖/‖b‖.
func residual(a, b Matrix, slack float64) *Check {
	return digested(len(b.Data), len(b.Data), 0, slack, func(x []float64) float64 {
		var r mat.Dense
		r.Mul(gonum(a), mat.NewDense(b.Rows, b.Cols, x))
		r.Sub(&r, gonum(b))
		return r.Norm(2) / gonum(b).Norm(2)
	})
}
