package fairkl_test

import (
	"math"
	"math/big"
	"slices"

	"github.com/fairkl/fairkl-go/fairkl"
)

// The definitions of the kernels, word for word, with so many digits that nothing cancels.

type exact struct{ *big.Float }

func exactly(x float64) exact { return exact{big.NewFloat(x).SetPrec(256)} }

func (x exact) plus(y exact) exact  { return exact{new(big.Float).Add(x.Float, y.Float)} }
func (x exact) minus(y exact) exact { return exact{new(big.Float).Sub(x.Float, y.Float)} }
func (x exact) times(y exact) exact { return exact{new(big.Float).Mul(x.Float, y.Float)} }
func (x exact) over(y exact) exact  { return exact{new(big.Float).Quo(x.Float, y.Float)} }
func (x exact) abs() exact          { return exact{new(big.Float).Abs(x.Float)} }
func (x exact) root() exact         { return exact{new(big.Float).Sqrt(x.abs().Float)} }
func (x exact) rounded() float64    { f, _ := x.Float64(); return f }

var exactZero, exactOne, exactPi = exactly(0), exactly(1), exactly(1).arctan().times(exactly(4))

func (x exact) exp() exact {
	if x.rounded() < -2000 {
		return exactZero
	}
	halvings := max(x.MantExp(nil)+12, 0)
	x = x.times(exactly(math.Ldexp(1, -halvings)))
	sum := exactOne
	for k := 14.0; k > 0; k-- {
		sum = exactOne.plus(sum.times(x).over(exactly(k)))
	}
	for range halvings {
		sum = sum.times(sum)
	}
	return sum
}

func (x exact) arctan() exact {
	one, sum := exactly(1), exactly(0)
	for range 3 {
		x = x.over(one.plus(one.plus(x.times(x)).root()))
	}
	for k := 39.0; k > 0; k -= 2 {
		sum = one.over(exactly(k)).minus(sum.times(x).times(x))
	}
	return sum.times(x).times(exactly(8))
}

func (x exact) arccos() exact {
	return exactOne.minus(x).root().over(exactly(2).root().plus(exactOne.plus(x).root())).arctan().times(exactly(4))
}

// summing returns the sum of a term over the columns. It remembers each pair of rows, which must not change.
func summing(term func(a, b exact) exact) func(x, y []float64) exact {
	known := map[[2]*float64]exact{}
	return func(x, y []float64) exact {
		sum, found := known[[2]*float64{&x[0], &y[0]}]
		if !found {
			sum = exactZero
			for k := range x {
				sum = sum.plus(term(exactly(x[k]), exactly(y[k])))
			}
			known[[2]*float64{&x[0], &y[0]}] = sum
		}
		return sum
	}
}

var (
	exactDot      = summing(exact.times)
	exactSquare   = summing(func(a, b exact) exact { return a.minus(b).times(a.minus(b)) })
	exactAbsolute = summing(func(a, b exact) exact { return a.minus(b).abs() })
)

// definedKernel is a kernel beside its definition.
type definedKernel struct {
	fairkl.Kernel
	at func(x, y []float64) exact
}

func (k definedKernel) then(kernel fairkl.Kernel, f func(exact) exact) definedKernel {
	return definedKernel{kernel, func(x, y []float64) exact { return f(k.at(x, y)) }}
}

func definedRBF(sigma float64) definedKernel {
	return definedKernel{fairkl.RBF(sigma), func(x, y []float64) exact {
		return exactSquare(x, y).over(exactly(-2 * sigma)).over(exactly(sigma)).exp()
	}}
}

func definedLaplacian(sigma float64) definedKernel {
	return definedKernel{fairkl.Laplacian(sigma), func(x, y []float64) exact {
		return exactAbsolute(x, y).over(exactly(-sigma)).exp()
	}}
}

