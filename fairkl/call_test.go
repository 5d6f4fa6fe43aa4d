package fairkl_test

import (
	"context"
	"errors"
	"runtime"
	"runtime/metrics"
	"slices"
	"sync"
	"testing"
	"testing/synctest"

	"gonum.org/v1/gonum/blas/blas32"
	"gonum.org/v1/gonum/mat"

	"github.com/fairkl/fairkl-go/fairkl"
)

func TestGonumSharesMemory(t *testing.T) {
	d := mat.NewDense(4, 5, normal[float64](1, 4, 5).Data)
	x := fairkl.FromDense(d.Slice(1, 4, 1, 3).(*mat.Dense))
	if x.Data[0] = 42; d.At(1, 1) != 42 {
		t.Error("FromDense made a copy")
	}
	gram := must(fairkl.Gram(fairkl.Linear(), x))
	var want mat.Dense
	want.Mul(x, x.T())
	if !mat.EqualApprox(gram, &want, 1e-12) {
		t.Errorf("got %v, want %v", gram, want)
	}
	fairkl.ToDense(gram).Set(0, 1, 7)
	if fairkl.ToSymDense(gram).At(1, 0) != 7 {
		t.Error("ToDense or ToSymDense made a copy")
	}

	single := blas32.General{Rows: 2, Cols: 1, Data: []float32{2, 3}, Stride: 1}
	if got := fairkl.ToGeneral32(must(fairkl.Gram(fairkl.Linear(), fairkl.FromGeneral32(single)))); !slices.Equal(got.Data, []float32{4, 6, 6, 9}) {
		t.Errorf("through blas32 the Gram matrix is %v", got)
	}
}

func TestInto(t *testing.T) { inBothPrecisions(t, into[float32], into[float64]) }

// The input and the destination lie side by side, and nothing else may change.
func into[F fairkl.Float](t *testing.T) {
	const n, d, stride = 61, 13, 80
	all := normal[F](1, n, stride)
	before := tableOf(all)
	x, dst := fairkl.Matrix[F]{Rows: n, Cols: d, Data: all.Data, Stride: stride}, fairkl.Matrix[F]{Rows: n, Cols: n, Data: all.Data[d:], Stride: stride}
	gram, fourier := must(fairkl.Gram(fairkl.RBF(3), x)), must(fairkl.NewFourierMap[F](d, n, 3, 0))
	for name, call := range map[string]func(fairkl.Option) (fairkl.Matrix[F], error){
		"Gram": func(o fairkl.Option) (fairkl.Matrix[F], error) { return fairkl.Gram(fairkl.RBF(3), x, o) },
		"CrossGram": func(o fairkl.Option) (fairkl.Matrix[F], error) {
			return fairkl.CrossGram(fairkl.Polynomial(2, 1), gram, gram, o)
		},
		"Distances":       func(o fairkl.Option) (fairkl.Matrix[F], error) { return fairkl.SquaredDistances(x, x, o) },
		"Center":          func(o fairkl.Option) (fairkl.Matrix[F], error) { return fairkl.Center(gram, o) },
		"UCenter":         func(o fairkl.Option) (fairkl.Matrix[F], error) { return fairkl.UCenter(gram, o) },
		"CenteringMatrix": func(o fairkl.Option) (fairkl.Matrix[F], error) { return fairkl.CenteringMatrix[F](n, o) },
		"Transform":       func(o fairkl.Option) (fairkl.Matrix[F], error) { return fourier.Transform(x, o) },
	} {
		want, option := must(call(nil)), fairkl.Into(dst)
		if got := must(call(option)); &got.Data[0] != &dst.Data[0] {
			t.Errorf("%s did not return dst", name)
		}
		nearAll(t, name, all, tabulate(n, stride, func(i, j int) float64 {
			if j < d || j >= d+n {
				return before[i][j]
			}
			return want.At(i, j-d)
		}), 0)

		if allocations := testing.AllocsPerRun(50, func() { must(call(option)) }); allocations > 0 && !raceDetector {
			t.Errorf("%s allocates %v times", name, allocations)
		}
	}
	if allocations := testing.AllocsPerRun(50, func() { must(fairkl.Gram(fairkl.RBF(3), x, fairkl.Into(dst), fairkl.Threads(1))) }); allocations > 0 && !raceDetector {
		t.Errorf("options allocate %v times", allocations)
	}
}

