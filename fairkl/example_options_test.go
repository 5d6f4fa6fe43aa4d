package fairkl_test

import (
	"context"
	"fmt"

	"github.com/fairkl/fairkl-go/fairkl"
)

func ExampleContext() {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	x := fairkl.Column(make([]float64, 2000))
	_, err := fairkl.Gram(fairkl.RBF(1), x, fairkl.Context(ctx))
	fmt.Println(err)
	// Output: context canceled
}

func ExampleThreads() {
	x := fairkl.Column([]float64{0, 1, 3, 7})
	all, _ := fairkl.HSIC(fairkl.RBF(1), fairkl.Linear(), x, x)
	one, _ := fairkl.HSIC(fairkl.RBF(1), fairkl.Linear(), x, x, fairkl.Threads(1))
	fmt.Println(all == one)
	// Output: true
}

func ExampleProgress() {
	var latest float64
	x := fairkl.Column(make([]float64, 500))
	_, err := fairkl.Gram(fairkl.RBF(1), x, fairkl.Progress(func(done float64) { latest = done }))
	fmt.Println(latest, err)
	// Output: 1 <nil>
}

func ExampleMemoryLimit() {
	x := fairkl.Column(make([]float32, 1000))
	_, err := fairkl.Gram(fairkl.RBF(1), x, fairkl.MemoryLimit(1<<20))
	fmt.Println(err)
	// Output: fairkl: too large: a 1000 × 1000 matrix of float32 takes 4e+06 bytes, above the memory limit of 1.05e+06
}

func ExampleInitialGuess() {
	a, b := fairkl.FromSlice(2, 2, []float64{2, 1, 1, 3}), fairkl.Column([]float64{4, 7})
	rough, _ := fairkl.SolveCG(a, b, fairkl.Tolerance(0.1))
	x, err := fairkl.SolveCG(a, b, fairkl.InitialGuess(rough), fairkl.Tolerance(1e-12))
	fmt.Printf("%.3f %.3f %v\n", rough.Data, x.Data, err)
	// Output: [1.106 1.936] [1.000 2.000] <nil>
}
