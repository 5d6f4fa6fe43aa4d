package learn

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/internal/check"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/solve"
)

// SVM is a soft-margin support vector machine.
type SVM[F fairkl.Float] struct{ fitted classifier[F] }

// FitSVM returns, for each pair of classes, the score f + b that minimises
// ½‖f‖² + cost·Σ max(0, 1 − sᵢ(f(xᵢ) + b)) over their rows, where sᵢ is −1 for the
// first class and 1 for the second. It works in float64 and stores no K.
//
// It iterates until no two rows miss the conditions for an optimum by more than
// [fairkl.Tolerance], by default 10⁻³ as in LIBSVM. An iteration optimises a few
// hundred rows, and [fairkl.MaxIterations] is by default 1,000 + n.
func FitSVM[F fairkl.Float](k fairkl.Kernel, x fairkl.Matrix[F], labels []int, cost float64, opts ...fairkl.Option) (*SVM[F], error) {
	return run(opts, inputs(x), check.Positive("cost", cost), func(c call[F]) (*SVM[F], error) {
		stop, err := c.Stop(solve.Stop{Iterations: 1000 + x.Rows, Tolerance: 1e-3})
		if err != nil {
			return nil, err
		}
		m, codes, err := newClassifier(c, k, x, labels, onePerPair)
		if err != nil {
			return nil, err
		}
		members := make([][]int, len(m.classes))
		for i, code := range codes {
			members[code] = append(members[code], i)
		}
		pairs := m.pairs()
		fit := func(c engine.Call, index int) error {
			first, second := pairs[index][0], pairs[index][1]
			chosen := slices.Concat(members[first], members[second])
			rows := gather(engine.TakeMatrix[float64](c.Arena, len(chosen), x.Cols), m.rows, chosen)
			d := newDual(c.Arena, len(members[first]), len(chosen), cost)
			err := d.solve(c, m.kernel.Spec(), rows, stop)
			for k, i := range chosen {
				m.weights.Row(index)[i] = F(d.weights[k])
			}
			if m.bias[index] = F(d.bias()); errors.Is(err, fairkl.ErrNotConverged) {
				return fmt.Errorf("%w, between labels %d and %d", err, m.classes[first], m.classes[second])
			}
			return err
		}
		errs := make([]error, len(pairs))
		if len(pairs) == 1 {
			errs[0] = fit(c.Engine, 0)
		} else {
			work := engine.Work{Tasks: len(pairs), Cycles: 100 * float64(x.Rows) * float64(x.Rows)}
			err = engine.Each(c.Engine, work, engine.Func(func(t engine.Task) {
				inner := engine.Within(t)
				inner.Context = c.Engine.Context
				errs[t.Index] = fit(inner, t.Index)
			}))
		}
		unconverged := cmp.Or(errs...)
		fatal := slices.DeleteFunc(errs, func(err error) bool { return errors.Is(err, fairkl.ErrNotConverged) })
		_, overflow := engine.Largest(m.weights)
		m.expansion = m.pruned()
		return &SVM[F]{m}, cmp.Or(err, cmp.Or(fatal...), overflow, unconverged)
	})
}

func onePerPair(cl classes) int {
	return int(min(int64(len(cl))*int64(len(cl)-1)/2, 1<<31-1))
}

// pairs returns (0, 1), (0, 2), …, (1, 2), …
func (cl classes) pairs() (pairs [][2]int) {
	for first := range cl {
		for second := first + 1; second < len(cl); second++ {
			pairs = append(pairs, [2]int{first, second})
		}
	}
	return pairs
}

// Classes returns the distinct training labels, in rising order.
func (m *SVM[F]) Classes() []int { return slices.Clone(m.fitted.classes) }

// Predict returns, for each row of x, the label that wins the most pairs, the lowest in a tie.
func (m *SVM[F]) Predict(x fairkl.Matrix[F], opts ...fairkl.Option) ([]int, error) {
	pairs, votes := m.fitted.pairs(), make([]int, len(m.fitted.classes))
	return m.fitted.predict(x, opts, func(scores []F) int {
		clear(votes)
		for j, pair := range pairs {
			winner := pair[0]
			if scores[j] > 0 {
				winner = pair[1]
			}
			votes[winner]++
		}
		return slices.Index(votes, slices.Max(votes))
	})
}

// Scores returns a row for each row of x, with a column for each pair of the
// Classes: (0, 1), (0, 2), …, (1, 2), …. A score is positive for the second.
func (m *SVM[F]) Scores(x fairkl.Matrix[F], opts ...fairkl.Option) (fairkl.Matrix[F], error) {
	return m.fitted.evaluate("x", x, opts)
}
