package learn_test

import (
	"errors"
	"fmt"
	"math"
	"testing"

	"github.com/fairkl/fairkl-go/fairkl"
)

func BenchmarkLearners(b *testing.B) {
	b.Run("float32", benchmarkLearners[float32])
	b.Run("float64", benchmarkLearners[float64])
}

func benchmarkLearners[F fairkl.Float](b *testing.B) {
	for _, size := range [][2]int{{16, 2}, {64, 10}} {
		depth, classes := size[0], size[1]
		train, test, k := noisy[F](1, 5000, depth, classes), noisy[F](2, 5000, depth, classes), fairkl.RBF(math.Sqrt(float64(depth)))
		for _, l := range learners[F]() {
			b.Run(fmt.Sprintf("%s/%dx%d", l.name, depth, classes), func(b *testing.B) {
				fit := func() model[F] {
					m, err := l.fit(k, train)
					if err != nil && !errors.Is(err, fairkl.ErrNotConverged) {
						b.Fatal(err)
					}
					return m
				}
				var m model[F]
				b.Run("fit", func(b *testing.B) {
					for b.Loop() {
						m = fit()
					}
				})
				b.Run("predict", func(b *testing.B) {
					if m.apply == nil {
						m = fit()
					}
					for b.Loop() {
						must(m.apply(test.x))
					}
				})
			})
		}
	}
}
