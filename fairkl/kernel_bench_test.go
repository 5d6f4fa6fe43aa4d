package fairkl_test

import (
	"fmt"
	"testing"

	"github.com/fairkl/fairkl-go/fairkl"
)

func BenchmarkKernels(b *testing.B) {
	benchmarkKernels[float32](b)
	benchmarkKernels[float64](b)
}

func benchmarkKernels[F fairkl.Float](b *testing.B) {
	x := normal[F](1, 4096, 16)
	for _, k := range []fairkl.Kernel{
		fairkl.RBF(4), fairkl.Laplacian(16), fairkl.Matern(0.5, 4), fairkl.Matern(2.5, 4), fairkl.Cosine(), fairkl.Delta(),
		fairkl.Arcsine(), fairkl.NTK(1), fairkl.NTK(3), fairkl.Sum(fairkl.RBF(4), fairkl.Linear()), fairkl.Normalized(fairkl.Polynomial(3, 1)),
	} {
		b.Run(fmt.Sprintf("%T/%v", F(0), k), func(b *testing.B) {
			for b.Loop() {
				must(fairkl.Gram(k, x))
			}
		})
	}
}