func definedMatern(nu, sigma float64) definedKernel {
	return definedKernel{fairkl.Matern(nu, sigma), func(x, y []float64) exact {
		z := exactSquare(x, y).times(exactly(2 * nu)).root().over(exactly(sigma))
		factor := map[float64]exact{0.5: exactOne, 1.5: exactOne.plus(z), 2.5: exactOne.plus(z).plus(z.times(z).over(exactly(3)))}
		return factor[nu].times(exactZero.minus(z).exp())
	}}
}

var (
	definedLinear = definedKernel{fairkl.Linear(), exactDot}
	definedCosine = definedKernel{fairkl.Cosine(), definedLinear.normalized().at}
	definedDelta  = definedKernel{fairkl.Delta(), func(x, y []float64) exact {
		return map[bool]exact{true: exactOne, false: exactZero}[slices.Equal(x, y)]
	}}
	definedArcsine = definedCosine.then(fairkl.Arcsine(), func(cosine exact) exact {
		if cosine.Sign() == 0 {
			return exactZero
		}
		return exactOne.minus(cosine.arccos().times(exactly(2)).over(exactPi))
	})
)

func definedPolynomial(degree int, coef0 float64) definedKernel {
	base := definedLinear.then(fairkl.Polynomial(1, coef0), exactly(coef0).plus)
	return definedKernel{fairkl.Polynomial(degree, coef0), base.power(degree).at}
}

func definedNTK(depth int) definedKernel {
	return definedKernel{fairkl.NTK(depth), func(x, y []float64) exact {
		rho := definedCosine.at(x, y)
		tangent := rho
		for range depth {
			rest := exactPi.minus(rho.arccos())
			rho = exactOne.minus(rho.times(rho)).root().plus(rest.times(rho)).over(exactPi)
			tangent = tangent.times(rest).over(exactPi).plus(rho)
		}
		return tangent.times(exactDot(x, x).times(exactDot(y, y)).root())
	}}
}

func (k definedKernel) plus(l definedKernel) definedKernel {
	return definedKernel{fairkl.Sum(k.Kernel, l.Kernel), func(x, y []float64) exact { return k.at(x, y).plus(l.at(x, y)) }}
}

func (k definedKernel) times(l definedKernel) definedKernel {
	return definedKernel{fairkl.Product(k.Kernel, l.Kernel), func(x, y []float64) exact { return k.at(x, y).times(l.at(x, y)) }}
}

func (k definedKernel) scaled(factor float64) definedKernel {
	return k.then(fairkl.Scaled(factor, k.Kernel), exactly(factor).times)
}

func (k definedKernel) exp() definedKernel { return k.then(fairkl.Exp(k.Kernel), exact.exp) }

func (k definedKernel) power(degree int) definedKernel {
	return k.then(fairkl.Power(k.Kernel, degree), func(base exact) exact {
		product := exactOne
		for range degree {
			product = product.times(base)
		}
		return product
	})
}

func (k definedKernel) normalized() definedKernel {
	return definedKernel{fairkl.Normalized(k.Kernel), func(x, y []float64) exact {
		scale := k.at(x, x).times(k.at(y, y))
		if scale.Sign() == 0 {
			return exactZero
		}
		return k.at(x, y).over(scale.root())
	}}
}

type exactTable [][]exact

func (k definedKernel) gram(x table) exactTable {
	t := make(exactTable, len(x))
	for i := range x {
		t[i] = make([]exact, len(x))
		for j := range i + 1 {
			t[i][j] = k.at(x[i], x[j])
			t[j][i] = t[i][j]
		}
	}
	return t
}

func (t exactTable) less(shift func(i, j int) exact) table {
	return tabulate(len(t), len(t), func(i, j int) float64 { return t[i][j].minus(shift(i, j)).rounded() })
}

// lessMargins takes out f(i) + f(j) for the f that makes the entries among the first three rows
// and along the first row 0. Centering removes that too, and what is left can be rounded.
func (t exactTable) lessMargins() table {
	first := t[0][1].plus(t[0][2]).minus(t[1][2]).over(exactly(2))
	f := func(i int) exact {
		if i == 0 {
			return first
		}
		return t[0][i].minus(first)
	}
	return t.less(func(i, j int) exact { return f(i).plus(f(j)) })
}
