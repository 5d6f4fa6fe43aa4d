package fairkl

import (
	"github.com/fairkl/fairkl-go/internal/api"
	"github.com/fairkl/fairkl-go/internal/check"
	"github.com/fairkl/fairkl-go/internal/dense"
)

// call is one call of a public function, with methods in this package's types.
type call[F Float] struct{ api.Call[F] }

// begin checks what every call must, then returns the first of problems, which
// are those particular to this one. Without an error, the caller must End it.
func begin[F Float](opts []Option, inputs []check.Input[F], problems ...error) (c call[F], err error) {
	api.Apply(&c.Options, opts)
	err = c.Begin(inputs, problems...)
	return c, err
}

// result returns where a rows × cols result goes.
func (c *call[F]) result(rows, cols int) (Matrix[F], error) {
	dst, err := c.Result(rows, cols)
	return Matrix[F](dst), err
}

// fill has compute write a rows × cols result.
func (c *call[F]) fill(rows, cols int, compute func(dst dense.Matrix[F]) error) (Matrix[F], error) {
	dst, err := c.Result(rows, cols)
	if err == nil {
		err = compute(dst)
	}
	if err != nil {
		return Matrix[F]{}, err
	}
	return Matrix[F](dst), nil
}
