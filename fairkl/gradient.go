package fairkl

import (
	"github.com/fairkl/fairkl-go/internal/check"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/statistic"
)

// HSICGradient returns [HSIC] and its gradient with respect to x, which has x's
// shape. Row i is 2·Σⱼ L̃ᵢⱼ·∂kx(xᵢ, xⱼ)/∂xᵢ over n², or over n(n−3) if [Debiased].
//
// kx is an RBF, linear or polynomial kernel, and ky any. A median bandwidth is
// held constant: the gradient leaves out how it would change with x.
func HSICGradient[F Float](kx, ky Kernel, x, y Matrix[F], opts ...Option) (value float64, gradient Matrix[F], err error) {
	return dependenceGradient(kx, ky, x, y, false, opts)
}

// CKAGradient is [HSICGradient] for [CKA]. Where a constant side makes CKA 0,
// the gradient is 0 too.
func CKAGradient[F Float](kx, ky Kernel, x, y Matrix[F], opts ...Option) (value float64, gradient Matrix[F], err error) {
	return dependenceGradient(kx, ky, x, y, true, opts)
}

// MMDGradient returns [MMD] and its gradient with respect to x, which has x's
// shape. For n rows in x, row i is 2/n times the mean of ∂k(xᵢ, z)/∂xᵢ over the
// rows z of x, less the same over those of y. [Debiased] leaves xᵢ out of the first.
//
// k is an RBF, linear or polynomial kernel. A median bandwidth is held constant.
// For the gradient with respect to y, exchange the samples.
func MMDGradient[F Float](k Kernel, x, y Matrix[F], opts ...Option) (value float64, gradient Matrix[F], err error) {
	c, spec, err := beginDiscrepancy(k, x, y, opts, k.differentiable())
	if err != nil {
		return 0, gradient, err
	}
	defer c.End(&err)
	return c.fillGradient(func(dst dense.Matrix[F]) (float64, error) {
		return statistic.DiscrepancyGradient(c.Engine, dst, spec, x.view(), y.view(), c.Debiased)
	})
}

func dependenceGradient[F Float](kx, ky Kernel, x, y Matrix[F], normalized bool, opts []Option) (_ float64, _ Matrix[F], err error) {
	c, samples, request, err := beginDependence(kx, ky, x, y, opts, kx.differentiable())
	if err != nil {
		return 0, Matrix[F]{}, err
	}
	defer c.End(&err)
	request.Normalized = normalized
	return c.fillGradient(func(dst dense.Matrix[F]) (float64, error) {
		return statistic.DependenceGradient(c.Engine, dst, samples[0], samples[1], request)
	})
}

// fillGradient has compute return a value and write a result of the first input's shape.
func (c *call[F]) fillGradient(compute func(dst dense.Matrix[F]) (float64, error)) (value float64, gradient Matrix[F], err error) {
	gradient, err = c.fill(c.Inputs[0].Rows, c.Inputs[0].Cols, func(dst dense.Matrix[F]) (err error) {
		value, err = compute(dst)
		return err
	})
	if err != nil {
		return 0, gradient, err
	}
	return value, gradient, nil
}

func (k Kernel) differentiable() error {
	if !statistic.Differentiable(k.recipe().Spec()) {
		return check.Fail(ErrParameter, "the kernel on x is %v, but a gradient needs an RBF, linear or polynomial one", k)
	}
	return nil
}
