package fairkl

import (
	"cmp"
	"math"
	"slices"

	"github.com/fairkl/fairkl-go/internal/check"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/kernel"
	"github.com/fairkl/fairkl-go/internal/median"
	"github.com/fairkl/fairkl-go/internal/recipe"
)

// Kernel is a similarity between two rows, made by a constructor such as [RBF]. It never
// changes. A bad parameter is reported, as [ErrParameter], by the function that is given it.
type Kernel recipe.Kernel

// constructors are the functions that a kernel's text may call.
var constructors = map[string]any{
	"RBF": RBF, "RBFGamma": RBFGamma, "RBFMedian": RBFMedian,
	"Linear": Linear, "Polynomial": Polynomial, "ScaledPolynomial": ScaledPolynomial,
	"Laplacian": Laplacian, "LaplacianMedian": LaplacianMedian, "Matern": Matern, "MaternMedian": MaternMedian,
	"Cosine": Cosine, "Delta": Delta, "Arcsine": Arcsine, "NTK": NTK,
	"Sum": Sum, "Product": Product, "Scaled": Scaled, "Power": Power, "Exp": Exp, "Normalized": Normalized,
}

// RBF returns the Gaussian kernel exp(−‖x − y‖² / 2σ²).
//
// For the convention exp(−‖x − y‖²/s²), σ is s/√2. For scikit-learn's, see [RBFGamma].
func RBF(sigma float64) Kernel {
	return Kernel(recipe.Plain(kernel.Spec{Kind: kernel.Gaussian, Sigma: sigma}, check.Positive("sigma", sigma)))
}

// RBFGamma returns the Gaussian kernel exp(−γ‖x − y‖²), which has σ = 1/√(2γ).
func RBFGamma(gamma float64) Kernel {
	return Kernel(recipe.Plain(RBF(math.Sqrt(0.5)/math.Sqrt(gamma)).recipe().Spec(), check.Positive("gamma", gamma)))
}

// RBFMedian returns the Gaussian kernel whose σ is the [MedianBandwidth] of the
// data that it is used on. Each side of [HSIC] and [CKA] gets its own, while
// [MMD] and [CrossGram] pool their two samples.
func RBFMedian() Kernel { return Kernel(recipe.MedianGaussian()) }

// Linear returns the kernel x·y.
func Linear() Kernel { return Polynomial(1, 0) }

// Polynomial returns the kernel (x·y + coef0)^degree, for a degree from 0 to 1024.
func Polynomial(degree int, coef0 float64) Kernel { return ScaledPolynomial(degree, coef0, 1) }

// ScaledPolynomial returns the kernel (scale·x·y + coef0)^degree. A scale of
// 1/d, for d columns, gives scikit-learn's default and the kernel of KID.
func ScaledPolynomial(degree int, coef0, scale float64) Kernel {
	err := check.Between("degree", degree, 0, highestDegree)
	if err == nil && engine.Finite(coef0) != nil {
		err = check.Fail(ErrParameter, "coef0 is %v, but must be finite", coef0)
	}
	spec := kernel.Spec{Kind: kernel.Polynomial, Degree: degree, Coef0: coef0, Scale: scale}
	return Kernel(recipe.Plain(spec, cmp.Or(err, check.Positive("scale", scale))))
}

const highestDegree = 1 << 10

// Laplacian returns the kernel exp(−‖x − y‖₁/σ). scikit-learn's γ is 1/σ.
func Laplacian(sigma float64) Kernel {
	return Kernel(recipe.Called("Laplacian", kernel.Laplacian(sigma), check.Positive("sigma", sigma), sigma))
}

// LaplacianMedian is [RBFMedian] for the [Laplacian] kernel, with the median of ‖x − y‖₁.
func LaplacianMedian() Kernel { return byMedian(median.Absolute, Laplacian) }

// Matern returns the Matérn kernel of smoothness nu, with z = √(2·nu)·‖x − y‖/σ:
//
//	nu = 0.5: exp(−z)
//	nu = 1.5: (1 + z)·exp(−z)
//	nu = 2.5: (1 + z + z²/3)·exp(−z)
//
// σ is scikit-learn's length_scale. As nu grows, the kernel tends to [RBF](σ).
func Matern(nu, sigma float64) Kernel {
	order, err := slices.Index([]float64{0.5, 1.5, 2.5}, nu), check.Positive("sigma", sigma)
	if order < 0 {
		err = check.Fail(ErrParameter, "nu is %v, but must be 0.5, 1.5 or 2.5", nu)
	}
	return Kernel(recipe.Called("Matern", kernel.Matern(order, sigma), err, nu, sigma))
}

// MaternMedian is [RBFMedian] for the [Matern] kernel.
func MaternMedian(nu float64) Kernel {
	return byMedian(median.Euclidean, func(sigma float64) Kernel { return Matern(nu, sigma) })
}

// Cosine returns the kernel x·y/(‖x‖‖y‖). A zero row gives 0, also with itself.
func Cosine() Kernel { return Kernel(recipe.Called("Cosine", kernel.Cosine(), nil)) }

// Delta returns the kernel for categories: 1 if x and y are equal in every column, and else 0.
func Delta() Kernel { return Kernel(recipe.Called("Delta", kernel.Delta(), nil)) }

// Arcsine returns the kernel (2/π)·arcsin(cos θ) = 1 − 2θ/π, for the angle θ between
// x and y. It is the limit of [NewSignMap]'s products. A zero row gives 0, also with itself.
func Arcsine() Kernel { return Kernel(recipe.Called("Arcsine", kernel.Arcsine(), nil)) }

// NTK returns the neural tangent kernel of an infinitely wide, fully connected
// ReLU network without biases that has depth hidden layers, from 1 to 256. It is
// ‖x‖‖y‖·Θ, where Θ and ρ start as cos θ, and each layer, with θ = arccos ρ, sets
//
//	ρ = (sin θ + (π − θ)·ρ)/π
//	Θ = Θ·(π − θ)/π + ρ
//
// Its diagonal is (depth + 1)·‖x‖². A zero row gives 0.
func NTK(depth int) Kernel {
	return Kernel(recipe.Called("NTK", kernel.NTK(depth), check.Between("depth", depth, 1, 256), depth))
}

func byMedian(metric median.Metric, withSigma func(sigma float64) Kernel) Kernel {
	return Kernel(recipe.ByMedian(metric, func(sigma float64) recipe.Kernel { return withSigma(sigma).recipe() }))
}

func (k Kernel) recipe() recipe.Kernel { return recipe.Kernel(k) }

func (k Kernel) check() error { return k.recipe().Check() }
