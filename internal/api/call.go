// Package api holds what every public function does around its work: it applies the
// options, checks the inputs, keeps to the memory limit and names the cause of an error.
package api

import (
	"cmp"
	"math"

	"github.com/fairkl/fairkl-go/internal/check"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/memory"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// Call is one call of a public function: its options and its named inputs.
type Call[F dense.Float] struct {
	Options
	Inputs [3]check.Input[F] // by value, so that a small call allocates nothing
	Engine engine.Call
}

// Begin checks what every call must, once its options are set. It then returns the first of
// problems, which are those particular to this one. Without an error, the caller must End it.
func (c *Call[F]) Begin(inputs []check.Input[F], problems ...error) (err error) {
	if _, err = Backend(); c.Threads < 0 || c.MemoryLimit < 0 {
		err = check.Fail(check.ErrParameter, "Threads is %d and MemoryLimit is %d, but neither may be negative", c.Threads, c.MemoryLimit)
	}
	for i := range inputs {
		err = cmp.Or(err, inputs[i].Valid())
	}
	if err = cmp.Or(err, cmp.Or(problems...)); err != nil {
		return err
	}
	copy(c.Inputs[:], inputs)
	c.Engine = engine.Call{Context: c.Context, Threads: c.Threads, Progress: c.Progress, Arena: engine.NewArena()}
	return nil
}

// Backend returns the instruction set in use, or why the one that was asked for is not.
func Backend() (string, error) {
	name, err := simd.Active()
	if err != nil {
		return "", check.Fail(check.ErrBackend, "%v", err)
	}
	return name, nil
}

// End gives up the call's scratch memory, and finds the cause behind an error
// that the engine knows only as a sum that is not finite.
func (c *Call[F]) End(err *error) {
	c.Engine.Arena.Release()
	if *err != engine.ErrNotFinite {
		return
	}
	for _, in := range c.Inputs {
		if *err = in.Finite(); *err != nil {
			return
		}
	}
	*err = check.Fail(check.ErrOverflow, "the result, or a step towards it, is beyond the range of %T; scale the input down", F(0))
}

// Result returns where a rows × cols result goes.
func (c *Call[F]) Result(rows, cols int) (dense.Matrix[F], error) {
	if !c.Into.given {
		if err := c.Fits(rows, cols); err != nil {
			return dense.Matrix[F]{}, err
		}
		return dense.New[F](rows, cols), nil
	}
	dst, err := typed[F](&c.Into, "dst")
	switch {
	case err != nil:
		return dense.Matrix[F]{}, err
	case dst.Rows != rows || dst.Cols != cols:
		return dense.Matrix[F]{}, check.Fail(check.ErrShape, "dst is %d × %d, but the result is %d × %d", dst.Rows, dst.Cols, rows, cols)
	}
	err = check.Named("dst", dst).Valid()
	for i := range c.Inputs {
		if in := &c.Inputs[i]; err == nil && in.Rows > 0 && dense.Overlap(dst, in.Matrix) {
			err = check.Fail(check.ErrOverlap, "dst shares memory with %s", in.Name)
		}
	}
	return dst, err
}

// Fits checks that a rows × cols matrix may be allocated.
func (c *Call[F]) Fits(rows, cols int) error {
	return c.Affords(float64(rows)*float64(cols), "a %d × %d matrix", rows, cols)
}

// Affords checks that so many entries may be allocated. purpose formats rows and cols.
func (c *Call[F]) Affords(entries float64, purpose string, rows, cols int) error {
	const alwaysFits = 1 << 24 // spares small calls a look at the machine
	size, limit := entries*float64(dense.SizeOf[F]()), float64(c.MemoryLimit)
	if limit == 0 {
		if limit = alwaysFits; size > limit {
			limit = memory.Limit()
		}
	}
	const addressable = min(math.MaxInt, 1<<46)
	if limit = min(limit, addressable); size > limit {
		return check.Fail(check.ErrTooLarge, purpose+" of %T takes %.3g bytes, above the memory limit of %.3g", rows, cols, F(0), size, limit)
	}
	return nil
}

// InitialGuess returns where an iteration for b starts, which has no rows if none was given.
// It becomes the call's last input.
func (c *Call[F]) InitialGuess(b check.Input[F]) (dense.Matrix[F], error) {
	guess, err := typed[F](&c.Guess, "x0")
	if err != nil || !c.Guess.given {
		return guess, err
	}
	x0 := check.Named("x0", guess)
	c.Inputs[len(c.Inputs)-1] = x0
	return guess, cmp.Or(x0.Valid(), check.SameRows(x0, b), check.SameCols(x0, b))
}
