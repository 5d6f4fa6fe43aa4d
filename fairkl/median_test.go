package fairkl_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/internal/dense"
)

func TestMedianOfTinyRowsBesideAHugeValue(t *testing.T) {
	inBothPrecisions(t, tinyBesideHuge[float32], tinyBesideHuge[float64])
}

func tinyBesideHuge[F fairkl.Float](t *testing.T) {
	tiny := dense.Pick[F](0x1p-100, 0x1p-700)
	for _, n := range []int{30, 2100} {
		x := normal[F](1, n, 2)
		x.Data[7] = 1e9
		want := must(fairkl.MedianBandwidth(x))
		for i := range x.Data {
			x.Data[i] *= F(tiny)
		}
		for _, huge := range []float64{1 / math.Sqrt(tiny), 1 / tiny} {
			x.Data[7] = F(huge)
			near[F](t, fmt.Sprint("the median of ", n, " rows beside ", huge), must(fairkl.MedianBandwidth(x))/tiny, want, want)
		}
	}
}
