package fairkl_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/fairkl/fairkl-go/fairkl"
)

func TestLongNarrowLinearStream(t *testing.T) {
	inBothPrecisions(t, narrowStreamMatches[float32], narrowStreamMatches[float64])
}

// The second shape is long enough to fold its held rows twice, and y is strided in it.
func narrowStreamMatches[F fairkl.Float](t *testing.T) {
	linear := fairkl.Linear()
	for _, shape := range [][3]int{{17_001, 1, 1}, {15_003, 7, 5}} {
		n, cols := shape[0], shape[1]
		noise := normal[F](1, n, cols)
		for _, name := range []string{"far", "drifting", "outliers", "tied", "huge"} {
			if testing.Short() && (name != "far" || cols > 1) {
				continue
			}
			entry := streamHazards(n)[name]
			x := generate[F](n, cols, func(i, j int) float64 { return entry(i, j, noise.At(i, j)) })
			y := generate[F](n, cols, func(i, j int) float64 { return entry(i, j, noise.At(i, j)+noise.At(n-1-i, j)) })
			y.Cols = shape[2]
			for _, estimator := range []fairkl.Option{nil, fairkl.Debiased()} {
				want := must(fairkl.CKA(linear, linear, widen(x), widen(y), estimator))
				for _, batch := range []int{250, n} {
					near[F](t, fmt.Sprint("CKA of ", name, shape, " in batches of ", batch), must(streamed(x, y, 1, []int{batch}, estimator).CKA()), want, 1)
				}
			}
		}
	}
}

// A batch this large is checked and copied by several tasks.
func TestLinearStreamRefusesNaNInAnyBand(t *testing.T) {
	x := normal[float32](1, 600, 100)
	s := streamed(x, x, 1, []int{x.Rows})
	for _, row := range []int{0, 300, 599} {
		y := noisyCopy(x, 100)
		y.Row(row)[99] = float32(math.NaN())
		if s.Add(x, y) == nil || s.Add(y, x) == nil || s.Rows() != x.Rows {
			t.Errorf("took a NaN in row %d", row)
		}
	}
}
