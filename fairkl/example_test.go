package fairkl_test

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/fairkl/fairkl-go/fairkl"
)

// The README shows this function's body.
func Example() {
	scores := fairkl.Column([]float64{0.2, 0.3, 0.1, 0.4, 0.9, 0.7, 0.8, 0.3})
	group := fairkl.Column([]float64{0, 0, 0, 0, 1, 1, 1, 1})

	cka, err := fairkl.CKA(fairkl.RBFMedian(), fairkl.Linear(), scores, group)
	if err != nil {
		panic(err)
	}
	fmt.Printf("%.3f\n", cka)
	// Output: 0.576
}

func show(m mat.Matrix, err error) {
	if err != nil {
		panic(err)
	}
	fmt.Printf("%.3f\n", mat.Formatted(m))
}

func ExampleGram() {
	x := fairkl.FromDense(mat.NewDense(3, 2, []float64{0, 0, 1, 0, 0, 2}))
	show(fairkl.Gram(fairkl.RBF(1), x))
	// Output:
	// ⎡1.000  0.607  0.135⎤
	// ⎢0.607  1.000  0.082⎥
	// ⎣0.135  0.082  1.000⎦
}

func ExampleCrossGram() {
	x, y := fairkl.Column([]float32{1}), fairkl.Column([]float32{1, 2})
	show(fairkl.CrossGram(fairkl.Polynomial(2, 1), x, y))
	// Output: [4.000  9.000]
}

func ExampleSquaredDistances() {
	show(fairkl.SquaredDistances(fairkl.FromSlice(1, 2, []float64{0, 0}), fairkl.FromSlice(1, 2, []float64{3, 4})))
	// Output: [25.000]
}

func ExampleRBFGamma() {
	show(fairkl.CrossGram(fairkl.RBFGamma(math.Ln2), fairkl.Column([]float64{0}), fairkl.Column([]float64{1, 3})))
	// Output: [0.500  0.002]
}

func ExampleCenter() {
	show(fairkl.Center(fairkl.FromSlice(2, 2, []float64{1, 0.2, 0.2, 1})))
	// Output:
	// ⎡ 0.400  -0.400⎤
	// ⎣-0.400   0.400⎦
}

func ExampleUCenter() {
	k, _ := fairkl.Gram(fairkl.Linear(), fairkl.Column([]float64{0, 0, 3, 3}))
	show(fairkl.UCenter(k))
	// Output:
	// ⎡ 0.000   3.000  -1.500  -1.500⎤
	// ⎢ 3.000   0.000  -1.500  -1.500⎥
	// ⎢-1.500  -1.500   0.000   3.000⎥
	// ⎣-1.500  -1.500   3.000   0.000⎦
}

func ExampleCenteringMatrix() {
	show(fairkl.CenteringMatrix[float64](2))
	// Output:
	// ⎡ 0.500  -0.500⎤
	// ⎣-0.500   0.500⎦
}

// y is a function of x, but not correlated with it.
func ExampleHSIC() {
	x, y := fairkl.Column([]float64{-2, -1, 0, 1, 2}), fairkl.Column([]float64{4, 1, 0, 1, 4})
	linear, _ := fairkl.HSIC(fairkl.Linear(), fairkl.Linear(), x, y)
	rbf, _ := fairkl.HSIC(fairkl.RBF(1), fairkl.RBF(1), x, y)
	fmt.Printf("%.3f %.3f\n", linear, rbf)
	// Output: 0.000 0.068
}

// Linear CKA of two columns is their squared correlation.
func ExampleCKA() {
	x, y := fairkl.Column([]float64{1, 2, 3, 4}), fairkl.Column([]float64{1, 3, 2, 4})
	cka, _ := fairkl.CKA(fairkl.Linear(), fairkl.Linear(), x, y)
	fmt.Printf("%.2f\n", cka)
	// Output: 0.64
}

func ExampleCKAFromGram() {
	k, _ := fairkl.Gram(fairkl.Linear(), fairkl.Column([]float64{1, 2, 3, 4}))
	l, _ := fairkl.Gram(fairkl.Linear(), fairkl.Column([]float64{1, 3, 2, 4}))
	cka, _ := fairkl.CKAFromGram(k, l)
	fmt.Printf("%.2f\n", cka)
	// Output: 0.64
}

func ExampleMMD() {
	before, after := fairkl.Column([]float32{0, 1}), fairkl.Column([]float32{5, 6})
	biased, _ := fairkl.MMD(fairkl.RBF(1), before, after)
	debiased, _ := fairkl.MMD(fairkl.RBF(1), before, after, fairkl.Debiased())
	fmt.Printf("%.3f %.3f\n", biased, debiased)
	// Output: 1.606 1.213
}

func ExampleMedianBandwidth() {
	fmt.Println(fairkl.MedianBandwidth(fairkl.Column([]float64{0, 1, 4})))
	// Output: 3 <nil>
}

func ExampleNewFourierMap() {
	m, _ := fairkl.NewFourierMap[float32](1, 10_000, 1, 42)
	z, _ := m.Transform(fairkl.Column([]float32{0, 1}))
	approximate, _ := fairkl.Gram(fairkl.Linear(), z)
	fmt.Printf("%.1f for %.3f\n", approximate.At(0, 1), math.Exp(-0.5))
	// Output: 0.6 for 0.607
}

func ExampleInto() {
	dst := fairkl.FromSlice(2, 2, make([]float32, 4))
	_, err := fairkl.Gram(fairkl.Linear(), fairkl.Column([]float32{2, 3}), fairkl.Into(dst))
	fmt.Println(dst.Data, err)
	// Output: [4 6 6 9] <nil>
}

func Example_errors() {
	_, err := fairkl.Gram(fairkl.RBF(1), fairkl.Column([]float64{1, math.NaN()}))
	fmt.Println(errors.Is(err, fairkl.ErrNotFinite))
	fmt.Println(err)
	// Output:
	// true
	// fairkl: not finite: x has NaN at row 1, column 0
}

func ExamplePooledMedianBandwidth() {
	fmt.Println(fairkl.PooledMedianBandwidth(fairkl.Column([]float64{0, 1}), fairkl.Column([]float64{4})))
	// Output: 3 <nil>
}
