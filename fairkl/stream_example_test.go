package fairkl_test

import (
	"fmt"

	"github.com/fairkl/fairkl-go/fairkl"
)

func ExampleLinearStream() {
	x, y := []float64{1, 2, 3, 4, 5, 6}, []float64{2, 1, 4, 3, 6, 5}
	s := fairkl.NewLinearStream[float64]()
	for i := 0; i < len(x); i += 2 {
		if err := s.Add(fairkl.Column(x[i:i+2]), fairkl.Column(y[i:i+2])); err != nil {
			panic(err)
		}
	}
	cka, err := s.CKA() // of single columns, it is the squared correlation
	fmt.Printf("%.4f %v\n", cka, err)
	// Output: 0.6865 <nil>
}

func ExampleCKAMatrix() {
	layers := []fairkl.Matrix[float32]{
		fairkl.Column([]float32{1, 2, 3, 4}),
		fairkl.FromSlice(4, 2, []float32{1, -1, 2, -2, 3, -3, 4, -4}), // the same, turned
		fairkl.Column([]float32{0, 0, 1, 1}),
	}
	show(fairkl.CKAMatrix(fairkl.Linear(), fairkl.Linear(), layers, layers))
	// Output:
	// ⎡1.000  1.000  0.800⎤
	// ⎢1.000  1.000  0.800⎥
	// ⎣0.800  0.800  1.000⎦
}

func ExampleMinibatchCKA() {
	m := fairkl.NewMinibatchCKA[float32](fairkl.Linear(), fairkl.Linear())
	for _, batch := range [][2][]float32{{{1, 2, 3, 4, 5}, {1, 3, 2, 5, 6}}, {{2, 7, 1, 8}, {1, 6, 2, 9}}} {
		xs, ys := []fairkl.Matrix[float32]{fairkl.Column(batch[0])}, []fairkl.Matrix[float32]{fairkl.Column(batch[1])}
		if err := m.Add(xs, ys); err != nil {
			panic(err)
		}
	}
	show(m.CKA())
	// Output: [0.974]
}

// The kernel Inception distance (Bińkowski et al., 2018) is the debiased MMD² with
// the kernel (x·y/d + 1)³, between the embeddings of real and of generated images.
func ExampleMMD_kid() {
	photos, generated := fairkl.FromSlice(2, 2, []float32{2, 0, 2, 0}), fairkl.FromSlice(2, 2, []float32{0, 2, 0, 2})
	kid, err := fairkl.MMD(fairkl.ScaledPolynomial(3, 1, 1/float64(photos.Cols)), photos, generated, fairkl.Debiased())
	fmt.Printf("%.2f %v\n", kid, err) // 3³ + 3³ − 2·1³
	// Output: 52.00 <nil>
}

// CMMD (Jayasumana et al., 2024) is 1000 times the biased MMD² at σ = 10, between
// CLIP embeddings of unit length.
func ExampleMMD_cmmd() {
	photos, generated := fairkl.FromSlice(2, 2, []float32{1, 0, 1, 0}), fairkl.FromSlice(2, 2, []float32{0, 1, 0, 1})
	mmd, err := fairkl.MMD(fairkl.RBF(10), photos, generated)
	fmt.Printf("%.2f %v\n", 1000*mmd, err) // 2000·(1 − exp(−2/200))
	// Output: 19.90 <nil>
}
