package fairkl_test

import (
	"fmt"

	"github.com/fairkl/fairkl-go/fairkl"
)

func ExampleHSICFromGram() {
	k, _ := fairkl.Gram(fairkl.Linear(), fairkl.Column([]float64{1, 2, 3}))
	l, _ := fairkl.Gram(fairkl.Linear(), fairkl.Column([]float64{0, 3, 6}))
	hsic, err := fairkl.HSICFromGram(k, l)
	fmt.Printf("%.3f %v\n", hsic, err) // the squared covariance
	// Output: 4.000 <nil>
}

func ExampleMMDFromGram() {
	k, x, y := fairkl.Linear(), fairkl.Column([]float64{0, 2}), fairkl.Column([]float64{3, 4, 5})
	kxx, _ := fairkl.Gram(k, x)
	kyy, _ := fairkl.Gram(k, y)
	kxy, _ := fairkl.CrossGram(k, x, y)
	mmd, err := fairkl.MMDFromGram(kxx, kyy, kxy)
	fmt.Printf("%.3f %v\n", mmd, err) // the squared distance between the means
	// Output: 9.000 <nil>
}
