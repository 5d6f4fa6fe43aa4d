package fairkl

import (
	"github.com/fairkl/fairkl-go/internal/check"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/kernel"
	"github.com/fairkl/fairkl-go/internal/recipe"
)

// Gram returns the n × n matrix of k between the rows of x. It is exactly
// symmetric. For an RBF kernel it lies in [0, 1] with a diagonal of exactly 1.
func Gram[F Float](k Kernel, x Matrix[F], opts ...Option) (Matrix[F], error) {
	return CrossGram(k, x, x, opts...)
}

// CrossGram returns the n × m matrix of k between the n rows of x and the m rows of y.
func CrossGram[F Float](k Kernel, x, y Matrix[F], opts ...Option) (_ Matrix[F], err error) {
	in := []check.Input[F]{check.Named("x", x), check.Named("y", y)}
	c, err := begin(opts, in, k.check(), check.SameCols(in[0], in[1]))
	if err != nil {
		return Matrix[F]{}, err
	}
	defer c.End(&err)
	return c.fill(x.Rows, y.Rows, func(dst dense.Matrix[F]) error {
		spec, err := c.resolveBetween(k, x.view(), y.view())
		if err != nil {
			return err
		}
		return kernel.Gram(c.Engine, dst, spec, x.view(), y.view())
	})
}

// SquaredDistances returns the n × m matrix of ‖xᵢ − yⱼ‖². Each entry is
// accurate relative to its own size, and equal rows give exactly 0. Passing one
// matrix as both x and y takes half the time.
func SquaredDistances[F Float](x, y Matrix[F], opts ...Option) (Matrix[F], error) {
	return CrossGram(Kernel(recipe.Plain(kernel.Spec{Kind: kernel.Distance}, nil)), x, y, opts...)
}
