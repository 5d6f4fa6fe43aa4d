package fairkl

import (
	"github.com/fairkl/fairkl-go/internal/check"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/solve"
)

// MulGram returns the n × c matrix Kv, where K is the n × m [CrossGram] of k
// between x and y, and v is m × c. K is never stored.
//
// An entry's error is within that of K's entries times the sum of the
// magnitudes in its column of v.
func MulGram[F Float](k Kernel, x, y, v Matrix[F], opts ...Option) (_ Matrix[F], err error) {
	in := []check.Input[F]{check.Named("x", x), check.Named("y", y), check.Named("v", v)}
	c, err := begin(opts, in, k.check(), check.SameCols(in[0], in[1]), check.SameRows(in[1], in[2]))
	if err != nil {
		return Matrix[F]{}, err
	}
	defer c.End(&err)
	return c.fill(x.Rows, v.Cols, func(dst dense.Matrix[F]) error {
		spec, err := c.resolveBetween(k, x.view(), y.view())
		if err != nil {
			return err
		}
		vectors := engine.TakeMatrix[F](c.Engine.Arena, v.Cols, v.Rows)
		solve.Transpose(vectors, v.view())
		return solve.Gram[F]{Kernel: spec, X: x.view(), Y: y.view()}.Columns(c.Engine, dst, vectors, nil)
	})
}
