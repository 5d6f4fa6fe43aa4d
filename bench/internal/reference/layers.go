package reference

import (
	"math"

	"github.com/fairkl/fairkl-go/bench/internal/job"
)

// CKAMatrix checks the CKA of each input with each.
func CKAMatrix(c job.Call, in []Matrix) *Check { return layers(c, in, in[0].Rows) }

// MinibatchCKA checks its estimate from batches of Count rows, which divides the number of rows.
func MinibatchCKA(c job.Call, in []Matrix) *Check { return layers(c, in, c.Count) }

func layers(c job.Call, in []Matrix, batch int) *Check {
	sums := store(len(in), len(in), func(a, b int) (sum float64) {
		for first := 0; b <= a && first < in[0].Rows; first += batch {
			cross, _ := align(c, in[a].View(first, 0, batch, in[a].Cols), in[b].View(first, 0, batch, in[b].Cols))
			sum += cross
		}
		return sum
	})
	at := stored(sums)
	return sampled(len(in), len(in), 1, func(a, b int) float64 { return at(max(a, b), min(a, b)) / math.Sqrt(at(a, a)*at(b, b)) })
}
