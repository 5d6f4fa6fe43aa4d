package kernel

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
)

var linear = Spec{Kind: Polynomial, Degree: 1, Scale: 1}

// featureMap takes a row to count numbers, and perColumn more for each that it has.
type featureMap struct {
	perColumn, count int
	// write may change x. Only a caller's map fails.
	write func(dst, x []float64) error
}

var identity = featureMap{perColumn: 1, write: func(dst, x []float64) error { copy(dst, x); return nil }}

func (phi featureMap) width(cols int) int { return phi.perColumn*cols + phi.count }

func (phi featureMap) of(x []float64) []float64 {
	dst := make([]float64, phi.width(len(x)))
	_ = phi.write(dst, slices.Clone(x)) // preparing the tiles meets the same error
	return dst
}

// form is the dot product of the features, whose size is at most bound.
func (phi featureMap) form(bound float64) form {
	return form{
		positive: true, gain: 1, bound: bound, pairings: phi.perColumn, cost: phi.count,
		between:  func(x, y []float64) value { return value{0, floats.Dot(phi.of(x), phi.of(y))} },
		settle:   func(s *Survey, _ []float64) { s.Baseline, s.product = math.Abs(s.Typical), s.Typical },
		about:    func(rows [][]float64) Spec { return phi.less(phi.median(rows)).form(4 * bound).spec() },
		separate: phi.separator, gaussian: phi.gaussian,
		single: ofFeatures[float32](linear, phi), double: ofFeatures[float64](linear, phi),
	}
}

// ofFeatures builds k between the rows' features.
func ofFeatures[T dense.Float](k Spec, phi featureMap) builder[T] {
	return func(r request[T]) (tiles[T], error) {
		x, y, err := mapBoth[T](r, phi)
		if err != nil {
			return nil, err
		}
		return r.part(k, x, y)
	}
}

// median returns that of each feature over a few rows.
func (phi featureMap) median(rows [][]float64) []float64 {
	a := engine.NewArena()
	defer a.Release()
	features := engine.TakeMatrix[float64](a, len(rows), phi.width(len(rows[0])))
	for i, row := range rows {
		copy(features.Row(i), phi.of(row))
	}
	return slices.Clone(engine.MedianRow(a, features))
}

func (phi featureMap) less(origin []float64) featureMap {
	return featureMap{phi.perColumn, phi.count, func(dst, x []float64) error {
		err := phi.write(dst, x)
		floats.Sub(dst, origin)
		return err
	}}
}

// UpToMargins returns a kernel that differs from s by f(x) + f(y), which changes
// no statistic. Any dot product that s adds is taken about the middle of the rows
// of like in it, and so does not cancel far from the origin.
func UpToMargins[T dense.Float](s Spec, like dense.Matrix[T]) Spec {
	if s.Kind != General || s.form.about == nil {
		return s
	}
	return s.about(fewRows(like))
}

// few is how many rows, evenly spaced, stand for a sample.
const few = 15

func fewRows[T dense.Float](x dense.Matrix[T]) [][]float64 {
	rows := make([][]float64, min(x.Rows, few))
	for k := range rows {
		rows[k] = wideRow(x, k*x.Rows/len(rows))
	}
	return rows
}

func (s Spec) about(rows [][]float64) Spec {
	switch {
	case s.IsLinear():
		return Scaled(s.Scale, identity.less(identity.median(rows)).form(math.Inf(1)).spec())
	case s.Kind == General && s.form.about != nil:
		return s.form.about(rows)
	}
	return s
}

// mapBoth returns the features of both samples, which are one matrix if the samples are.
func mapBoth[D, T dense.Float](r request[T], phi featureMap) (x, y dense.Matrix[D], err error) {
	if x, err = mapRows[D](r, r.x, phi); err != nil || r.x.Same(r.y) {
		return x, x, err
	}
	y, err = mapRows[D](r, r.y, phi)
	return x, y, err
}

// mapRows finds the features in float64, and only then rounds them.
func mapRows[D, T dense.Float](r request[T], x dense.Matrix[T], phi featureMap) (dense.Matrix[D], error) {
	const taskEntries, rowCycles, entryCycles = 1 << 13, 100, 4
	dst := engine.TakeMatrix[D](r.Arena, x.Rows, phi.width(x.Cols))
	height := engine.Pieces(taskEntries, x.Cols+dst.Cols)
	work := engine.Work{Tasks: engine.Pieces(x.Rows, height), Cycles: float64(x.Rows) * (rowCycles + entryCycles*float64(x.Cols+dst.Cols))}
	err := engine.Each(r.Aside(), work, engine.Func(func(t engine.Task) {
		top := t.Index * height
		rows := engine.Widen(t.Arena, x.View(top, 0, min(height, x.Rows-top), x.Cols))
		features := dense.Of(rows.Rows, dst.Cols, engine.Zeros[float64](t.Arena, rows.Rows*dst.Cols))
		for i := 0; i < rows.Rows && r.fault.Load() == nil; i++ {
			r.fault.note(phi.write(features.Row(i), rows.Row(i)))
		}
		dense.Convert(dst.View(top, 0, rows.Rows, dst.Cols), features)
	}))
	return dst, cmp.Or(err, r.fault.err())
}
