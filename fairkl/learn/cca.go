package learn

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/internal/centering"
	"github.com/fairkl/fairkl-go/internal/check"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
)

// CCA is a regularised kernel canonical correlation analysis.
type CCA[F fairkl.Float] struct {
	sides        [2]expansion[F]
	correlations []float64
}

// FitCCA returns the pairs of functions, one of x and one of y, that correlate
// most over their paired rows. For centered Gram matrices K and L, a pair's
// weights maximise (Bach and Jordan, 2002)
//
//	αᵀKLβ / (‖(K + λI)α‖·‖(L + λI)β‖)
//
// Each function is scaled to mean 0 and variance 1 on the training rows, or is 0
// beyond the rank. The fit takes two Cholesky factorisations and the memory of
// four n × n matrices, and then iterates as [fairkl.TopEigen] does.
func FitCCA[F fairkl.Float](kx, ky fairkl.Kernel, x, y fairkl.Matrix[F], components int, lambda float64, opts ...fairkl.Option) (*CCA[F], error) {
	problems := cmp.Or(sameRows(x.Rows, "y", y.Rows), atMostRows("components", components, x.Rows), check.Positive("lambda", lambda))
	return run(opts, inputs(x, y), problems, func(c call[F]) (*CCA[F], error) {
		n, m := x.Rows, new(CCA[F])
		if err := c.Fits(n, 4*n); err != nil {
			return nil, err
		}
		var rx, ry smoother[F]
		var err error
		if m.sides[0], rx, err = newSide(c.part(0, 0.25), kx, x, components, lambda); err != nil {
			return nil, err
		}
		if m.sides[1], ry, err = newSide(c.part(0.25, 0.5), ky, y, components, lambda); err != nil {
			return nil, err
		}
		// With u = (K + λI)α and v = (L + λI)β, these are the singular vectors of rx·ry.
		spectrum, unconverged, err := topEigen(c.part(0.5, 1), chain[F]{rx, ry, ry, rx}, n, components)
		if err != nil {
			return nil, err
		}
		for _, square := range spectrum.Values {
			m.correlations = append(m.correlations, math.Sqrt(min(square, 1)))
		}
		c, u, v := c.part(1, 1), dense.Convert(m.sides[0].weights, spectrum.Vectors), m.sides[1].weights
		if err := (chain[F]{rx, ry}).Apply(c.Engine, v, u, 0); err != nil {
			return nil, err
		}
		return m, cmp.Or(standardize(c, m.sides[0], rx), standardize(c, m.sides[1], ry), unconverged)
	})
}

func newSide[F fairkl.Float](c call[F], k fairkl.Kernel, x fairkl.Matrix[F], components int, lambda float64) (e expansion[F], r smoother[F], err error) {
	s, err := newSample(c, k, x)
	if err != nil {
		return e, r, err
	}
	gram, err := s.gram(c.part(0, 0.1))
	if err != nil {
		return e, r, err
	}
	if err := centering.Apply(c.Engine.Part(0.1, 0.2), gram, gram, false); err != nil {
		return e, r, err
	}
	r, err = newSmoother(c.part(0.2, 1), gram, lambda)
	return s.expand(components), r, err
}

// standardize turns e's weights from singular vectors into those of functions with variance 1.
func standardize[F fairkl.Float](c call[F], e expansion[F], r smoother[F]) error {
	if err := r.weights(c.Engine, e.weights, e.weights); err != nil {
		return err
	}
	values, err := e.center(c, e.against(e.rows))
	wide := dense.Widen(values)
	for j := range e.bias {
		if deviation := F(floats.Norm(wide.Row(j), 2) / math.Sqrt(float64(wide.Cols))); deviation > 0 {
			e.bias[j] /= deviation
			for i := range wide.Cols {
				e.weights.Row(j)[i] /= deviation
			}
		}
	}
	return err
}

// chain applies smoothers one after another.
type chain[F fairkl.Float] []smoother[F]

func (ch chain[F]) Apply(c engine.Call, dst, vectors dense.Matrix[F], pass int) error {
	for _, r := range ch {
		if err := r.Apply(c, dst, vectors, pass); err != nil {
			return err
		}
		vectors = dst
	}
	return nil
}

// TransformX returns the first function of each pair, as a column, on the rows of x.
func (m *CCA[F]) TransformX(x fairkl.Matrix[F], opts ...fairkl.Option) (fairkl.Matrix[F], error) {
	return m.sides[0].evaluate("x", x, opts)
}

// TransformY returns the second function of each pair on the rows of y.
func (m *CCA[F]) TransformY(y fairkl.Matrix[F], opts ...fairkl.Option) (fairkl.Matrix[F], error) {
	return m.sides[1].evaluate("y", y, opts)
}

// Correlations returns each pair's maximum, from the greatest down. The plain
// correlation of its functions on the training rows is at least that.
func (m *CCA[F]) Correlations() []float64 { return slices.Clone(m.correlations) }
