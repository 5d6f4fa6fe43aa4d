package fairkl

import (
	"github.com/fairkl/fairkl-go/internal/check"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/solve"
)

// SolveCholesky returns the n × k matrix x with ax = b, for a symmetric positive
// definite n × n matrix a. It takes about n³/3 + 2n²k operations, and a workspace
// the size of a and b.
//
// Like LAPACK's, the solution is exact for a matrix within rounding of a, so its
// error grows with a's condition number. A matrix that F cannot tell from a
// singular one may be [ErrNotPositiveDefinite]: add a ridge to its diagonal.
func SolveCholesky[F Float](a, b Matrix[F], opts ...Option) (_ Matrix[F], err error) {
	in := []check.Input[F]{check.Named("a", a), check.Named("b", b)}
	c, err := begin(opts, in, in[0].Square(), check.SameRows(in[0], in[1]))
	if err != nil {
		return Matrix[F]{}, err
	}
	defer c.End(&err)
	if err := c.Fits(a.Rows, a.Cols+b.Cols); err != nil {
		return Matrix[F]{}, err
	}
	return c.fill(b.Rows, b.Cols, func(dst dense.Matrix[F]) error {
		if err := solve.CheckSymmetric(c.Engine.Aside(), a.view(), solve.Epsilon[F]()); err != nil {
			return check.Blame("a", err)
		}
		share := float64(a.Rows) / (float64(a.Rows) + 6*float64(b.Cols))
		u, err := solve.Cholesky(c.Engine.Part(0, share), a.view())
		if err != nil {
			return check.Blame("a", err)
		}
		if err := u.Solve(c.Engine.Part(share, 1), dst, b.view()); err != nil {
			return err
		}
		_, err = engine.Largest(dst)
		return err
	})
}
