package learn

import (
	"cmp"
	"errors"

	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/internal/api"
	"github.com/fairkl/fairkl-go/internal/check"
)

// call is one call of a public function.
type call[F fairkl.Float] struct{ api.Call[F] }

// run checks the options and the inputs, then returns the first of problems, or
// what do returns. That is only kept with an error if it is a last iterate.
func run[F fairkl.Float, R any](opts []fairkl.Option, inputs []check.Input[F], problems error, do func(c call[F]) (R, error)) (none R, err error) {
	var c call[F]
	api.Apply(&c.Options, opts)
	if err := c.Begin(inputs, problems); err != nil {
		return none, err
	}
	defer c.End(&err)
	result, err := do(c)
	if err != nil && !errors.Is(err, fairkl.ErrNotConverged) {
		return none, err
	}
	if cancelled := c.Engine.Checkpoint(1); cancelled != nil {
		return none, cancelled
	}
	return result, err
}

// inputs gives matrices the names that they have in every function here.
func inputs[F fairkl.Float](matrices ...fairkl.Matrix[F]) (in []check.Input[F]) {
	for i, m := range matrices {
		in = append(in, check.Named([...]string{"x", "y", "Sensitive"}[i], m))
	}
	return in
}

// part returns the call for a step that takes its progress from one fraction to another.
func (c call[F]) part(from, to float64) call[F] {
	c.Engine = c.Engine.Part(from, to)
	return c
}

func sameRows(rows int, name string, other int) error {
	if other != rows {
		return check.Fail(fairkl.ErrShape, "x has %d rows but %s has %d", rows, name, other)
	}
	return nil
}

// atMostRows checks a count that cannot pass the number of rows.
func atMostRows(name string, count, rows int) (err error) {
	if count > rows {
		err = check.Fail(fairkl.ErrTooFewRows, "x has %d, but %s is %d", rows, name, count)
	}
	return cmp.Or(check.Positive(name, float64(count)), err)
}
