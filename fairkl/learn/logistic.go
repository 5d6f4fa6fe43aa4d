package learn

import (
	"cmp"
	"math"
	"slices"

	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/internal/check"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/solve"
)

// Logistic is a kernel logistic regression.
type Logistic[F fairkl.Float] struct{ fitted classifier[F] }

// FitLogistic returns the scores f + b that minimise ½‖f‖² − cost·Σ log p(labelᵢ | xᵢ),
// where p is their softmax over the classes. Of two classes, the first has the score 0.
//
// It iterates until the relative error of f is within [fairkl.Tolerance], by
// default 10⁻³, for at most [fairkl.MaxIterations], by default 1,000. An iteration
// is one product with K, in float64.
func FitLogistic[F fairkl.Float](k fairkl.Kernel, x fairkl.Matrix[F], labels []int, cost float64, opts ...fairkl.Option) (*Logistic[F], error) {
	return run(opts, inputs(x), check.Positive("cost", cost), func(c call[F]) (*Logistic[F], error) {
		m, codes, err := newClassifier(c, k, x, labels, oneEach)
		if err != nil {
			return nil, err
		}
		n, scores := x.Rows, len(m.bias)
		stop, err := c.Stop(solve.Stop{Iterations: 1000, Tolerance: 1e-3})
		if err = cmp.Or(err, c.Fits(n*dense.Pick[F](2, 1), scores*minimizeWorkspace)); err != nil {
			return nil, err
		}
		// Rounded to float32, a large K is indefinite enough to lead the iteration astray.
		gram, err := operator(c.part(0, 0.1), m.kernel.Spec(), engine.Widen(c.Engine.Arena, m.rows))
		if err != nil {
			return nil, err
		}
		// The variables are a row of weights for each score, and then the intercepts.
		// Centering K parts the two, and this scale gives an intercept a modest curvature.
		c, interceptScale := c.part(0.1, 1), 16/(cost*float64(n))
		solution, unconverged, err := problem{
			size: scores * (n + 1), rounding: 1e-13,
			metric: func(done float64, dst, a []float64, pass int) error {
				for j := scores * n; j < len(a); j++ {
					dst[j] = interceptScale * a[j]
				}
				return solve.ApplyWide(c.Engine.Part(done, done), centered[float64]{gram}, dense.Of(scores, n, dst), dense.Of(scores, n, a), pass)
			},
			objective: func(g []float64, p vector) (float64, error) { return logLoss(g, p, codes, cost), nil },
		}.minimize(stop)
		if err != nil {
			return nil, err
		}
		dense.Convert(m.weights, dense.Of(scores, n, solution))
		dense.Convert(dense.Of(1, scores, m.bias), dense.Of(1, scores, solution.image()[scores*n:]))
		_, err = m.center(c.part(1, 1), m.against(m.rows))
		return &Logistic[F]{m}, cmp.Or(err, unconverged)
	})
}

func logLoss(g []float64, p vector, codes []int, cost float64) (value float64) {
	n, count := len(codes), len(g)/(len(codes)+1)
	weights, f, intercepts := p.a(), p.image(), p.image()[count*n:]
	all := make([]float64, max(count, 2))
	first := len(all) - count // the class of the first score
	clear(g[count*n:])
	for i, code := range codes {
		all[0] = 0
		for j, intercept := range intercepts {
			all[first+j] = f[j*n+i] + intercept
		}
		own := all[code]
		value += cost * (softmax(all) - own)
		all[code]--
		for j, miss := range all[first:] {
			value += weights[j*n+i] * f[j*n+i] / 2
			g[j*n+i] = weights[j*n+i] + cost*miss
			g[count*n+j] += cost * miss
		}
	}
	return value
}

// softmax turns scores into probabilities, and returns the logarithm of the sum of their exponentials.
func softmax[F fairkl.Float](scores []F) float64 {
	top, sum := slices.Max(scores), 0.0
	for j, score := range scores {
		scores[j] = F(math.Exp(float64(score - top)))
		sum += float64(scores[j])
	}
	for j := range scores {
		scores[j] /= F(sum)
	}
	return float64(top) + math.Log(sum)
}

// Classes returns the distinct training labels, in rising order.
func (m *Logistic[F]) Classes() []int { return slices.Clone(m.fitted.classes) }

// Predict returns the most probable label for each row of x.
func (m *Logistic[F]) Predict(x fairkl.Matrix[F], opts ...fairkl.Option) ([]int, error) {
	return m.fitted.predict(x, opts, highest)
}

// Probabilities returns a row for each row of x, with a column for each of the Classes.
func (m *Logistic[F]) Probabilities(x fairkl.Matrix[F], opts ...fairkl.Option) (fairkl.Matrix[F], error) {
	return run(opts, inputs(x), m.fitted.accepts("x", x), func(c call[F]) (fairkl.Matrix[F], error) {
		dst, err := c.Result(x.Rows, len(m.fitted.classes))
		if err != nil {
			return fairkl.Matrix[F]{}, err
		}
		first := dst.Cols - len(m.fitted.bias)
		err = m.fitted.fill(c, dst.View(0, first, x.Rows, len(m.fitted.bias)), x)
		for i := range dst.Rows {
			clear(dst.Row(i)[:first])
			softmax(dst.Row(i))
		}
		return fairkl.Matrix[F](dst), err
	})
}
