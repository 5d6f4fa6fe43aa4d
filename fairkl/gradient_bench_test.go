package fairkl_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/fairkl/fairkl-go/fairkl"
)

// BenchmarkGradient times each statistic alone and with its gradient.
func BenchmarkGradient(b *testing.B) {
	for _, shape := range [][2]int{{32, 8}, {256, 1}, {256, 16}, {256, 768}, {4096, 1}, {4096, 16}, {4096, 128}, {4096, 768}} {
		n, d := shape[0], shape[1]
		x, k := normal[float32](1, n, d), fairkl.RBF(math.Sqrt(float64(d)))
		into := fairkl.Into(normal[float32](2, n, d))
		for _, o := range objectives(k, noisyCopy(x, d)) {
			b.Run(fmt.Sprintf("%s/%dx%d/value", o.name, n, d), func(b *testing.B) {
				for b.Loop() {
					must(o.value(k, x))
				}
			})
			b.Run(fmt.Sprintf("%s/%dx%d/both", o.name, n, d), func(b *testing.B) {
				for b.Loop() {
					mustBoth(o.gradient(k, x, into))
				}
			})
		}
	}
}
