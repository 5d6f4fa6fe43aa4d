package solve

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
)

// Stop says when an iteration ends.
type Stop struct {
	Iterations int
	Tolerance  float64 // of ‖b − Ax‖/‖b‖
}

// System is a symmetric positive definite matrix A, for conjugate gradients.
type System[T dense.Float] interface {
	// Solve writes A⁻¹b to dst, starting from guess unless that has no rows. With
	// a ConvergenceError, dst has the last iterate.
	Solve(c engine.Call, dst, b, guess dense.Matrix[T], stop Stop) error
}

// Solve implements System.
func (f Func[T]) Solve(c engine.Call, dst, b, guess dense.Matrix[T], stop Stop) error {
	return conjugateGradients(c, f, f, dst, b, guess, stop, 0)
}

// Solve implements System. A matrix that stays in cache may as well be read for
// a few columns at a time, and then threads need not meet after each product.
func (s Symmetric[T]) Solve(c engine.Call, dst, b, guess dense.Matrix[T], stop Stop) error {
	const cachedMiB, leastWidth, fewTasks, fewIterations, leastSharedCycles = 0.25, 8, 8, 10, 1e5
	n, width := b.Rows, max(engine.RoundUp(engine.Pieces(b.Cols, fewTasks), groupRows), leastWidth)
	stepCycles := float64(b.Cols) * float64(n+100) // of an iteration, without its product
	work := engine.Work{Tasks: engine.Pieces(b.Cols, width), Cycles: fewIterations * (s.cycles(b.Cols) + stepCycles)}
	if s.mebibytes() > cachedMiB || work.Tasks == 1 || work.Cycles < leastSharedCycles {
		return conjugateGradients(c, Stored[T](s), s, dst, b, guess, stop, 0)
	}
	errs, context := make([]error, work.Tasks), c.Context
	if err := engine.Each(c, work, engine.Func(func(t engine.Task) {
		own, at := engine.Within(t), engine.Rect{J: t.Index * width, Rows: n, Cols: min(width, b.Cols-t.Index*width)}
		own.Context = context
		start := guess
		if guess.Rows > 0 {
			start = engine.In(guess, at)
		}
		errs[t.Index] = conjugateGradients(own, Stored[T](s), s, engine.In(dst, at), engine.In(b, at), start, stop, at.J)
	})); err != nil {
		return err
	}
	return slices.MaxFunc(errs, func(x, y error) int { return cmp.Compare(gravity(x), gravity(y)) })
}

// gravity ranks the outcomes of some columns, to report the worst.
func gravity(err error) float64 {
	switch err := err.(type) {
	case nil:
		return 0
	case ConvergenceError:
		return min(err.Residual, math.MaxFloat64)
	}
	return math.Inf(1)
}

// conjugateGradients is Solve for some columns, which errors count from first.
//
// It iterates with quick, which need only be near a. The residual that it carries
// drifts from the true one, which a gives and which alone decides. A column that
// has drifted starts again, for as long as that helps.
func conjugateGradients[T dense.Float, A, Q Operator[T]](c engine.Call, a A, quick Q, dst, b, guess dense.Matrix[T], stop Stop, first int) error {
	s, err := newSystems(c.Arena, b, guess, stop.Tolerance)
	if err != nil {
		return err
	}
	iterations, passes := 0, 0
	multiply := func(apply func(engine.Call, dense.Matrix[T], dense.Matrix[T], int) error, vectors []T) error {
		done := float64(iterations) / float64(max(stop.Iterations, 1))
		if err := c.Checkpoint(done); err != nil {
			return err
		}
		passes++
		return apply(c.Part(done, done), s.matrix(s.products), s.matrix(vectors), passes-1)
	}
	if guess.Rows > 0 {
		if err := multiply(a.Apply, s.x); err != nil {
			return err
		}
	}
	err = s.restart()
	for more := true; err == nil && more; more = s.active > 0 && iterations < stop.Iterations {
		for ; s.active > 0 && iterations < stop.Iterations; iterations++ {
			if err := multiply(quick.Apply, s.directions); err != nil {
				return err
			}
			if err := s.advance(first); err != nil {
				return err
			}
		}
		s.mix(s.x, s.ones, s.moves, s.ones)
		if err = multiply(a.Apply, s.x); err == nil {
			err = s.restart()
		}
	}
	if err != nil {
		return err
	}
	if err := c.Checkpoint(1); err != nil {
		return err
	}
	Transpose(dst, s.matrix(s.x))
	if col := floats.MaxIdx(s.reached); s.reached[col] > stop.Tolerance {
		return ConvergenceError{first + col, iterations, s.reached[col], stop.Tolerance}
	}
	return nil
}
