package learn_test

import (
	"bytes"
	"fmt"
	"log"

	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/fairkl/learn"
)

// No line separates the classes of these four corners.
var (
	corners = fairkl.FromSlice(4, 2, []float64{-1, -1, -1, 1, 1, -1, 1, 1})
	xor     = []int{0, 1, 1, 0}
	queries = fairkl.FromSlice(2, 2, []float64{0.9, 1.2, -0.8, 0.7})
)

func ExampleFitRidge() {
	x, y := fairkl.Column([]float64{0, 1, 2, 3}), fairkl.Column([]float64{0, 1, 4, 9})
	model, err := learn.FitRidge(fairkl.Polynomial(2, 1), x, y, 1e-6)
	if err != nil {
		log.Fatal(err)
	}
	f, err := model.Predict(fairkl.Column([]float64{5}))
	fmt.Printf("%.2f %v\n", f.Data, err)
	// Output: [25.00] <nil>
}

func ExampleFitFairRidge() {
	// The target is the first column, and a bonus for the group in the second.
	x := fairkl.FromSlice(4, 2, []float64{-1, -1, 1, -1, -1, 1, 1, 1})
	y, group := fairkl.Column([]float64{-1.5, 0.5, -0.5, 1.5}), fairkl.Column([]float64{0, 0, 1, 1})
	for _, mu := range []float64{0, 100} {
		fair := learn.Fairness[float64]{Mu: mu, Sensitive: group, PredictionKernel: fairkl.Linear(), SensitiveKernel: fairkl.Linear()}
		model, err := learn.FitFairRidge(fairkl.Linear(), x, y, 1e-3, fair)
		if err != nil {
			log.Fatal(err)
		}
		f, err := model.Predict(x)
		fmt.Printf("%.1f %v\n", f.Data, err)
	}
	// Output:
	// [-1.5 0.5 -0.5 1.5] <nil>
	// [-1.0 1.0 -1.0 1.0] <nil>
}

func ExampleFitLogistic() {
	model, err := learn.FitLogistic(fairkl.RBF(1), corners, xor, 10)
	if err != nil {
		log.Fatal(err)
	}
	p, err := model.Probabilities(queries)
	fmt.Printf("%v %.1f %.1f %v\n", model.Classes(), p.Row(0), p.Row(1), err)
	// Output: [0 1] [0.8 0.2] [0.3 0.7] <nil>
}

func ExampleFitSVM() {
	model, err := learn.FitSVM(fairkl.RBFMedian(), corners, xor, 10)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(model.Predict(queries))
	// Output: [0 1] <nil>
}

func ExampleFitPerceptron() {
	_, err := learn.FitPerceptron(fairkl.Linear(), corners, xor)
	fmt.Println(err)
	model, err := learn.FitPerceptron(fairkl.Polynomial(2, 1), corners, xor)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(model.Predict(queries))
	// Output:
	// fairkl: not converged: pass 100 still made 4 mistakes; the kernel may not separate the classes
	// [0 1] <nil>
}

func ExampleFitNeighbors() {
	model, err := learn.FitNeighbors(fairkl.RBF(1), corners, xor, 1)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(model.Nearest(queries))
	fmt.Println(model.Predict(queries))
	// Output:
	// [[3] [1]] <nil>
	// [0 1] <nil>
}

func ExampleFitPCA() {
	// The first component tells two groups apart, and ignores how far apart they are.
	model, err := learn.FitPCA(fairkl.RBF(1), fairkl.Column([]float64{0, 0.1, 0.2, 50, 50.1}), 1)
	if err != nil {
		log.Fatal(err)
	}
	z, err := model.Transform(fairkl.Column([]float64{0.1, 50}))
	fmt.Printf("%.1f %.1f %v\n", z.Data, model.Eigenvalues(), err)
	// Output: [-0.6 0.8] [2.4] <nil>
}

func ExampleFitCCA() {
	// y = x² is not correlated with x, but with a function of it.
	x, y := fairkl.Column([]float64{-2, -1, 0, 1, 2}), fairkl.Column([]float64{4, 1, 0, 1, 4})
	model, err := learn.FitCCA(fairkl.RBF(1), fairkl.Linear(), x, y, 1, 0.01)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.2f\n", model.Correlations())
	// Output: [0.99]
}

func ExampleLoadSVM() {
	model, err := learn.FitSVM(fairkl.RBF(1), corners, xor, 10)
	if err != nil {
		log.Fatal(err)
	}
	var file bytes.Buffer
	if err := model.Save(&file); err != nil {
		log.Fatal(err)
	}
	single, err := learn.LoadSVM[float32](&file)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(single.Predict(fairkl.FromSlice(1, 2, []float32{1, -1})))
	// Output: [1] <nil>
}
