package fairkl

import (
	"gonum.org/v1/gonum/floats"

	"github.com/fairkl/fairkl-go/internal/check"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/kernel"
	"github.com/fairkl/fairkl-go/internal/solve"
)

// CheckMercer tests whether k is a kernel on the rows of x, as
// [CheckMercerFromGram] does with its matrix in float64. A caller's function is
// called on both orders of each pair. A pass says nothing of other rows.
func CheckMercer[F Float](k Kernel, x Matrix[F], opts ...Option) (alpha []float64, err error) {
	c, err := begin(opts, []check.Input[F]{check.Named("x", x)}, k.check())
	if err != nil {
		return nil, err
	}
	defer c.End(&err)
	if err := c.fitsMercer(x.Rows); err != nil {
		return nil, err
	}
	spec, err := c.resolve(k, x.view())
	if err != nil {
		return nil, err
	}
	// With two copies of x, symmetry is not assumed.
	gram, a := engine.TakeMatrix[float64](c.Engine.Arena, x.Rows, x.Rows), c.Engine.Arena
	if err := kernel.Gram(c.Engine.Part(0, 0.25), gram, spec, engine.Widen(a, x.view()), engine.Widen(a, x.view())); err != nil {
		return nil, err
	}
	return checkMercer(c.Engine.Part(0.25, 1), "the matrix of "+k.String(), gram)
}

// CheckMercerFromGram tests whether the n × n matrix k can be a Gram matrix. Its
// entries may be negative, but it must be symmetric, or the error is
// [ErrNotSymmetric], and have no eigenvalue below −τ‖k‖. The norm is Frobenius',
// and τ is the accuracy of a kernel: 10⁻⁵ in float32 and 10⁻¹¹ in float64.
//
// If it has one, the error is [ErrNotPositiveDefinite], and comes with the proof:
// a unit vector alpha of length n with alphaᵀ·k·alpha < 0. It takes n³/3 operations.
func CheckMercerFromGram[F Float](k Matrix[F], opts ...Option) (alpha []float64, err error) {
	in := []check.Input[F]{check.Named("k", k)}
	c, err := begin(opts, in, in[0].Square())
	if err != nil {
		return nil, err
	}
	defer c.End(&err)
	if err := c.fitsMercer(k.Rows); err != nil {
		return nil, err
	}
	return checkMercer(c.Engine, "k", k.view())
}

// fitsMercer checks the workspace, which is four square matrices of float64.
func (c *call[F]) fitsMercer(n int) error {
	return c.Affords(float64(n)*float64(n)*dense.Pick[F](8., 4.), "checking a %d × %d matrix", n, n)
}

func checkMercer[F Float](c engine.Call, name string, k dense.Matrix[F]) ([]float64, error) {
	if _, err := engine.Largest(k); err != nil {
		return nil, err
	}
	if err := solve.CheckSymmetric(c.Aside(), k, solve.Epsilon[F]()); err != nil {
		return nil, check.Blame(name, err)
	}
	alpha, err := solve.Witness(c, engine.Widen(c.Arena, k), dense.Pick[F](1e-5, 1e-11))
	if alpha == nil || err != nil {
		return nil, err
	}
	var form float64
	row := engine.TakeMatrix[float64](c.Arena, 1, k.Cols)
	for i, weight := range alpha {
		form += weight * floats.Dot(dense.Convert(row, k.View(i, 0, 1, k.Cols)).Data, alpha)
	}
	return alpha, check.Fail(ErrNotPositiveDefinite, "%s has a negative eigenvalue: αᵀKα is %.3g for a unit vector α", name, form)
}
