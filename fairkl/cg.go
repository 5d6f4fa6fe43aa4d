package fairkl

import (
	"cmp"
	"errors"
	"math"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/solve"
)

// SolveCG returns the n × k matrix x with ax = b, for a symmetric positive
// definite n × n matrix a, by conjugate gradients. An iteration reads a once for
// all columns. See [InitialGuess], [MaxIterations] and [Tolerance].
//
// Each column is done once ‖b − ax‖ ≤ tol·‖b‖, which a last product confirms for
// the x that is returned. If the iterations run out first, or rounding allows no
// better, the last iterate comes with [ErrNotConverged] and the residual reached.
// A direction in which a is not positive gives [ErrNotPositiveDefinite].
func SolveCG[F Float](a, b Matrix[F], opts ...Option) (Matrix[F], error) {
	in := []input[F]{{"a", a}, {"b", b}}
	return solveCG(solve.Stored[F]{A: a.view()}, "a", in, opts, in[0].square(), sameRows(in[0], in[1]))
}

// SolveCGFunc is [SolveCG] for a matrix A that is known by its products. apply
// sets dst to Av. Both have b's shape and are valid until it returns, and columns
// that are done are 0 in v. It runs on the calling goroutine, and an error from
// it ends the call.
func SolveCGFunc[F Float](apply func(dst, v Matrix[F]) error, b Matrix[F], opts ...Option) (Matrix[F], error) {
	if apply == nil {
		return Matrix[F]{}, fail(ErrParameter, "apply is nil")
	}
	operator := solve.Func[F](func(dst, v dense.Matrix[F]) error {
		if _, err := engine.Largest(v); err != nil {
			return err // an overflow, for which apply is not to blame
		}
		if err := apply(Matrix[F](dst), Matrix[F](v)); err != nil {
			return err
		}
		if _, err := engine.Largest(dst); err != nil {
			return input[F]{"the result of apply", Matrix[F](dst)}.finite()
		}
		return nil
	})
	return solveCG(operator, "apply", []input[F]{{"b", b}}, opts)
}

// solveCG takes b from the end of in.
func solveCG[F Float, O solve.Operator[F]](a O, name string, in []input[F], opts []Option, problems ...error) (_ Matrix[F], err error) {
	c, err := begin(opts, in, problems...)
	if err != nil {
		return Matrix[F]{}, err
	}
	defer c.end(&err)
	b := in[len(in)-1]
	stop, err := c.stop(solve.Stop{Iterations: 100, Tolerance: 1e-5})
	if err != nil {
		return Matrix[F]{}, err
	}
	guess, rightType := typed[F](&c.guess)
	if c.guessed {
		if !rightType {
			return Matrix[F]{}, fail(ErrParameter, "x0 is not a matrix of %T", F(0))
		}
		x0 := input[F]{"x0", guess}
		if err := cmp.Or(x0.check(), sameRows(x0, b), sameCols(x0, b)); err != nil {
			return Matrix[F]{}, err
		}
		c.inputs[len(in)] = x0
	}
	// The iteration keeps five matrices like b in F, and two in float64.
	if err := c.fits(b.Rows, b.Cols*dense.Pick[F](9, 7)); err != nil {
		return Matrix[F]{}, err
	}
	x, err := c.result(b.Rows, b.Cols)
	if err == nil {
		err = blame(name, solve.ConjugateGradients(c.engine, a, x.view(), b.view(), guess.view(), stop))
	}
	if err != nil && !errors.Is(err, ErrNotConverged) {
		return Matrix[F]{}, err
	}
	return x, err
}

// stop returns an iteration's defaults, changed by the options.
func (o *options) stop(stop solve.Stop) (solve.Stop, error) {
	if o.hasIterations {
		stop.Iterations = o.iterations
	}
	if o.hasTolerance {
		stop.Tolerance = o.tolerance
	}
	if stop.Iterations < 0 {
		return stop, fail(ErrParameter, "MaxIterations is %d, but must not be negative", stop.Iterations)
	}
	if !(stop.Tolerance >= 0 && stop.Tolerance <= math.MaxFloat64) {
		return stop, fail(ErrParameter, "Tolerance is %v, but must be finite and not negative", stop.Tolerance)
	}
	return stop, nil
}
