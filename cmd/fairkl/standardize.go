package main

import (
	"cmp"
	"math"

	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/features"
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

// A scaler learns the mean and variance of columns in one pass, by Welford's method.
type scaler[F fairkl.Float] struct {
	rows    float64
	columns []moments
}

// moments count from a column's first value, so an offset costs no digits and a
// constant column is exactly 0. Squares are in units of the largest deviation,
// so they neither overflow nor vanish.
type moments struct{ first, mean, unit, squares float64 }

func (s *scaler[F]) observe(m fairkl.Matrix[F]) {
	if s.columns == nil {
		s.columns = make([]moments, m.Cols)
		for j, x := range m.Row(0) {
			s.columns[j].first = float64(x)
		}
	}
	for i := range m.Rows {
		s.rows++
		weight := 1 / s.rows
		for j, x := range m.Row(i) {
			s.columns[j].add(float64(x), weight)
		}
	}
}

func (c *moments) add(x, weight float64) {
	deviation := x - c.first - c.mean
	if deviation == 0 {
		return
	}
	c.mean += deviation * weight
	if size := math.Abs(deviation); size > c.unit {
		c.squares *= (c.unit / size) * (c.unit / size)
		c.unit = size
	}
	deviation /= c.unit
	c.squares += deviation * deviation * (1 - weight)
}

// scaling is in the form that features.Standardize takes.
func (s *scaler[F]) scaling() dense.Matrix[float64] {
	m := dense.New[float64](3, len(s.columns))
	for j, c := range s.columns {
		m.Row(0)[j], m.Row(1)[j], m.Row(2)[j] = c.first, c.mean, cmp.Or(c.unit*math.Sqrt(c.squares/s.rows), 1)
	}
	return m
}

// apply standardizes m in place. A constant column becomes 0.
func (s *scaler[F]) apply(m fairkl.Matrix[F]) {
	features.Standardize(dense.Matrix[F](m), dense.Matrix[F](m), s.scaling())
}
