package learn

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/internal/check"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/solve"
)

// PCA is a kernel principal component analysis.
type PCA[F fairkl.Float] struct {
	fitted      expansion[F]
	eigenvalues []float64
}

// FitPCA returns the directions of greatest variance in k's feature space: the
// top eigenvectors of the centered Gram matrix of x (Schölkopf, Smola and Müller,
// 1998). It iterates as [fairkl.TopEigen] does, with the same options. A component
// beyond the rank is 0.
func FitPCA[F fairkl.Float](k fairkl.Kernel, x fairkl.Matrix[F], components int, opts ...fairkl.Option) (*PCA[F], error) {
	return run(opts, inputs(x), atMostRows("components", components, x.Rows), func(c call[F]) (*PCA[F], error) {
		s, err := newSample(c, k, x)
		if err != nil {
			return nil, err
		}
		gram, err := operator(c.part(0, 0.1), s.kernel.Spec(), s.rows)
		if err != nil {
			return nil, err
		}
		spectrum, unconverged, err := topEigen(c.part(0.1, 0.95), centered[F]{gram}, x.Rows, components)
		if err != nil {
			return nil, err
		}
		m := &PCA[F]{s.expand(components), slices.Clone(spectrum.Values)}
		for j, value := range m.eigenvalues {
			if value > 0 {
				floats.Scale(1/math.Sqrt(value), spectrum.Vectors.Row(j))
			}
		}
		dense.Convert(m.fitted.weights, spectrum.Vectors)
		_, err = m.fitted.center(c.part(0.95, 1), gram)
		return m, cmp.Or(err, unconverged)
	})
}

// topEigen is solve.TopEigen, with zeros for the pairs that rounding could have made.
func topEigen[F fairkl.Float](c call[F], a solve.Operator[F], n, count int) (s solve.Spectrum, unconverged, err error) {
	stop, err := c.Stop(solve.EigenStop[F]())
	if err = cmp.Or(err, c.Fits(n, solve.EigenWorkspace[F](n, count))); err != nil {
		return s, nil, err
	}
	s, err = solve.TopEigen(c.Engine, a, n, count, stop)
	if err = check.Blame("the eigenproblem", err); err != nil && !errors.Is(err, fairkl.ErrNotConverged) {
		return s, nil, err
	}
	for j, value := range s.Values {
		if value <= max(dense.Pick[F](1e-6, 1e-13)*s.Values[0], 8*s.Noise) {
			s.Values[j] = 0
			clear(s.Vectors.Row(j))
		}
	}
	return s, err, nil
}

// Transform returns the coordinates of each row of x, one column for each component.
func (m *PCA[F]) Transform(x fairkl.Matrix[F], opts ...fairkl.Option) (fairkl.Matrix[F], error) {
	return m.fitted.evaluate("x", x, opts)
}

// Eigenvalues returns n times each component's variance on the n training rows, from the greatest down.
func (m *PCA[F]) Eigenvalues() []float64 { return slices.Clone(m.eigenvalues) }
