package fairkl

import (
	"cmp"
	"math"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/memory"
)

// call is one call of a public function: its options and its named inputs.
type call[F Float] struct {
	options
	inputs [3]input[F] // by value, so that a small call allocates nothing
	engine engine.Call
}

// begin checks what every call must, then returns the first of problems, which
// are those particular to this one. Without an error, the caller must end it.
func begin[F Float](opts []Option, inputs []input[F], problems ...error) (c call[F], err error) {
	for _, opt := range opts {
		if opt != nil {
			c.options = opt(c.options)
		}
	}
	if _, err = Backend(); c.threads < 0 || c.memoryLimit < 0 {
		err = fail(ErrParameter, "Threads is %d and MemoryLimit is %d, but neither may be negative", c.threads, c.memoryLimit)
	}
	for _, in := range inputs {
		err = cmp.Or(err, in.check())
	}
	if err = cmp.Or(err, cmp.Or(problems...)); err != nil {
		return c, err
	}
	copy(c.inputs[:], inputs)
	c.engine = engine.Call{Context: c.context, Threads: c.threads, Progress: c.progress, Arena: engine.NewArena()}
	return c, nil
}

// end gives up the call's scratch memory, and finds the cause behind an error
// that the engine knows only as a sum that is not finite.
func (c *call[F]) end(err *error) {
	c.engine.Arena.Release()
	if *err != engine.ErrNotFinite {
		return
	}
	for _, in := range c.inputs {
		if *err = in.finite(); *err != nil {
			return
		}
	}
	*err = fail(ErrOverflow, "the result, or a step towards it, is beyond the range of %T; scale the input down", F(0))
}

// result returns where a rows × cols result goes.
func (c *call[F]) result(rows, cols int) (Matrix[F], error) {
	if !c.into {
		if err := c.fits(rows, cols); err != nil {
			return Matrix[F]{}, err
		}
		return Matrix[F](dense.New[F](rows, cols)), nil
	}
	dst, rightType := destination[F](&c.options)
	switch {
	case !rightType:
		return Matrix[F]{}, fail(ErrParameter, "dst is not a matrix of %T", F(0))
	case dst.Rows != rows || dst.Cols != cols:
		return Matrix[F]{}, fail(ErrShape, "dst is %d × %d, but the result is %d × %d", dst.Rows, dst.Cols, rows, cols)
	}
	err := input[F]{"dst", dst}.check()
	for _, in := range c.inputs {
		if err == nil && in.Rows > 0 && overlap(dst, in.Matrix) {
			err = fail(ErrOverlap, "dst shares memory with %s", in.name)
		}
	}
	return dst, err
}

// fits checks that a rows × cols matrix may be allocated.
func (c *call[F]) fits(rows, cols int) error {
	return c.affords(float64(rows)*float64(cols), "a %d × %d matrix", rows, cols)
}

// affords checks that so many entries may be allocated. purpose formats rows and cols.
func (c *call[F]) affords(entries float64, purpose string, rows, cols int) error {
	const alwaysFits = 1 << 24 // spares small calls a look at the machine
	size, limit := entries*float64(dense.SizeOf[F]()), float64(c.memoryLimit)
	if limit == 0 {
		if limit = alwaysFits; size > limit {
			limit = memory.Limit()
		}
	}
	const addressable = min(math.MaxInt, 1<<46)
	if limit = min(limit, addressable); size > limit {
		return fail(ErrTooLarge, purpose+" of %T takes %.3g bytes, above the memory limit of %.3g", rows, cols, F(0), size, limit)
	}
	return nil
}

// fill has compute write a rows × cols result.
func (c *call[F]) fill(rows, cols int, compute func(dst dense.Matrix[F]) error) (Matrix[F], error) {
	dst, err := c.result(rows, cols)
	if err == nil {
		err = compute(dst.view())
	}
	if err != nil {
		return Matrix[F]{}, err
	}
	return dst, nil
}
