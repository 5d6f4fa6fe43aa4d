package fairkl_test

import (
	"fmt"

	"gonum.org/v1/gonum/blas/blas32"
	"gonum.org/v1/gonum/mat"

	"github.com/fairkl/fairkl-go/fairkl"
)

func ExampleToDense() {
	k, _ := fairkl.CrossGram(fairkl.Linear(), fairkl.Column([]float64{1, 2}), fairkl.Column([]float64{3, 4, 5}))
	fmt.Println(fairkl.ToDense(k).RawRowView(1))
	// Output: [6 8 10]
}

func ExampleToSymDense() {
	k, _ := fairkl.Gram(fairkl.RBF(1), fairkl.Column([]float64{0, 1}))
	var factor mat.Cholesky
	definite := factor.Factorize(fairkl.ToSymDense(k))
	fmt.Printf("%v %.4f\n", definite, factor.Det()) // 1 − 1/e
	// Output: true 0.6321
}

func ExampleFromGeneral32() {
	x := blas32.General{Rows: 2, Cols: 2, Stride: 2, Data: []float32{1, 0, 1, 2}}
	k, _ := fairkl.Gram(fairkl.Linear(), fairkl.FromGeneral32(x))
	fmt.Println(fairkl.ToGeneral32(k).Data)
	// Output: [1 1 1 5]
}
