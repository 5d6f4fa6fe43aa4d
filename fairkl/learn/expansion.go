package learn

import (
	"slices"

	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/internal/check"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/solve"
)

// expansion is the functions fⱼ(x) = Σᵢ weights[j][i]·k(x, rows[i]) + bias[j].
// Every model but Neighbors predicts through one.
type expansion[F fairkl.Float] struct {
	sample[F]
	weights dense.Matrix[F]
	bias    []F
}

// expand returns count functions that are 0.
func (s sample[F]) expand(count int) expansion[F] {
	return expansion[F]{s, dense.Of(count, s.rows.Rows, make([]F, count*s.rows.Rows)), make([]F, count)}
}

// evaluate returns a column for each function, and a row for each row of x.
func (e expansion[F]) evaluate(name string, x fairkl.Matrix[F], opts []fairkl.Option) (fairkl.Matrix[F], error) {
	return run(opts, []check.Input[F]{check.Named(name, x)}, e.accepts(name, x), func(c call[F]) (fairkl.Matrix[F], error) {
		dst, err := c.Result(x.Rows, len(e.bias))
		if err != nil {
			return fairkl.Matrix[F]{}, err
		}
		return fairkl.Matrix[F](dst), e.fill(c, dst, x)
	})
}

func (e expansion[F]) fill(c call[F], dst dense.Matrix[F], x fairkl.Matrix[F]) error {
	return e.against(dense.Matrix[F](x)).Columns(c.Engine, dst, e.weights, e.bias)
}

// center turns weights for the centered kernel into those for the plain one,
// whose operator is k. It returns the centered values on the training rows.
func (e expansion[F]) center(c call[F], k solve.Operator[F]) (dense.Matrix[F], error) {
	subtractMeans(e.weights, e.weights)
	values := engine.TakeMatrix[F](c.Engine.Arena, e.weights.Rows, e.weights.Cols)
	if err := k.Apply(c.Engine, values, e.weights, 0); err != nil {
		return values, err
	}
	for j, mean := range subtractMeans(values, values) {
		e.bias[j] -= mean
	}
	_, err := engine.Largest(values)
	return values, err
}

// pruned leaves out the rows that have no weight, unless that is all of them.
func (e expansion[F]) pruned() expansion[F] {
	used := make([]bool, e.rows.Rows)
	for j := range e.bias {
		for i, weight := range e.weights.Row(j) {
			used[i] = used[i] || weight != 0
		}
	}
	used[0] = used[0] || !slices.Contains(used, true)
	var kept []int
	for i := range used {
		if used[i] {
			kept = append(kept, i)
		}
	}
	e.rows = gather(dense.New[F](len(kept), e.rows.Cols), e.rows, kept)
	all := e.weights
	e.weights = dense.New[F](all.Rows, len(kept))
	for j := range e.bias {
		for k, i := range kept {
			e.weights.Row(j)[k] = all.Row(j)[i]
		}
	}
	return e
}
