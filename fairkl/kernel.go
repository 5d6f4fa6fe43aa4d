package fairkl

import (
	"math"

	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/kernel"
)

// Kernel is a similarity between two rows. A bad parameter is reported, as
// [ErrParameter], by the function that is given the kernel.
type Kernel struct {
	spec   kernel.Spec
	median bool
	err    error
}

// constructors are the functions that a kernel's text may call.
var constructors = map[string]any{
	"RBF": RBF, "RBFGamma": RBFGamma, "RBFMedian": RBFMedian,
	"Linear": Linear, "Polynomial": Polynomial, "ScaledPolynomial": ScaledPolynomial,
}

// RBF returns the Gaussian kernel exp(−‖x − y‖² / 2σ²).
//
// For the convention exp(−‖x − y‖²/s²), σ is s/√2. For scikit-learn's, see [RBFGamma].
func RBF(sigma float64) Kernel {
	return Kernel{spec: kernel.Spec{Kind: kernel.Gaussian, Sigma: sigma}, err: positive("sigma", sigma)}
}

// RBFGamma returns the Gaussian kernel exp(−γ‖x − y‖²), which has σ = 1/√(2γ).
func RBFGamma(gamma float64) Kernel {
	k := RBF(math.Sqrt(0.5) / math.Sqrt(gamma))
	k.err = positive("gamma", gamma)
	return k
}

// RBFMedian returns the Gaussian kernel whose σ is the [MedianBandwidth] of the
// data that it is used on. Each side of [HSIC] and [CKA] gets its own, while
// [MMD] and [CrossGram] pool their two samples.
func RBFMedian() Kernel { return Kernel{spec: kernel.Spec{Kind: kernel.Gaussian}, median: true} }

// Linear returns the kernel x·y.
func Linear() Kernel { return Polynomial(1, 0) }

// Polynomial returns the kernel (x·y + coef0)^degree.
func Polynomial(degree int, coef0 float64) Kernel { return ScaledPolynomial(degree, coef0, 1) }

// ScaledPolynomial returns the kernel (scale·x·y + coef0)^degree. A scale of
// 1/d, for d columns, gives scikit-learn's default and the kernel of KID.
func ScaledPolynomial(degree int, coef0, scale float64) Kernel {
	const highestDegree = 1 << 10
	k := Kernel{
		spec: kernel.Spec{Kind: kernel.Polynomial, Degree: degree, Coef0: coef0, Scale: scale},
		err:  positive("scale", scale),
	}
	if degree < 0 || degree > highestDegree {
		k.err = fail(ErrParameter, "degree is %d, but must be from 0 to %d", degree, highestDegree)
	} else if engine.Finite(coef0) != nil {
		k.err = fail(ErrParameter, "coef0 is %v, but must be finite", coef0)
	}
	return k
}

func (k Kernel) check() error {
	if k.spec.Kind == 0 {
		return fail(ErrParameter, "the kernel is a zero Kernel; make one with RBF, Linear or Polynomial")
	}
	return k.err
}

func positive(name string, value float64) error {
	if !(value > 0 && value <= math.MaxFloat64) {
		return fail(ErrParameter, "%s is %v, but must be positive and finite", name, value)
	}
	return nil
}
