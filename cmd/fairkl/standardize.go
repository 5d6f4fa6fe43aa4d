package main

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/features"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// standardize gives each column of the pooled samples mean 0 and variance 1.
func standardize[F fairkl.Float](samples ...fairkl.Matrix[F]) {
	var s scaler[F]
	for _, m := range samples {
		s.observe(m)
	}
	for _, m := range samples {
		s.apply(m)
	}
}

// A scaler learns the mean and variance of columns in one pass, a band of rows at a time.
//
// It counts from a column's first value, so an offset costs no digits and a constant column
// is exactly 0. Each column has a unit, in which squares neither overflow nor vanish.
type scaler[F fairkl.Float] struct {
	rows          float64
	frame         dense.Matrix[float64] // the first values, zeros and the units
	deviate       features.Scaling[float64]
	mean, squares []float64
}

func (s *scaler[F]) observe(m fairkl.Matrix[F]) {
	if s.rows == 0 {
		s.frame, s.mean, s.squares = dense.Of(3, m.Cols, make([]float64, 3*m.Cols)), make([]float64, m.Cols), make([]float64, m.Cols)
		for j, x := range m.Row(0) {
			s.frame.Row(0)[j], s.frame.Row(2)[j] = float64(x), unitOf(float64(x))
		}
		s.deviate = features.NewScaling[float64](s.frame)
	}
	const bandEntries, leastRows, mostRows = 1 << 15, 16, 1024
	arena, height := engine.NewArena(), min(max(bandEntries/m.Cols, leastRows), mostRows)
	defer arena.Release()
	for top := 0; top < m.Rows; top += height {
		arena.Reset()
		s.add(arena, dense.Matrix[F](m).View(top, 0, min(height, m.Rows-top), m.Cols))
	}
}

// unitOf returns a power of two near the size of x, so that dividing by it is exact.
func unitOf(x float64) float64 {
	_, exponent := math.Frexp(max(math.Abs(x), 0x1p-1022))
	return math.Ldexp(0.5, exponent)
}

func (s *scaler[F]) add(arena *engine.Arena, rows dense.Matrix[F]) {
	band, count := engine.Widen(arena, rows), float64(rows.Rows)
	s.deviate.Apply(band, band)
	if largest, _ := engine.Largest(band); !(largest < 0x1p400) {
		band = engine.Widen(arena, rows)
		s.growUnits(band)
		s.deviate.Apply(band, band)
	}
	routines, mean, lessSquares := simd.For[float64](), engine.Zeros[float64](arena, band.Cols), engine.Zeros[float64](arena, band.Cols)
	routines.Accumulate(mean, band)
	floats.Scale(1/count, mean)
	routines.Offset(band, band, 0, 1, engine.Zeros[float64](arena, band.Rows), mean)
	routines.SubtractSquares(lessSquares, band)

	share := count / (s.rows + count)
	for j := range mean {
		gap := mean[j] - s.mean[j]
		s.mean[j] += gap * share
		s.squares[j] += gap*gap*share*s.rows - lessSquares[j]
	}
	s.rows += count
}

// growUnits makes each column's unit as large as its values in band.
func (s *scaler[F]) growUnits(band dense.Matrix[float64]) {
	units := s.frame.Row(2)
	for i := range band.Rows {
		for j, x := range band.Row(i) {
			if math.Abs(x) >= 2*units[j] {
				ratio := units[j] / unitOf(x)
				units[j], s.mean[j], s.squares[j] = unitOf(x), s.mean[j]*ratio, s.squares[j]*ratio*ratio
			}
		}
	}
	s.deviate = features.NewScaling[float64](s.frame)
}

// scaling is in the form that features.NewScaling takes.
func (s *scaler[F]) scaling() dense.Matrix[float64] {
	m := dense.Widen(s.frame)
	for j, unit := range s.frame.Row(2) {
		m.Row(1)[j], m.Row(2)[j] = unit*s.mean[j], cmp.Or(unit*math.Sqrt(s.squares[j]/s.rows), 1)
	}
	return m
}

// apply standardizes m in place. A constant column becomes 0.
func (s *scaler[F]) apply(m fairkl.Matrix[F]) {
	features.NewScaling[F](s.scaling()).Apply(dense.Matrix[F](m), dense.Matrix[F](m))
}
