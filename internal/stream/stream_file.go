package stream

import (
	"fmt"
	"math"

	"github.com/fairkl/fairkl-go/internal/archive"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/statistic"
)

// Put stores a stream that has all three scatter matrices.
func (s Linear[T]) Put(f *archive.File) {
	for side, held := range s.held {
		if held.Rows > 0 {
			archive.PutMatrix(f, fmt.Sprint("held", side), held)
		}
	}
	if s.folded == nil {
		return
	}
	f.PutInteger("rows", int64(s.folded.n))
	for side, exponent := range s.folded.exponent {
		f.PutInteger(fmt.Sprint("exponent", side), int64(exponent))
	}
	s.folded.eachVector(len(s.folded.origin[0]), len(s.folded.origin[1]), func(name string, v *[]float64, _ int) { archive.PutVector(f, name, *v) })
	archive.PutVector(f, "trace", s.folded.trace[:])
	archive.PutVector(f, "fourth", s.folded.fourth[:])
}

// Load returns what Put stored, or leaves an error in f.
func Load[T dense.Float](f *archive.File, r statistic.Request) (s Linear[T]) {
	if s.Request = r; f.Has("held0") || f.Has("held1") {
		s.held[0] = archive.Matrix[T](f, "held0", archive.Any, archive.Any)
		s.held[1] = archive.Matrix[T](f, "held1", s.held[0].Rows, archive.Any)
		s.largest = [2]float64{surveyBand(s.held[0], nil, 0), surveyBand(s.held[1], nil, 0)}
	}
	if !f.Has("rows") {
		return s
	}
	rows := f.Integer("rows")
	if rows < 1 || rows > math.MaxInt {
		f.Failf("it claims %d rows", rows)
	}
	m := &summary{n: float64(rows), debiased: r.Debiased}
	for side := range s.held {
		exponent := f.Integer(fmt.Sprint("exponent", side))
		if m.exponent[side] = int(exponent); exponent < -1022 || exponent > 1022 {
			f.Failf("it has the exponent %d", exponent)
		}
		if s.held[side].Rows == 0 {
			s.held[side].Cols = len(archive.Vector[float64](f, fmt.Sprint("origin", side), archive.Any))
		}
	}
	x, y := s.Cols()
	m.scatters = []scatterMatrix{{rows: x, cols: y}, {rows: x, cols: x, symmetric: true}, {rows: y, cols: y, symmetric: true}}
	if float64(x+y)*float64(x+y) > math.MaxInt {
		f.Failf("it has %d columns, too many for this machine", x+y)
		return s
	}
	m.eachVector(x, y, func(name string, v *[]float64, length int) { *v = archive.Vector[float64](f, name, length) })
	copy(m.trace[:], archive.Vector[float64](f, "trace", len(m.trace)))
	copy(m.fourth[:], archive.Vector[float64](f, "fourth", len(m.fourth)))
	s.folded = m
	return s
}

// eachVector visits the slices of a summary with the given widths.
func (s *summary) eachVector(xCols, yCols int, visit func(name string, v *[]float64, length int)) {
	for t, cols := range [2]int{xCols, yCols} {
		visit(fmt.Sprint("origin", t), &s.origin[t], cols)
		visit(fmt.Sprint("rest", t), &s.rest[t], cols)
		if s.debiased {
			visit(fmt.Sprint("third0", t), &s.third[0][t], cols)
			visit(fmt.Sprint("third1", t), &s.third[1][t], cols)
		}
	}
	for p := range s.scatters {
		m := &s.scatters[p]
		visit(fmt.Sprint("scatter", p), &m.data, m.start(m.rows))
	}
}
