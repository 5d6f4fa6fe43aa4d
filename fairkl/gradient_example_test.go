package fairkl_test

import (
	"fmt"
	"log"

	"gonum.org/v1/gonum/floats"

	"github.com/fairkl/fairkl-go/fairkl"
)

func ExampleHSICGradient() {
	scores := fairkl.Column([]float64{1, 2, 3, 6})
	group := fairkl.Column([]float64{0, 0, 1, 1})
	// With linear kernels, HSIC is the squared covariance.
	value, gradient, err := fairkl.HSICGradient(fairkl.Linear(), fairkl.Linear(), scores, group)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.4f %.4f\n", value, gradient.Data)
	// Output: 0.5625 [-0.1875 -0.1875 0.1875 0.1875]
}

// Gradient descent takes the group out of the scores, with one matrix for all steps.
func ExampleCKAGradient() {
	scores := fairkl.Column([]float64{0.1, 0.5, 0.9, 0.6, 1.0, 1.4})
	group := fairkl.Column([]float64{0, 0, 0, 1, 1, 1})
	gradient := fairkl.Column(make([]float64, scores.Rows))
	for step := range 21 {
		value, _, err := fairkl.CKAGradient(fairkl.RBF(1), fairkl.Linear(), scores, group, fairkl.Into(gradient))
		if err != nil {
			log.Fatal(err)
		}
		if step%10 == 0 {
			fmt.Printf("%.3f\n", value)
		}
		floats.AddScaled(scores.Data, -0.05, gradient.Data)
	}
	// Output:
	// 0.357
	// 0.064
	// 0.012
}

func ExampleMMDGradient() {
	x, y := fairkl.Column([]float64{0, 1}), fairkl.Column([]float64{2, 3, 4})
	// With a linear kernel, MMD² is the squared distance between the means.
	value, gradient, err := fairkl.MMDGradient(fairkl.Linear(), x, y)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(value, gradient.Data)
	// Output: 6.25 [-2.5 -2.5]
}
