package learn

import (
	"cmp"
	"fmt"

	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/internal/check"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/simd"
	"github.com/fairkl/fairkl-go/internal/solve"
)

// Ridge is a kernel ridge regression.
type Ridge[F fairkl.Float] struct{ fitted expansion[F] }

// FitRidge returns the f that minimises Σ‖yᵢ − f(xᵢ)‖² + λ‖f‖², for n × d inputs x
// and n × c targets y. Its weights are (K + λI)⁻¹y. There is no intercept, so
// center y or give the kernel a constant term.
//
// It takes about n³/3 operations and the memory of two n × n matrices. A λ that F
// cannot tell from 0 beside K may give [fairkl.ErrNotPositiveDefinite].
func FitRidge[F fairkl.Float](k fairkl.Kernel, x, y fairkl.Matrix[F], lambda float64, opts ...fairkl.Option) (*Ridge[F], error) {
	problems := cmp.Or(sameRows(x.Rows, "y", y.Rows), check.Positive("lambda", lambda))
	return run(opts, inputs(x, y), problems, func(c call[F]) (*Ridge[F], error) {
		m, _, err := fitRidge(c, k, x, y, lambda)
		return m, err
	})
}

func fitRidge[F fairkl.Float](c call[F], k fairkl.Kernel, x, y fairkl.Matrix[F], lambda float64) (_ *Ridge[F], r smoother[F], err error) {
	if _, err := engine.Largest(dense.Matrix[F](y)); err != nil {
		return nil, r, err
	}
	if err := c.Fits(x.Rows, 2*(x.Rows+y.Cols)); err != nil {
		return nil, r, err
	}
	s, err := newSample(c, k, x)
	if err != nil {
		return nil, r, err
	}
	gram, err := s.gram(c.part(0, 0.1))
	if err != nil {
		return nil, r, err
	}
	if r, err = newSmoother(c.part(0.1, 0.9), gram, lambda); err != nil {
		return nil, r, err
	}
	m := &Ridge[F]{s.expand(y.Cols)}
	solve.Transpose(m.fitted.weights, dense.Matrix[F](y))
	return m, r, r.weights(c.Engine.Part(0.9, 1), m.fitted.weights, m.fitted.weights)
}

// Predict returns the m × c predictions for the m rows of x.
func (m *Ridge[F]) Predict(x fairkl.Matrix[F], opts ...fairkl.Option) (fairkl.Matrix[F], error) {
	return m.fitted.evaluate("x", x, opts)
}

// smoother is the operator K(K + λI)⁻¹, which takes targets to a ridge's fitted values.
type smoother[F fairkl.Float] struct {
	factor solve.Triangle[F]
	lambda F
}

// newSmoother changes gram.
func newSmoother[F fairkl.Float](c call[F], gram dense.Matrix[F], lambda float64) (smoother[F], error) {
	for i := range gram.Rows {
		gram.Row(i)[i] += F(lambda)
		if err := engine.Finite(float64(gram.Row(i)[i])); err != nil {
			return smoother[F]{}, err
		}
	}
	factor, err := solve.Cholesky(c.Engine, gram)
	return smoother[F]{factor, F(lambda)}, check.Blame(fmt.Sprintf("K + λI, with a lambda of %v,", lambda), err)
}

// weights sets each row of dst to (K + λI)⁻¹ times that row of targets, which dst may be.
func (r smoother[F]) weights(c engine.Call, dst, targets dense.Matrix[F]) error {
	defer c.Arena.Rewind(c.Arena.Mark())
	columns := engine.TakeMatrix[F](c.Arena, targets.Cols, targets.Rows)
	solve.Transpose(columns, targets)
	if err := r.factor.Solve(c, columns, columns); err != nil {
		return err
	}
	solve.Transpose(dst, columns)
	_, err := engine.Largest(dst)
	return err
}

// Apply implements solve.Operator, as I − λ(K + λI)⁻¹. dst may be targets.
func (r smoother[F]) Apply(c engine.Call, dst, targets dense.Matrix[F], _ int) error {
	defer c.Arena.Rewind(c.Arena.Mark())
	weights := engine.TakeMatrix[F](c.Arena, targets.Rows, targets.Cols)
	if err := r.weights(c, weights, targets); err != nil {
		return err
	}
	engine.Copy(dst, targets)
	for j := range dst.Rows {
		simd.For[F]().VecMat(dst.Row(j), []F{-r.lambda}, weights.View(j, 0, 1, dst.Cols))
	}
	return nil
}
