package features

import (
	"github.com/fairkl/fairkl-go/internal/archive"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
)

// ScalingArray is the name under which a map's file may have the scaling of its inputs.
const ScalingArray = "standardize"

// Standardize writes (x − a − b)/c to dst, which may be x, for the rows a, b and c of scaling.
func Standardize[T dense.Float](dst, x dense.Matrix[T], scaling dense.Matrix[float64]) {
	a, b, c := scaling.Row(0), scaling.Row(1), scaling.Row(2)
	for i := range x.Rows {
		out := dst.Row(i)
		for j, value := range x.Row(i) {
			out[j] = T((float64(value) - a[j] - b[j]) / c[j])
		}
	}
}

// standardized is a map of standardized rows.
type standardized[T dense.Float] struct {
	Map[T]
	scaling dense.Matrix[float64]
}

// LoadScaling returns m behind the scaling in f, if there is one. It leaves any fault in f.
func LoadScaling[T dense.Float](f *archive.File, m Map[T]) Map[T] {
	if f.Err() != nil || !f.Has(ScalingArray) {
		return m
	}
	inputs, _ := m.Dims()
	return &standardized[T]{m, archive.Matrix[float64](f, ScalingArray, 3, inputs)}
}

// File implements Map.
func (s *standardized[T]) File() *archive.File {
	f := s.Map.File()
	archive.PutMatrix(f, ScalingArray, s.scaling)
	return f
}

// Transform implements Map.
func (s *standardized[T]) Transform(c engine.Call, dst, x dense.Matrix[T]) error {
	const bandEntries = 1 << 20
	band := engine.TakeMatrix[T](c.Arena, min(x.Rows, engine.Pieces(bandEntries, x.Cols)), x.Cols)
	mark, rows := c.Arena.Mark(), float64(x.Rows)
	for top := 0; top < x.Rows; top += band.Rows {
		band = band.View(0, 0, min(band.Rows, x.Rows-top), x.Cols)
		Standardize(band, x.View(top, 0, band.Rows, x.Cols), s.scaling)
		part := c.Part(float64(top)/rows, float64(top+band.Rows)/rows)
		if err := s.Map.Transform(part, dst.View(top, 0, band.Rows, dst.Cols), band); err != nil {
			return err
		}
		c.Arena.Rewind(mark)
	}
	return nil
}
