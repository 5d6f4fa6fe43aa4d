package fairkl_test

import (
	"math"
	"testing"

	"github.com/fairkl/fairkl-go/fairkl"
)

// On wide rows, the test takes its statistic from the pass that centers the pooled matrix.
func TestMMDTestKeepsTheContractOnWideRows(t *testing.T) {
	inBothPrecisions(t, testOnWideRows[float32], testOnWideRows[float64])
}

func testOnWideRows[F fairkl.Float](t *testing.T) {
	const rows, split, cols = 70, 31, 1200
	pooled, k := normal[F](1, rows, cols), referenceRBF(math.Sqrt(cols))
	want, scale := referenceMMD(k.shifted(tableOf(pooled)), split, true)
	got := must(fairkl.MMDTest(k.Kernel, rowsBetween(pooled, 0, split), rowsBetween(pooled, split, rows), 3, 1, fairkl.Debiased()))
	near[F](t, "the statistic", got.Statistic, want, scale)
}
