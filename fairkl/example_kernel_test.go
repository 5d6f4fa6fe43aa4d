package fairkl_test

import (
	"errors"
	"fmt"
	"math"

	"github.com/fairkl/fairkl-go/fairkl"
)

// printBetween prints k for the rows (3, 0) and (3, 4).
func printBetween(k fairkl.Kernel) {
	gram := must(fairkl.Gram(k, fairkl.FromSlice(2, 2, []float64{3, 0, 3, 4})))
	fmt.Printf("%.4f\n", gram.At(0, 1))
}

func ExampleLaplacian() {
	printBetween(fairkl.Laplacian(2))
	printBetween(fairkl.LaplacianMedian())
	// Output:
	// 0.1353
	// 0.3679
}

func ExampleMatern() {
	printBetween(fairkl.Matern(0.5, 2))
	printBetween(fairkl.MaternMedian(2.5))
	// Output:
	// 0.1353
	// 0.5240
}

func ExampleCosine() {
	printBetween(fairkl.Cosine())
	// Output: 0.6000
}

func ExampleArcsine() {
	printBetween(fairkl.Arcsine())
	// Output: 0.4097
}

func ExampleNTK() {
	printBetween(fairkl.NTK(1))
	// Output: 16.5067
}

func ExampleDelta() {
	gram, _ := fairkl.Gram(fairkl.Delta(), fairkl.Column([]float32{7, 2, 7}))
	fmt.Println(gram.Row(0))
	// Output: [1 0 1]
}

func ExampleSum() {
	printBetween(fairkl.Sum(fairkl.Linear(), fairkl.Scaled(2, fairkl.Cosine())))
	// Output: 10.2000
}

func ExampleProduct() {
	printBetween(fairkl.Product(fairkl.Linear(), fairkl.Power(fairkl.Cosine(), 2)))
	// Output: 3.2400
}

func ExampleNormalized() {
	printBetween(fairkl.Normalized(fairkl.Exp(fairkl.Scaled(0.25, fairkl.Linear()))))
	printBetween(fairkl.RBF(2))
	// Output:
	// 0.1353
	// 0.1353
}

func ExampleFuncKernel() {
	intersection := func(x, y []float64) (sum float64) {
		for j := range x {
			sum += min(x[j], y[j])
		}
		return sum
	}
	printBetween(fairkl.FuncKernel(intersection))
	// Output: 3.0000
}

func ExampleFeatureKernel() {
	printBetween(fairkl.FeatureKernel(2, func(dst, x []float64) { dst[0], dst[1] = math.Sincos(x[1]) }))
	// Output: -0.6536
}

func ExampleDistanceKernel() {
	printBetween(fairkl.DistanceKernel(func(x, y []float64) float64 { return math.Sqrt(math.Abs(x[1] - y[1])) }))
	// Output: 0.1353
}

func ExampleFixBandwidth() {
	k, _ := fairkl.FixBandwidth(fairkl.Sum(fairkl.RBFMedian(), fairkl.Linear()), fairkl.Column([]float64{0, 1, 4}))
	text, _ := k.MarshalText()
	fmt.Println(string(text))
	// Output: Sum(RBF(3), Linear())
}

func ExampleKernel_UnmarshalText() {
	var k fairkl.Kernel
	if err := k.UnmarshalText([]byte("Power(Cosine(), 2)")); err == nil {
		printBetween(k)
	}
	// Output: 0.3600
}

func ExampleCheckMercer() {
	sigmoid := fairkl.FuncKernel(func(x, y []float64) float64 { return math.Tanh(x[0] * y[0]) })
	_, err := fairkl.CheckMercer(sigmoid, fairkl.Column([]float64{1, 2}))
	fmt.Println(errors.Is(err, fairkl.ErrNotPositiveDefinite))
	// Output: true
}

func ExampleCheckMercerFromGram() {
	alpha, err := fairkl.CheckMercerFromGram(fairkl.FromSlice(2, 2, []float64{1, 2, 2, 1}))
	fmt.Printf("%.3f\n%v\n", alpha, err)
	// Output:
	// [-0.894 0.447]
	// fairkl: not positive definite: k has a negative eigenvalue: αᵀKα is -0.6 for a unit vector α
}
