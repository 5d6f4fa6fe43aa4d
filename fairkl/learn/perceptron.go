package learn

import (
	"slices"

	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/internal/check"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/simd"
	"github.com/fairkl/fairkl-go/internal/solve"
)

// Perceptron is a kernel perceptron.
type Perceptron[F fairkl.Float] struct{ fitted classifier[F] }

// FitPerceptron goes through the rows in order. Wherever a score f + b lacks the
// sign s of the row's label, it adds s·k(xᵢ, ·) to f and s to b. With more than
// two classes, each has a score against the rest.
//
// It has converged after a pass without a mistake, which never comes unless the
// classes can be separated. [fairkl.MaxIterations] limits the passes, by default
// to 100. It stores K.
func FitPerceptron[F fairkl.Float](k fairkl.Kernel, x fairkl.Matrix[F], labels []int, opts ...fairkl.Option) (*Perceptron[F], error) {
	return run(opts, inputs(x), nil, func(c call[F]) (*Perceptron[F], error) {
		stop, err := c.Stop(solve.Stop{Iterations: 100})
		if err != nil {
			return nil, err
		}
		m, codes, err := newClassifier(c, k, x, labels, oneEach)
		if err != nil {
			return nil, err
		}
		gram, err := m.gram(c.part(0, 0.5))
		if err != nil {
			return nil, err
		}
		n, count := x.Rows, len(m.bias)
		first, scores := len(m.classes)-count, dense.Of(count, n, engine.Zeros[F](c.Engine.Arena, count*n))
		pass := engine.Func(func(t engine.Task) {
			f, weights, sign := scores.Row(t.Index), m.weights.Row(t.Index), engine.Take[F](t.Arena, 1)
			for i, code := range codes {
				if sign[0] = -1; code == first+t.Index {
					sign[0] = 1
				}
				if sign[0]*(f[i]+m.bias[t.Index]) <= 0 {
					weights[i] += sign[0]
					m.bias[t.Index] += sign[0]
					simd.For[F]().VecMat(f, sign, gram.View(i, 0, 1, n))
					t.Sums[0]++
				}
			}
		})
		mistakes, passes := float64(n*count), 0
		for ; mistakes > 0 && passes < stop.Iterations && err == nil; passes++ {
			done, work := 0.5+float64(passes)/float64(stop.Iterations)/2, engine.Work{Tasks: count, Cycles: mistakes * float64(n)}
			mistakes = 0
			err = engine.Reduce(c.Engine.Part(done, done), work, 1, engine.Funcs{Func: pass, Then: func(t engine.Task) { mistakes += t.Sums[0] }})
		}
		if err == nil {
			_, err = engine.Largest(scores)
		}
		if err == nil && mistakes > 0 {
			err = check.Fail(fairkl.ErrNotConverged, "pass %d still made %v mistakes; the kernel may not separate the classes", passes, mistakes)
		}
		m.expansion = m.pruned()
		return &Perceptron[F]{m}, err
	})
}

// Classes returns the distinct training labels, in rising order.
func (m *Perceptron[F]) Classes() []int { return slices.Clone(m.fitted.classes) }

// Predict returns the label with the highest score for each row of x.
func (m *Perceptron[F]) Predict(x fairkl.Matrix[F], opts ...fairkl.Option) ([]int, error) {
	return m.fitted.predict(x, opts, highest)
}

// Scores returns a row for each row of x, with a column for each of the Classes.
// Two classes share one column, which is positive for the second.
func (m *Perceptron[F]) Scores(x fairkl.Matrix[F], opts ...fairkl.Option) (fairkl.Matrix[F], error) {
	return m.fitted.evaluate("x", x, opts)
}
