package fairkl

import (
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
	in := []input[F]{{"x", x}, {"y", y}, {"v", v}}
	c, err := begin(opts, in, k.check(), sameCols(in[0], in[1]), sameRows(in[1], in[2]))
	if err != nil {
		return Matrix[F]{}, err
	}
	defer c.end(&err)
	return c.fill(x.Rows, v.Cols, func(dst dense.Matrix[F]) error {
		spec, err := c.resolveBetween(k, x.view(), y.view())
		if err != nil {
			return err
		}
		vectors := engine.TakeMatrix[F](c.engine.Arena, v.Cols, v.Rows)
		solve.Transpose(vectors, v.view())
		return solve.Gram[F]{Kernel: spec, X: x.view(), Y: y.view()}.Columns(c.engine, dst, vectors, nil)
	})
}
