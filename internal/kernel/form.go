package kernel

import (
	"cmp"
	"math"
	"slices"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
)

// form is all that the package needs to know of a General kernel.
type form struct {
	positive bool
	fades    bool    // it falls to 0 with a distance
	gain     float64 // as in Spec.Gain
	bound    float64 // on the size of an entry, or +Inf
	parts    []Spec  // of a combination
	metric   metric  // or 0
	// An entry costs so many pairings of the rows, and as much again as a dot product of cost columns.
	pairings, cost int

	// between evaluates the kernel on one pair of rows.
	between func(x, y []float64) value
	// settle completes a survey that has its Typical, Range and parts. If the
	// tiles cannot subtract that Typical, it puts what they can.
	settle func(s *Survey, x []float64)
	// about, if not nil, is UpToMargins for a few rows.
	about func(rows [][]float64) Spec
	// separate, if not nil, is Spec.separator.
	separate func(like dense.Matrix[float64]) separator
	// normalized, if not nil, is Normalized without the kernel's own entries, which may overflow.
	normalized func() Spec
	// gaussian, if not nil, is Spec.gaussian.
	gaussian func(factor float64) Spec

	single builder[float32]
	double builder[float64]
}

func (f form) spec() Spec { return Spec{Kind: General, form: &f} }

// value is an entry as the sum of two terms, so that one near its kernel's level keeps its digits.
type value struct {
	level  float64 // the same for all rows
	excess float64
}

func (v value) total() float64 { return v.level + v.excess }

// A builder prepares a form's tiles between two samples, which are finite.
type builder[T dense.Float] func(r request[T]) (tiles[T], error)

type request[T dense.Float] struct {
	engine.Call
	spec  Spec
	x, y  dense.Matrix[T]
	fault *fault
}

// tiles are a prepared kernel. The methods are those of Matrix.
type tiles[T dense.Float] interface {
	Store(dst, tile dense.Matrix[T], at engine.Rect, a *engine.Arena)
	SubtractTypical(a *engine.Arena, s Survey)
	within() (xx, yy tiles[T])
}

func (m *Matrix[T]) within() (tiles[T], tiles[T]) {
	xx, yy := m.Within()
	return &xx, &yy
}

func (m *Matrix[T]) prepareGeneral(c engine.Call, x, y dense.Matrix[T], f *fault) (err error) {
	if _, err := largestOfBoth(x, y); err != nil {
		return err
	}
	m.bounded = m.spec.staysBelow(engine.MaxOf[T]() / 2)
	m.A.Rows, m.B.Rows, m.fault = x.Rows, y.Rows, f
	m.general, err = request[T]{c, m.spec, x, y, f}.build()
	return err
}

func (r request[T]) build() (tiles[T], error) {
	if r.spec.Kind != General {
		m, err := Prepare(r.Call, r.spec, r.x, r.y)
		return &m, err
	}
	return dense.Pick[T, any](r.spec.form.single, r.spec.form.double).(builder[T])(r)
}

// part prepares a kernel that r's is made of, between x and y.
func (r request[T]) part(spec Spec, x, y dense.Matrix[T]) (tiles[T], error) {
	spec.outerGain = max(r.spec.outerGain, r.spec.Gain())
	return request[T]{r.Call, spec, x, y, r.fault}.build()
}

// bound returns the largest size that an entry can have.
func (s Spec) bound() float64 {
	switch {
	case s.Kind == General:
		return s.form.bound
	case s.Kind == Gaussian, s.IsConstant():
		return 1
	}
	return math.Inf(1)
}

// staysBelow reports whether s and all its parts do.
func (s Spec) staysBelow(limit float64) bool {
	return s.bound() < limit && (s.Kind != General || !slices.ContainsFunc(s.form.parts, func(part Spec) bool { return !part.staysBelow(limit) }))
}

func (s Spec) between(x, y []float64) value {
	switch s.Kind {
	case Gaussian:
		return value{1, math.Expm1(exponent(s, x, y) * math.Ln2)}
	case Polynomial:
		return value{s.Coef0, dot(s, x, y)}.power(s.Degree)
	}
	return s.form.between(x, y)
}

func surveyForm[T dense.Float](f *form, x, y dense.Matrix[T]) Survey {
	var values [engine.SamplePairs]value
	for k := range values {
		i, j := engine.SamplePair(k, x.Rows, y.Rows)
		values[k] = f.between(wideRow(x, i), wideRow(y, j))
	}
	slices.SortFunc(values[:], func(a, b value) int { return cmp.Compare(a.excess, b.excess) })
	first := wideRow(x, firstNonzero(x))
	diagonal := f.between(first, first)
	s := Survey{
		Typical: values[len(values)/2].total(),
		Range:   max(values[len(values)-1].excess, diagonal.excess) - min(values[0].excess, diagonal.excess),
	}
	for _, part := range f.parts {
		if s.parts = append(s.parts, NewSurvey(part, x, y)); s.parts[len(s.parts)-1].Peak != 0 {
			s.Peak = math.Abs(diagonal.total())
		}
	}
	f.settle(&s, first)
	return s
}

// firstNonzero passes over zero rows, which tell nothing of an angular kernel's diagonal.
func firstNonzero[T dense.Float](x dense.Matrix[T]) (i int) {
	for i < x.Rows-1 && !slices.ContainsFunc(x.Row(i), func(entry T) bool { return entry != 0 }) {
		i++
	}
	return i
}

func wideRow[T dense.Float](x dense.Matrix[T], i int) []float64 {
	return dense.Convert(dense.Of(1, x.Cols, make([]float64, x.Cols)), x.View(i, 0, 1, x.Cols)).Data
}

// secondTile takes room for another tile like the one for at.
func secondTile[T dense.Float](a *engine.Arena, at engine.Rect) dense.Matrix[T] {
	return engine.Scratch[T](engine.Take[T](a, engine.TileSize[T](at))).For(at)
}
