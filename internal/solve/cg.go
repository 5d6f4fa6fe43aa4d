package solve

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// Stop says when an iteration ends.
type Stop struct {
	Iterations int
	Tolerance  float64 // of ‖b − Ax‖/‖b‖
}

// ConjugateGradients writes A⁻¹b to dst, starting from guess unless that has no
// rows. With a ConvergenceError, dst has the last iterate.
//
// The residual that the iteration carries drifts from the true one, which alone
// decides. A column that has drifted starts again, for as long as that helps.
func ConjugateGradients[T dense.Float, O Operator[T]](c engine.Call, a O, dst, b, guess dense.Matrix[T], stop Stop) error {
	s, err := newSystems(c.Arena, b, guess, stop.Tolerance)
	if err != nil {
		return err
	}
	iterations, passes := 0, 0
	multiplyThen := func(use func() error) error {
		done := float64(iterations) / float64(max(stop.Iterations, 1))
		if err := c.Checkpoint(done); err != nil {
			return err
		}
		if err := a.Apply(c.Part(done, done), s.products, s.directions, passes); err != nil {
			return err
		}
		passes++
		return use()
	}
	if guess.Rows > 0 {
		err = multiplyThen(s.restart)
	} else {
		err = s.restart()
	}
	for more := true; err == nil && more; more = s.active > 0 && iterations < stop.Iterations {
		for ; s.active > 0 && iterations < stop.Iterations; iterations++ {
			if err := multiplyThen(s.advance); err != nil {
				return err
			}
		}
		s.roundSolutions()
		Transpose(dst, s.directions)
		err = multiplyThen(s.restart)
	}
	if err != nil {
		return err
	}
	if err := c.Checkpoint(1); err != nil {
		return err
	}
	if col := floats.MaxIdx(s.reached); s.reached[col] > stop.Tolerance {
		return ConvergenceError{col, iterations, s.reached[col], stop.Tolerance}
	}
	return nil
}

// systems is the state of the iteration, with a row for each column of b. So
// that any scale stays in range, b, x and the residual are divided by a power
// of two, and the direction by the length of the residual.
type systems[T dense.Float] struct {
	b, directions, products dense.Matrix[T]
	x, residuals            dense.Matrix[float64]
	units, bLengths         []float64
	// lengths has each residual's, or 0 once a system is at rest.
	lengths []float64
	// reached has the true relative residual at the last restart.
	reached   []float64
	tolerance float64
	active    int
	sum       []float64
}

// newSystems leaves the guess in directions, for a restart.
func newSystems[T dense.Float](a *engine.Arena, b, guess dense.Matrix[T], tolerance float64) (systems[T], error) {
	n, count := b.Rows, b.Cols
	s := systems[T]{
		b: engine.TakeMatrix[T](a, count, n), x: engine.TakeMatrix[float64](a, count, n), residuals: engine.TakeMatrix[float64](a, count, n),
		directions: dense.Of(count, n, engine.Zeros[T](a, count*n)), products: dense.Of(count, n, engine.Zeros[T](a, count*n)),
		units: engine.Take[float64](a, count), bLengths: engine.Take[float64](a, count), lengths: engine.Take[float64](a, count),
		reached: engine.Bias(a, count, math.Inf(1))[:count], tolerance: tolerance, sum: engine.Take[float64](a, 1),
	}
	Transpose(s.b, b)
	if guess.Rows > 0 {
		Transpose(s.directions, guess)
	}
	if _, err := engine.Largest(s.b, s.directions); err != nil {
		return s, err
	}
	for col := range count {
		largest, _ := engine.Largest(s.b.View(col, 0, 1, n))
		if largest == 0 {
			clear(s.directions.Row(col)) // no other solution has a relative residual
		}
		s.units[col] = math.Ldexp(1, engine.Exponent[float64](largest))
		scaled, inverse := s.residuals.Row(col), 1/s.units[col]
		for i, entry := range s.b.Row(col) {
			scaled[i] = float64(entry) * inverse
		}
		s.bLengths[col] = s.length(scaled)
	}
	return s, nil
}

// restart takes each x from directions, and Ax from products.
func (s *systems[T]) restart() error {
	s.active = 0
	for col, unit := range s.units {
		x, residual, direction, product := s.x.Row(col), s.residuals.Row(col), s.directions.Row(col), s.products.Row(col)
		inverse := 1 / unit
		for i, entry := range s.b.Row(col) {
			x[i], residual[i] = float64(direction[i])*inverse, (float64(entry)-float64(product[i]))*inverse
		}
		length, before := s.length(residual), s.reached[col]
		if err := engine.Finite(length); err != nil {
			return err
		}
		if s.reached[col] = 0; length > 0 {
			s.reached[col] = length / s.bLengths[col]
		}
		if s.reached[col] > before/2 {
			length = 0 // rounding allows no better
		}
		s.turn(col, length, 0)
	}
	return nil
}

// advance moves each system along its direction, whose product is ready.
func (s *systems[T]) advance() error {
	s.active = 0
	for col, length := range s.lengths {
		if length == 0 {
			continue
		}
		x, residual, direction, product := s.x.Row(col), s.residuals.Row(col), s.directions.Row(col), s.products.Row(col)
		curvature := dot(s.sum, direction, product)
		if err := engine.Finite(curvature); err != nil {
			return err
		}
		if curvature <= 0 {
			return IndefiniteError(fmt.Sprintf("gives vᵀAv = %.3g for a direction v of column %d", curvature, col))
		}
		step := length / curvature
		residual, direction, product = residual[:len(x)], direction[:len(x)], product[:len(x)]
		for i := range x {
			x[i] += step * float64(direction[i])
			residual[i] -= step * float64(product[i])
		}
		next := s.length(residual)
		if err := engine.Finite(next); err != nil {
			return err
		}
		s.turn(col, next, next/length)
	}
	return nil
}

// turn sets the next direction from a residual of the given length and a
// multiple of the last direction, or puts the system to rest.
func (s *systems[T]) turn(col int, length, kept float64) {
	direction := s.directions.Row(col)
	if negligible := Epsilon[T]() / 16; length == 0 || length/s.bLengths[col] <= max(s.tolerance, negligible) {
		s.lengths[col] = 0
		clear(direction)
		return
	}
	s.lengths[col] = length
	s.active++
	inverse := 1 / length
	for i, entry := range s.residuals.Row(col) {
		direction[i] = T(entry*inverse + kept*float64(direction[i]))
	}
}

// roundSolutions puts each x into directions, as the caller will get it.
func (s *systems[T]) roundSolutions() {
	for col, unit := range s.units {
		out := s.directions.Row(col)
		for i, entry := range s.x.Row(col) {
			out[i] = T(entry * unit)
		}
	}
}

func (s *systems[T]) length(v []float64) float64 {
	if square := dot(s.sum, v, v); square <= math.MaxFloat64 {
		return math.Sqrt(square)
	}
	return floats.Norm(v, 2) // slower, but it does not overflow
}

func dot[T dense.Float](sum []float64, x, y []T) float64 {
	sum[0] = 0
	simd.For[T]().MatVec(sum, dense.Of(1, len(x), x), y)
	return sum[0]
}
