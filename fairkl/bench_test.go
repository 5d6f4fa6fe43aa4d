package fairkl_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/fairkl/fairkl-go/fairkl"
)

// The headline workloads: standard normal data, σ = √d, and the result allocated by the call.

func BenchmarkFloat32(b *testing.B) { headline[float32](b) }
func BenchmarkFloat64(b *testing.B) { headline[float64](b) }

func headline[F fairkl.Float](b *testing.B) {
	// run reports as GFLOP/s the multiply-adds of the products that cannot be avoided.
	run := func(name string, multiplyAdds int64, prepare func() func()) {
		b.Run(name, func(b *testing.B) {
			call := prepare()
			b.ReportAllocs()
			for b.Loop() {
				call()
			}
			b.ReportMetric(2*float64(multiplyAdds)*float64(b.N)/float64(b.Elapsed().Nanoseconds()), "GFLOP/s")
		})
	}
	rbf := func(d int) fairkl.Kernel { return fairkl.RBF(math.Sqrt(float64(d))) }
	half := func(n, d int) int64 { return int64(n) * int64(n) * int64(d) / 2 }

	for _, s := range [][2]int{{30, 2}, {256, 16}, {4096, 16}, {4096, 128}, {4096, 768}} {
		n, d := s[0], s[1]
		run(fmt.Sprintf("Gram/%dx%d", n, d), half(n, d), func() func() {
			x := normal[F](1, n, d)
			return func() { must(fairkl.Gram(rbf(d), x)) }
		})
	}
	run("Center/4096", 0, func() func() {
		k := must(fairkl.Gram(fairkl.Linear(), normal[F](1, 4096, 16)))
		return func() { must(fairkl.Center(k)) }
	})

	linear := func(int) fairkl.Kernel { return fairkl.Linear() }
	for _, w := range []struct {
		name      string
		statistic dependence[F]
		kernel    func(d int) fairkl.Kernel
		shapes    [][3]int
	}{
		{"HSIC", fairkl.HSIC[F], rbf, [][3]int{{200, 1, 1}, {8192, 1, 1}, {4096, 128, 8}}},
		{"CKA", fairkl.CKA[F], rbf, [][3]int{{4096, 16, 16}, {4096, 768, 768}}},
		{"LinearCKA", fairkl.CKA[F], linear, [][3]int{{8192, 256, 256}, {1024, 4096, 4096}}},
	} {
		for _, s := range w.shapes {
			n, dx, dy := s[0], s[1], s[2]
			work := half(n, dx+dy)
			if w.name == "LinearCKA" {
				work = min(work, half(dx+dy, n))
			}
			run(fmt.Sprintf("%s/%dx%d,%d", w.name, n, dx, dy), work, func() func() {
				x, y := normal[F](1, n, dx), normal[F](2, n, dy)
				return func() { must(w.statistic(w.kernel(dx), w.kernel(dy), x, y)) }
			})
		}
	}

	for _, s := range [][2]int{{100, 2}, {4096, 16}, {4096, 768}} {
		n, d := s[0], s[1]
		run(fmt.Sprintf("MMD/%dx%d", n, d), half(2*n, d), func() func() {
			x, y := normal[F](1, n, d), normal[F](2, n, d)
			return func() { must(fairkl.MMD(rbf(d), x, y)) }
		})
	}
	for _, s := range [][3]int{{1, 128, 1024}, {20000, 32, 1024}, {8192, 768, 2048}} {
		n, d, count := s[0], s[1], s[2]
		run(fmt.Sprintf("Fourier/%dx%d,%d", n, d, count), int64(n)*int64(d)*int64(count), func() func() {
			x, m := normal[F](1, n, d), must(fairkl.NewFourierMap[F](d, count, math.Sqrt(float64(d)), 1))
			return func() { must(m.Transform(x)) }
		})
	}
}