func TestOnlyLargeCallsStartGoroutines(t *testing.T) {
	started := func(n int) uint64 {
		x, count := normal[float32](1, n, 2), []metrics.Sample{{Name: "/sched/goroutines-created:goroutines"}}
		runtime.GC() // the collector starts its own on first use
		metrics.Read(count)
		before := count[0].Value.Uint64()
		must(fairkl.CKA(fairkl.RBFMedian(), fairkl.RBF(1), x, x, fairkl.Threads(4)))
		metrics.Read(count)
		return count[0].Value.Uint64() - before
	}
	if small, large := started(100), started(2000); small != 0 || large == 0 {
		t.Errorf("a small call started %d goroutines and a large one %d", small, large)
	}
}

func TestProgressAndCancellation(t *testing.T) {
	x, k := normal[float32](1, 1100, 8), fairkl.RBF(3)
	gram := must(fairkl.Gram(k, x))
	for name, call := range map[string]func(...fairkl.Option) error{
		"Gram":   func(o ...fairkl.Option) error { return second(fairkl.Gram(k, x, o...)) },
		"Center": func(o ...fairkl.Option) error { return second(fairkl.Center(gram, o...)) },
		"HSIC":   func(o ...fairkl.Option) error { return second(fairkl.HSIC(k, k, x, x, o...)) },
		"MMD":    func(o ...fairkl.Option) error { return second(fairkl.MMD(k, x, x, o...)) },
	} {
		for _, threads := range []int{1, 3} {
			var reports []float64
			must(0, call(fairkl.Threads(threads), fairkl.Progress(func(done float64) { reports = append(reports, done) })))
			for i := 1; i < len(reports); i++ {
				if reports[i] < reports[i-1]-1e-9 {
					t.Fatalf("%s: progress went back: %v", name, reports)
				}
			}
			if last := reports[len(reports)-1]; last != 1 || threads == 1 && len(reports) < 10 {
				t.Errorf("%s reported %v", name, reports)
			}

			ctx, cancel := context.WithCancel(t.Context())
			var last float64
			err := call(fairkl.Threads(threads), fairkl.Context(ctx), fairkl.Progress(func(done float64) {
				if last = done; done > 0.2 {
					cancel()
				}
			}))
			if cancel(); !errors.Is(err, context.Canceled) || threads == 1 && last > 0.5 {
				t.Errorf("%s, cancelled at 0.2, went on to %v and returned %v", name, last, err)
			}
		}
	}
}

func TestCallsEndWhereTheClockStandsStill(t *testing.T) {
	x, k := normal[float32](1, 1500, 2), fairkl.RBF(1)
	synctest.Test(t, func(t *testing.T) {
		near[float32](t, "CKA(x, x)", must(fairkl.CKA(k, k, x, x, fairkl.Threads(2))), 1, 1)
	})
}

func TestConcurrentCalls(t *testing.T) {
	x, k := normal[float64](1, 300, 20), fairkl.RBFMedian()
	y, fourier, original := noisyCopy(x, 3), must(fairkl.NewFourierMap[float64](20, 64, 4, 0)), slices.Clone(x.Data)
	results := func() []float64 { return append(must(fourier.Transform(x)).Data, must(fairkl.CKA(k, k, x, y))) }
	want := results()
	var callers sync.WaitGroup
	for range 8 {
		callers.Go(func() {
			if !slices.Equal(results(), want) {
				t.Error("a concurrent call gave another result")
			}
		})
	}
	if callers.Wait(); !slices.Equal(x.Data, original) {
		t.Error("the input has changed")
	}
}
