package features

import (
	"math"

	"github.com/fairkl/fairkl-go/internal/archive"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// ScalingArray is the name under which a map's file may have the scaling of its inputs.
const ScalingArray = "standardize"

// A Scaling turns each entry x into (x − a − b)/c, with an a, b and c for each column.
type Scaling[T dense.Float] struct {
	// A power of two comes first, which is exact and keeps the other steps in range.
	power, origin, rest, factor []T
}

// NewScaling takes a, b and c as the rows of abc.
func NewScaling[T dense.Float](abc dense.Matrix[float64]) Scaling[T] {
	rows := dense.New[T](4, abc.Cols)
	s, most := Scaling[T]{rows.Row(0), rows.Row(1), rows.Row(2), rows.Row(3)}, dense.Pick[T](126, 1022)
	for j, c := range abc.Row(2) {
		_, exponent := math.Frexp(c)
		power := math.Ldexp(1, min(max(-exponent, -most), most))
		a, b := abc.Row(0)[j]*power, abc.Row(1)[j]*power
		origin := T(a + b)
		s.power[j], s.origin[j], s.rest[j], s.factor[j] = T(power), origin, T(a-float64(origin)+b), T(1/(c*power))
	}
	return s
}

// Apply writes the scaled x to dst, which may be x.
func (s Scaling[T]) Apply(dst, x dense.Matrix[T]) {
	const bandEntries = 1 << 12
	routines, height := simd.For[T](), min(engine.Pieces(bandEntries, x.Cols), len(noOffsets))
	zeros := engine.Recast[T](noOffsets[:])
	for top := 0; top < x.Rows; top += height {
		rows := min(height, x.Rows-top)
		band := dst.View(top, 0, rows, x.Cols)
		routines.Bilinear(band, x.View(top, 0, rows, x.Cols), dense.Matrix[T]{Rows: rows, Cols: x.Cols, Data: s.power}, 1, 0, 0, 0)
		routines.Offset(band, band, 0, 1, zeros, s.origin)
		routines.Offset(band, band, 0, 1, zeros, s.rest)
		routines.Bilinear(band, band, dense.Matrix[T]{Rows: rows, Cols: x.Cols, Data: s.factor}, 1, 0, 0, 0)
	}
}

// noOffsets has a zero for each row of a band.
var noOffsets [256]float64

// standardized is a map of standardized rows.
type standardized[T dense.Float] struct {
	Map[T]
	saved   dense.Matrix[float64]
	scaling Scaling[T]
}

// LoadScaling returns m behind the scaling in f, if there is one. It leaves any fault in f.
func LoadScaling[T dense.Float](f *archive.File, m Map[T]) Map[T] {
	if f.Err() != nil || !f.Has(ScalingArray) {
		return m
	}
	inputs, _ := m.Dims()
	saved := archive.Matrix[float64](f, ScalingArray, 3, inputs)
	if f.Err() != nil {
		return m
	}
	return &standardized[T]{m, saved, NewScaling[T](saved)}
}

// File implements Map.
func (s *standardized[T]) File() *archive.File {
	f := s.Map.File()
	archive.PutMatrix(f, ScalingArray, s.saved)
	return f
}

// Transform implements Map.
func (s *standardized[T]) Transform(c engine.Call, dst, x dense.Matrix[T]) error {
	const bandEntries = 1 << 20
	band := engine.TakeMatrix[T](c.Arena, min(x.Rows, engine.Pieces(bandEntries, x.Cols)), x.Cols)
	mark, rows := c.Arena.Mark(), float64(x.Rows)
	for top := 0; top < x.Rows; top += band.Rows {
		band = band.View(0, 0, min(band.Rows, x.Rows-top), x.Cols)
		s.scaling.Apply(band, x.View(top, 0, band.Rows, x.Cols))
		part := c.Part(float64(top)/rows, float64(top+band.Rows)/rows)
		if err := s.Map.Transform(part, dst.View(top, 0, band.Rows, dst.Cols), band); err != nil {
			return err
		}
		c.Arena.Rewind(mark)
	}
	return nil
}
