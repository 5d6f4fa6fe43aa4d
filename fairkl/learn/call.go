package learn

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/internal/bridge"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
)

// call is one call of a public function.
type call[F fairkl.Float] struct{ bridge.Call[F] }

// run checks the options and the inputs, then returns the first of problems, or
// what do returns. That is only kept with an error if it is a last iterate.
func run[F fairkl.Float, R any](opts []fairkl.Option, inputs []bridge.Input[F], problems error, do func(c call[F]) (R, error)) (none R, err error) {
	c, err := bridge.Begin(opts, inputs...)
	if err != nil {
		return none, err
	}
	defer c.End(&err)
	if problems != nil {
		return none, problems
	}
	result, err := do(call[F]{c})
	if err != nil && !errors.Is(err, fairkl.ErrNotConverged) {
		return none, err
	}
	if cancelled := c.Checkpoint(1); cancelled != nil {
		return none, cancelled
	}
	return result, err
}

// inputs gives matrices the names that they have in every function here.
func inputs[F fairkl.Float](matrices ...fairkl.Matrix[F]) (in []bridge.Input[F]) {
	for i, m := range matrices {
		in = append(in, bridge.Input[F]{Name: [...]string{"x", "y", "Sensitive"}[i], Matrix: dense.Matrix[F](m)})
	}
	return in
}

// part returns the call for a step that takes its progress from one fraction to another.
func (c call[F]) part(from, to float64) call[F] {
	c.Call.Call = c.Part(from, to)
	return c
}

func (c call[F]) engine() engine.Call { return c.Call.Call }

func fail(kind error, format string, args ...any) error {
	return fmt.Errorf("%w: %s", kind, fmt.Sprintf(format, args...))
}

func positive(name string, value float64) error {
	if !(value > 0 && value <= math.MaxFloat64) {
		return fail(fairkl.ErrParameter, "%s is %v, but must be positive and finite", name, value)
	}
	return nil
}

func sameRows(rows int, name string, other int) error {
	if other != rows {
		return fail(fairkl.ErrShape, "x has %d rows but %s has %d", rows, name, other)
	}
	return nil
}

// atMostRows checks a count that cannot pass the number of rows.
func atMostRows(name string, count, rows int) (err error) {
	if count > rows {
		err = fail(fairkl.ErrTooFewRows, "x has %d, but %s is %d", rows, name, count)
	}
	return cmp.Or(positive(name, float64(count)), err)
}
