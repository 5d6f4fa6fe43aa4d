package learn

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/internal/check"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/recipe"
	"github.com/fairkl/fairkl-go/internal/solve"
	"github.com/fairkl/fairkl-go/internal/statistic"
)

// Fairness is the penalty Mu·CKA(predictions, Sensitive) on the training rows.
type Fairness[F fairkl.Float] struct {
	// Mu is in the units of the mean squared error, and not negative.
	Mu float64
	// Sensitive has a row for each training row. Predicting does not need it.
	Sensitive fairkl.Matrix[F]
	// PredictionKernel is one that [fairkl.CKAGradient] can differentiate. A linear
	// one sees only the predictions' mean for each value of Sensitive, and an RBF one
	// their distribution. A median bandwidth is that of the plain ridge's predictions.
	PredictionKernel fairkl.Kernel
	SensitiveKernel  fairkl.Kernel
}

// FitFairRidge is [FitRidge] with a penalty on how much the predictions depend on
// sensitive columns. It minimises
//
//	(Σ‖yᵢ − f(xᵢ)‖² + λ‖f‖²)/n + μ·CKA(f(x), sensitive)
//
// That is not convex: the result is the local minimum that is reached from the
// plain ridge. The iteration ends when the gradient is within [fairkl.Tolerance],
// by default 10⁻³, of the change from that ridge. [fairkl.MaxIterations] is by
// default 1,000, and [fairkl.Debiased] applies to the CKA.
func FitFairRidge[F fairkl.Float](k fairkl.Kernel, x, y fairkl.Matrix[F], lambda float64, fair Fairness[F], opts ...fairkl.Option) (*Ridge[F], error) {
	problems := cmp.Or(sameRows(x.Rows, "y", y.Rows), sameRows(x.Rows, "Sensitive", fair.Sensitive.Rows),
		check.Positive("lambda", lambda), check.NotNegative("Mu", fair.Mu), differentiable(recipe.Kernel(fair.PredictionKernel)))
	return run(opts, inputs(x, y, fair.Sensitive), problems, func(c call[F]) (*Ridge[F], error) {
		n, count := y.Rows, y.Cols
		stop, err := c.Stop(solve.Stop{Iterations: 1000, Tolerance: 1e-3})
		if err = cmp.Or(err, c.Fits(n*dense.Pick[F](2, 1), count*minimizeWorkspace)); err != nil {
			return nil, err
		}
		sensitive, err := newSample(c.part(0, 0), fair.SensitiveKernel, fair.Sensitive)
		if err != nil {
			return nil, err
		}
		m, r, err := fitRidge(c.part(0, 0.5), k, x, y, lambda)
		if err != nil {
			return nil, err
		}
		take := func(rows, cols int) dense.Matrix[F] { return engine.TakeMatrix[F](c.Engine.Arena, rows, cols) }
		c, rows, predictions, slopes := c.part(0.5, 1), take(count, n), take(n, count), take(n, count)
		if err := m.fitted.fill(c.part(0, 0), predictions, x); err != nil {
			return nil, err
		}
		onPredictions, err := newSample(c, fair.PredictionKernel, fairkl.Matrix[F](predictions))
		if err != nil {
			return nil, err
		}
		solve.Transpose(rows, predictions)
		plain, weight := dense.Widen(rows).Data, fair.Mu*float64(n)/2
		opts := append(slices.Clip(opts), fairkl.Progress(nil), fairkl.Into(fairkl.Matrix[F](slopes)))

		// A minimum is a plain ridge on other targets, y + t. That adds Rt to the
		// predictions, for the smoother R, and tᵀRt to the ridge's own loss.
		shift, unconverged, err := problem{
			size: count * n, rounding: dense.Pick[F](1e-6, 1e-12),
			metric: func(done float64, dst, t []float64, pass int) error {
				return solve.ApplyWide(c.Engine.Part(done, done), r, dense.Of(count, n, dst), dense.Of(count, n, t), pass)
			},
			objective: func(g []float64, t vector) (float64, error) {
				solve.Transpose(predictions, dense.Convert(rows, dense.Of(count, n, floats.AddTo(g, plain, t.image()))))
				cka, _, err := fairkl.CKAGradient(fairkl.Kernel(onPredictions.kernel), fairkl.Kernel(sensitive.kernel), fairkl.Matrix[F](predictions), fair.Sensitive, opts...)
				solve.Transpose(rows, slopes)
				floats.AddScaledTo(g, t.a(), weight, dense.Convert(dense.Of(count, n, g), rows).Data)
				return t.inner(t)/2 + weight*(1+cka), err // CKA's rounding is relative to 1
			},
		}.minimize(stop)
		if err != nil {
			return nil, err
		}
		solve.Transpose(rows, dense.Matrix[F](y))
		floats.Add(shift.a(), dense.Widen(rows).Data)
		return m, cmp.Or(r.weights(c.Engine.Part(1, 1), m.fitted.weights, dense.Convert(rows, dense.Of(count, n, shift))), unconverged)
	})
}

func differentiable(k recipe.Kernel) error {
	if err := k.Check(); err != nil || statistic.Differentiable(k.Spec()) {
		return err
	}
	return check.Fail(fairkl.ErrParameter, "PredictionKernel is %v, but must be RBF, linear or polynomial", k)
}
