package solve

import (
	"fmt"
	"math"

	"github.com/fairkl/fairkl-go/asm"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// CGWorkspace returns the shape of what a System takes to solve, for n × count entries in b.
func CGWorkspace[T dense.Float](n, count int) (rows, cols int) {
	const matrices, scalars = 8, 20
	return matrices*engine.RoundUp(n, simd.For[T]().Lanes) + scalars, count
}

// systems is the state of the iteration, with a row for each column of b, padded
// with zeros to whole vectors. So that any scale stays in range, a direction is
// divided by the length of its residual, and a residual by that of the one before.
type systems[T dense.Float] struct {
	routines *asm.Routines[T]
	// There are count rows of n entries, width apart. A routine gets height of them at once.
	count, n, width, height int

	b, x, residuals, directions, products []T
	// moves has the steps since the last restart. Added to x, each would round it.
	moves []T

	// Lengths are multiples of a power of two, their unit, and so cannot overflow.
	units, bUnits, bLengths []float64
	// lengths has each residual's, or 0 once a system is at rest, as it is from its goal down.
	lengths, goals []float64
	// reached has the true relative residual at the last restart.
	reached   []float64
	tolerance float64
	active    int

	// For each row: its latest dot product, and the factors of a step.
	dots, ones, steps, ofResidual, ofOther []T
}

func newSystems[T dense.Float](a *engine.Arena, b, guess dense.Matrix[T], tolerance float64) (s systems[T], err error) {
	const entriesAtOnce = 1 << 16
	count, width := b.Cols, engine.RoundUp(b.Rows, simd.For[T]().Lanes)
	s.routines, s.count, s.n, s.width, s.height = simd.For[T](), count, b.Rows, width, engine.Pieces(entriesAtOnce, width)
	for _, m := range [...]*[]T{&s.b, &s.x, &s.residuals, &s.directions, &s.products, &s.moves} {
		*m = engine.Zeros[T](a, count*width)
	}
	for _, v := range [...]*[]float64{&s.units, &s.bUnits, &s.bLengths, &s.lengths, &s.goals, &s.reached} {
		*v = engine.Take[float64](a, count)
	}
	for _, v := range [...]*[]T{&s.dots, &s.ones, &s.steps, &s.ofResidual, &s.ofOther} {
		*v = engine.Take[T](a, count)
	}
	s.tolerance = tolerance
	Transpose(s.matrix(s.b), b)
	if guess.Rows > 0 {
		Transpose(s.matrix(s.x), guess)
		if _, err := engine.Largest(guess); err != nil {
			return s, err
		}
	}
	copy(s.residuals, s.b)
	err = s.measure(s.bLengths, s.bUnits)
	for col, length := range s.bLengths {
		if s.ones[col], s.reached[col] = 1, math.Inf(1); length == 0 {
			clear(s.x[col*width:][:width]) // no other solution has a relative residual
		}
	}
	return s, err
}

// measure divides each residual by a unit that brings it near 1, and writes its length then.
func (s *systems[T]) measure(lengths, units []float64) error {
	s.dot(s.residuals, s.residuals)
	for col, square := range s.dots {
		if units[col] = 1; !(square > 0x1p-60 && square < 0x1p60) {
			row := s.matrix(s.residuals).View(col, 0, 1, s.n)
			largest, err := engine.Largest(row)
			if err != nil {
				return err
			}
			units[col] = math.Ldexp(1, engine.Exponent[T](largest))
			s.ofResidual[0], s.ofOther[0] = T(1/units[col]), 0
			s.routines.MixRows(row, s.ofResidual, row, s.ofOther)
			s.routines.RowDots(s.dots[col:], row, row)
		}
		lengths[col] = math.Sqrt(float64(s.dots[col]))
	}
	return nil
}

// restart takes Ax from products.
func (s *systems[T]) restart() error {
	for col := range s.ofOther {
		s.ofOther[col] = -1
	}
	copy(s.residuals, s.b)
	s.mix(s.residuals, s.ones, s.products, s.ofOther)
	clear(s.moves)
	if err := s.measure(s.lengths, s.units); err != nil {
		return err
	}
	s.active = 0
	for col, length := range s.lengths {
		before, negligible := s.reached[col], Epsilon[T]()/16
		if s.reached[col] = 0; length > 0 {
			s.reached[col] = length / s.bLengths[col] * (s.units[col] / s.bUnits[col])
			s.goals[col] = length * max(max(s.tolerance, negligible)/s.reached[col], negligible)
		}
		if s.reached[col] > before/2 || s.reached[col] <= s.tolerance {
			s.lengths[col] = 0 // rounding allows no better, or no better is wanted
		}
		s.turn(col, length, 0)
	}
	s.mix(s.directions, s.ofOther, s.residuals, s.ofResidual)
	return nil
}

// advance moves each system along its direction, whose product is ready.
func (s *systems[T]) advance(first int) error {
	s.dot(s.directions, s.products)
	for col, length := range s.lengths {
		if s.steps[col], s.ofOther[col] = 0, 0; length == 0 {
			continue
		}
		curvature := float64(s.dots[col])
		if err := engine.Finite(curvature); err != nil {
			return err
		}
		if curvature <= 0 {
			return IndefiniteError(fmt.Sprintf("gives vᵀAv = %.3g for a direction v of column %d", curvature, first+col))
		}
		inverse := 1 / curvature
		s.steps[col], s.ofOther[col] = T(length*inverse*s.units[col]), T(-inverse)
	}
	s.mix(s.moves, s.ones, s.directions, s.steps)
	s.mix(s.residuals, s.ofResidual, s.products, s.ofOther)
	s.dot(s.residuals, s.residuals)
	s.active = 0
	for col, square := range s.dots {
		ratio := math.Sqrt(float64(square))
		if err := engine.Finite(ratio); err != nil {
			return err
		}
		s.lengths[col] *= ratio
		s.turn(col, ratio, ratio)
	}
	s.mix(s.directions, s.ofOther, s.residuals, s.ofResidual)
	return nil
}

// turn sets the factors of the next direction, for a row of residuals of the given
// length and a multiple of the last direction, or puts the system to rest.
func (s *systems[T]) turn(col int, length, kept float64) {
	if s.lengths[col] == 0 || s.lengths[col] <= s.goals[col] {
		s.lengths[col], s.ofResidual[col], s.ofOther[col] = 0, 0, 0
		return
	}
	s.ofResidual[col], s.ofOther[col] = T(1/length), T(kept)
	s.active++
}

// mix and dot are MixRows and RowDots in bands, between which the scheduler can step in.
func (s *systems[T]) mix(dst, ofDst, src, ofSrc []T) {
	for top := 0; top < s.count; top += s.height {
		s.routines.MixRows(s.band(dst, top), ofDst[top:], s.band(src, top), ofSrc[top:])
	}
}

func (s *systems[T]) dot(a, b []T) {
	for top := 0; top < s.count; top += s.height {
		s.routines.RowDots(s.dots[top:], s.band(a, top), s.band(b, top))
	}
}

func (s *systems[T]) band(rows []T, top int) dense.Matrix[T] {
	return dense.Matrix[T]{Rows: min(s.height, s.count-top), Cols: s.width, Stride: s.width, Data: rows[top*s.width:]}
}

// matrix returns rows without their padding.
func (s *systems[T]) matrix(rows []T) dense.Matrix[T] {
	return dense.Matrix[T]{Rows: s.count, Cols: s.n, Stride: s.width, Data: rows[:(s.count-1)*s.width+s.n]}
}
