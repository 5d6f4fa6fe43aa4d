package fairkl_test

import (
	"fmt"
	"math"

	"github.com/fairkl/fairkl-go/fairkl"
)

func ExampleFourierMapFrom() {
	w, b := fairkl.FromSlice(1, 2, []float64{1, 2}), []float64{0, math.Pi}
	m, _ := fairkl.FourierMapFrom(w, b)
	z, err := m.Transform(fairkl.Column([]float64{1}))
	fmt.Printf("%.4f %v\n", z.Data, err)
	// Output: [0.5403 0.4161] <nil>
}

func ExampleApproximateMMD() {
	x, y := fairkl.Column([]float64{0, 1, 2}), fairkl.Column([]float64{2, 3, 5})
	m, _ := fairkl.NewStructuredMap[float64](1, 4096, 2, 1)
	approximate, _ := fairkl.ApproximateMMD(m, x, y)
	exact, _ := fairkl.MMD(fairkl.RBF(2), x, y)
	fmt.Printf("%.1f %.1f\n", approximate, exact)
	// Output: 0.5 0.5
}

func ExampleApproximateHSIC() {
	x, y := fairkl.Column([]float64{-2, -1, 0, 1, 2}), fairkl.Column([]float64{4, 1, 0, 1, 4})
	mx, _ := fairkl.NewStructuredMap[float64](1, 512, 1, 1)
	my, _ := fairkl.NewStructuredMap[float64](1, 512, 1, 2)
	approximate, _ := fairkl.ApproximateHSIC(mx, my, x, y)
	exact, _ := fairkl.HSIC(fairkl.RBF(1), fairkl.RBF(1), x, y)
	fmt.Printf("%.2f %.2f\n", approximate, exact)
	// Output: 0.07 0.07
}
