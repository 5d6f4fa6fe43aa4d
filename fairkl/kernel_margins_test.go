package fairkl_test

import (
	"math"
	"testing"

	"github.com/fairkl/fairkl-go/fairkl"
)

// On this data a kernel is nearly all f(x) + f(y), which centering removes.

// around returns rows a unit apart around a center, but for those that others replace.
func around(center float64, rows, cols int, others map[int]float64) fairkl.Matrix[float64] {
	noise := normal[float64](5, rows, cols)
	return generate[float64](rows, cols, func(i, j int) float64 {
		if size, replaced := others[i]; replaced {
			return size * noise.At(i, j)
		}
		return center + noise.At(i, j)
	})
}

// reference returns k with the Gram matrices of its definition.
func (k definedKernel) reference() referenceKernel {
	return referenceKernel{Kernel: k.Kernel, shifted: func(x table) table { return k.gram(x).lessMargins() }}
}

func TestDotProductsKeepTheContractFarFromTheOrigin(t *testing.T) {
	const center = 1e6
	linear, quadratic := definedLinear, definedPolynomial(2, 1)
	keepTheContract(t, around(center, 9, 5, nil),
		quadratic, definedPolynomial(3, -2), linear.power(3), linear.times(linear), linear.plus(quadratic),
		linear.times(definedRBF(center)), linear.times(definedMatern(2.5, center)), linear.scaled(1/center/center).exp())
	keepTheContract(t, around(1e4, 9, 5, nil), linear.scaled(3).normalized(), linear.power(3).normalized(),
		linear.scaled(1e8).plus(quadratic).normalized())
	keepTheContract(t, around(1e4, 9, 5, map[int]float64{4: 0}), definedCosine, definedCosine.power(2), linear.times(linear))
	if !testing.Short() {
		keepTheContract(t, around(center, 151, 2, nil), definedPolynomial(3, 1)) // several tiles
	}
}

func TestNormalizedExponentialsDoNotOverflow(t *testing.T) {
	linear := definedLinear
	x := around(20, 9, 3, nil) // ‖x‖² is about 1,200
	keepTheContract(t, x, linear.exp().normalized(), definedPolynomial(1, 3).scaled(2).exp().scaled(5).normalized(),
		linear.plus(definedRBF(1)).exp().power(2).normalized(), linear.exp().times(definedCosine).normalized(),
		definedCosine.scaled(1000).exp().normalized(), linear.scaled(0).exp().normalized())
}

func TestDebiasedStatisticsKeepTheContractBesideAnOutlier(t *testing.T) {
	wide := definedRBF(1e5)
	for _, others := range []map[int]float64{{4: 1e5}, {4: 1e30}, {4: 1e3, 7: 1e8}} {
		keepTheContract(t, around(0, 9, 2, others), wide, wide.power(3).plus(definedRBF(1e6)), wide.exp())
	}
	for row := range 4 { // it is in half of all pairs
		x := around(0, 4, 2, map[int]float64{row: 1e6})
		checkDependence(t, wide.reference(), referenceRBF(2), x, normal[float64](1, 4, 1))
	}
	keepTheContract(t, around(0, 9, 2, map[int]float64{4: 1e4}), definedPolynomial(4, 1))
	inBothPrecisions(t, besideAnOutlier[float32], besideAnOutlier[float64])
}

// Off the diagonal, the outlier's entries are a huge number times a faint one.
func TestProductsKeepTheContractWhereOneFactorUndoesTheOther(t *testing.T) {
	cubic := definedPolynomial(3, 1)
	for _, others := range []map[int]float64{{4: 20}, {4: 3e4}, {0: 1e4, 2: 2e4, 5: 1e4, 7: 2e4}} {
		keepTheContract(t, around(0, 9, 2, others), definedRBF(30).times(cubic), cubic.times(definedRBF(3)),
			definedLinear.times(definedLaplacian(1)).times(cubic), definedMatern(2.5, 1).times(cubic).plus(definedRBF(1)))
	}
}

func besideAnOutlier[F fairkl.Float](t *testing.T) {
	k := slopedRBF(1e5)
	k.shifted = definedRBF(1e5).reference().shifted
	for _, size := range []float64{1e5, 1e9} {
		x := generate[F](11, 2, around(0, 11, 2, map[int]float64{6: size}).At)
		checkDependenceGradients(t, k, k.referenceKernel, x, noisyCopy(x, 1))
		checkDependenceGradients(t, slopedRBF(1), k.referenceKernel, noisyCopy(x, 1), x)
		for _, narrow := range []definedKernel{definedRBF(1e5), {fairkl.ScaledPolynomial(1, 2, 3), definedLinear.scaled(3).at}} {
			checkDependence(t, narrow.reference(), referenceRBF(2), x, noisyCopy(x, 9)) // only one side needs care
		}
	}
}

// nudged moves each entry by one rounding, and keeps a symmetric matrix so.
func nudged(x table) table {
	return tabulate(len(x), len(x[0]), func(i, j int) float64 { return math.Nextafter(x[i][j], math.Inf(i*j%3-1)) })
}

// No method could keep the contract for the values that these inputs were rounded from.
func TestWhereFloat64IsNotEnough(t *testing.T) {
	y := tableOf(normal[float64](1, 9, 1))
	cka := func(k table) float64 {
		value, scale := referenceHSIC(k, products(y, y), true)
		return value / scale
	}
	ofCosines := func(x table) float64 { return cka(definedCosine.gram(x).lessMargins()) }
	ofStored := func(k table) float64 {
		stored := make(exactTable, len(k))
		for i, row := range k {
			for _, entry := range row {
				stored[i] = append(stored[i], exactly(entry))
			}
		}
		return cka(stored.lessMargins())
	}
	far := tableOf(around(4e6, 9, 3, nil))
	gram := tableOf(must(fairkl.Gram(fairkl.RBF(1e4), around(0, 9, 3, map[int]float64{4: 1e9}))))
	for what, change := range map[string]float64{
		"cosines": ofCosines(nudged(far)) - ofCosines(far), "a stored matrix": ofStored(nudged(gram)) - ofStored(gram),
	} {
		if math.Abs(change) < tolerance[float64]() {
			t.Errorf("a rounding of each entry changes the exact CKA of %s by only %v", what, change)
		}
	}
}
