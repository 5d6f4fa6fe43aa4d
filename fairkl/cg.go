package fairkl

import (
	"errors"

	"github.com/fairkl/fairkl-go/internal/check"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/solve"
)

// SolveCG returns the n × k matrix x with ax = b, for a symmetric positive
// definite n × n matrix a, by conjugate gradients. An iteration may take aⱼᵢ
// for aᵢⱼ, and symmetry is not checked. See [InitialGuess], [MaxIterations] and
// [Tolerance].
//
// Each column is done once ‖b − ax‖ ≤ tol·‖b‖, which a last product confirms for
// the x that is returned. If the iterations run out first, or rounding allows no
// better, the last iterate comes with [ErrNotConverged] and the residual reached.
// A direction in which a is not positive gives [ErrNotPositiveDefinite].
func SolveCG[F Float](a, b Matrix[F], opts ...Option) (Matrix[F], error) {
	in := []check.Input[F]{check.Named("a", a), check.Named("b", b)}
	return solveCG(solve.Symmetric[F]{A: a.view()}, "a", in, opts, in[0].Square(), check.SameRows(in[0], in[1]))
}

// SolveCGFunc is [SolveCG] for a matrix A that is known by its products. apply
// sets dst to Av. Both have b's shape and are valid until it returns, and columns
// that are done are 0 in v. It runs on the calling goroutine, and an error from
// it ends the call.
func SolveCGFunc[F Float](apply func(dst, v Matrix[F]) error, b Matrix[F], opts ...Option) (Matrix[F], error) {
	if apply == nil {
		return Matrix[F]{}, check.Fail(ErrParameter, "apply is nil")
	}
	operator := solve.Func[F](func(dst, v dense.Matrix[F]) error {
		if _, err := engine.Largest(v); err != nil {
			return err // an overflow, for which apply is not to blame
		}
		if err := apply(Matrix[F](dst), Matrix[F](v)); err != nil {
			return err
		}
		if _, err := engine.Largest(dst); err != nil {
			return check.Named("the result of apply", Matrix[F](dst)).Finite()
		}
		return nil
	})
	return solveCG(operator, "apply", []check.Input[F]{check.Named("b", b)}, opts)
}

// solveCG takes b from the end of in.
func solveCG[F Float, S solve.System[F]](a S, name string, in []check.Input[F], opts []Option, problems ...error) (_ Matrix[F], err error) {
	c, err := begin(opts, in, problems...)
	if err != nil {
		return Matrix[F]{}, err
	}
	defer c.End(&err)
	b := in[len(in)-1]
	stop, err := c.Stop(solve.Stop{Iterations: 100, Tolerance: 1e-5})
	if err != nil {
		return Matrix[F]{}, err
	}
	guess, err := c.InitialGuess(b)
	if err != nil {
		return Matrix[F]{}, err
	}
	if err := c.Fits(solve.CGWorkspace[F](b.Rows, b.Cols)); err != nil {
		return Matrix[F]{}, err
	}
	x, err := c.result(b.Rows, b.Cols)
	if err == nil {
		err = check.Blame(name, a.Solve(c.Engine, x.view(), b.Matrix, guess, stop))
	}
	if err != nil && !errors.Is(err, ErrNotConverged) {
		return Matrix[F]{}, err
	}
	return x, err
}
