package fairkl_test

import (
	"math"
	"slices"
	"testing"

	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/internal/dense"
)

// A result that outgrows the caches is written in other ways than a small one.
func TestLargeResults(t *testing.T) {
	if testing.Short() {
		t.Skip("they take many entries")
	}
	inBothPrecisions(t, largeResults[float32], largeResults[float64])
}

func largeResults[F fairkl.Float](t *testing.T) {
	const margin, guard = 3, -7 // so that rows start at every offset in a cache line
	n := dense.Pick[F](1454, 1030)
	room := dense.Of(n+1, n+margin, make([]F, (n+1)*(n+margin)))
	dst := fairkl.Matrix[F](room.View(0, 1, n, n))
	check := func(name string, fill func(into fairkl.Option), rowIsRight func(i int) bool) {
		t.Helper()
		for i := range room.Data {
			room.Data[i] = guard
		}
		fill(fairkl.Into(dst))
		for i := range n {
			if (i%37 == 0 || i == n-1) && !rowIsRight(i) {
				t.Fatalf("%s: row %d is wrong", name, i)
			}
			for j := range dst.Row(i) {
				dst.Row(i)[j] = guard
			}
		}
		if slices.ContainsFunc(room.Data, func(x F) bool { return x != guard }) {
			t.Fatalf("%s wrote outside dst", name)
		}
	}

	x, y := normal[F](1, n, 7), normal[F](2, n, 7)
	row := func(i int) fairkl.Matrix[F] { return fairkl.FromSlice(1, x.Cols, x.Row(i)) }
	agree := func(got, want F) bool { return math.Abs(float64(got-want)) <= tolerance[F]() }
	for _, k := range []fairkl.Kernel{fairkl.Linear(), fairkl.Polynomial(3, 1), fairkl.Cosine(), fairkl.RBF(2)} {
		check(k.String(), func(into fairkl.Option) { must(fairkl.CrossGram(k, x, y, into)) },
			func(i int) bool {
				return slices.EqualFunc(dst.Row(i), must(fairkl.CrossGram(k, row(i), y)).Data, agree)
			})
	}
	features := must(fairkl.NewFourierMap[F](x.Cols, n, 2, 1))
	check("Fourier", func(into fairkl.Option) { must(features.Transform(x, into)) },
		func(i int) bool { return slices.Equal(dst.Row(i), must(features.Transform(row(i))).Data) })

	// Centering takes row and column effects from a checkerboard, which has none.
	board := func(i, j int) float64 { return float64(1 - (i+j)%2*2) }
	k := generate[F](n, n, func(i, j int) float64 { return board(i, j) + float64(i%3-j%5) })
	check("Center", func(into fairkl.Option) { must(fairkl.Center(k, into)) }, func(i int) bool {
		for j, entry := range dst.Row(i) {
			if !agree(entry, F(board(i, j))) {
				return false
			}
		}
		return true
	})
}
