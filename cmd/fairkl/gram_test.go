package main

import (
	"math"
	"runtime"
	"slices"
	"testing"

	"github.com/fairkl/fairkl-go/fairkl"
)

func TestGram(t *testing.T) {
	t.Run("float32", testGram[float32])
	t.Run("float64", testGram[float64])
}

func testGram[F fairkl.Float](t *testing.T) {
	workIn(t, map[string]string{"x.npy": encoded[F](1, 1, 3), "y.npy": encoded[F](1, 7)})
	for args, want := range map[string][]float64{
		"x.npy":                               {1, math.Exp(-0.5), math.Exp(-0.5), 1},
		"x.npy --sigma 1":                     {1, math.Exp(-2), math.Exp(-2), 1},
		"x.npy --kernel poly":                 {8, 64, 64, 1000},
		"x.npy --kernel linear --center":      {1, -1, -1, 1},
		"x.npy y.npy":                         {math.Exp(-36.0 / 32), math.Exp(-16.0 / 32)}, // the distances are 2, 4 and 6
		"x.npy y.npy --kernel poly --coef0 0": {343, 9261},
	} {
		succeed(t, "gram -o k.npy "+args, "")
		expectNear(t, args, load[F](t, "k.npy").Data, want...)
	}
}

// allocated returns the bytes that work allocates in all.
func allocated(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func ramp(n int) []float32 {
	values := make([]float32, n)
	for i := range values {
		values[i] = float32(i)
	}
	return values
}

func TestCenteredGramIsHeldOnce(t *testing.T) {
	const n = 1501 // more than one batch, and no whole number of vectors
	x := fairkl.Column(ramp(n))
	workIn(t, map[string]string{"x.npy": encoded(1, x.Data...)})
	used := allocated(func() { succeed(t, "gram x.npy --sigma 100 --center --threads 1 -o k.npy", "") })
	if used > n*n*4*3/2 {
		t.Errorf("a matrix of %d bytes took %d", n*n*4, used)
	}
	if want := must(fairkl.Center(must(fairkl.Gram(fairkl.RBF(100), x)))); !slices.Equal(load[float32](t, "k.npy").Data, want.Data) {
		t.Error("the matrix is not the library's")
	}
}
