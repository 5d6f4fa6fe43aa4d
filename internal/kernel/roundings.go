package kernel

import (
	"math"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// Roundings estimates the error of an entry of the float64 Gram matrix of x, in
// epsilons of its scale. A Gaussian that expands the square adds the norms that cancel.
func Roundings[T dense.Float](a *engine.Arena, spec Spec, x dense.Matrix[T]) float64 {
	if spec.Kind != Gaussian || x.Cols <= narrowDepth {
		return spec.Gain()
	}
	defer a.Rewind(a.Mark())
	routines, e := simd.For[T](), engine.Exponent[T](spec.Sigma)
	middle, zeros := engine.Middle(a, x), engine.Zeros[T](a, x.Cols)
	row, norms := engine.TakeMatrix[T](a, 1, x.Cols), engine.Zeros[float64](a, x.Rows)
	for i := range norms {
		routines.Offset(row, x.View(i, 0, 1, x.Cols), 0, 1, zeros, middle)
		routines.Offset(row, row, 0, T(math.Ldexp(1, -e)), zeros, zeros)
		routines.MatVec(norms[i:], row, row.Data)
	}
	m := Matrix[float64]{spec: spec}
	if reach := m.factor(e) * engine.Greatest(norms); reach <= safeReach[float64](x.Cols) {
		return 1 + reach
	}
	return 1
}
