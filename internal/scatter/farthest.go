package scatter

import (
	"math"
	"slices"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
)

// ApartOfEach is the fewest rows of each sample that stay out of feature space.
const ApartOfEach = 8

// MoveFarthestLast moves, in both samples, the rows of each that lie farthest out to
// the end, and returns how many rows come before them. After ApartOfEach, it goes on up
// to most while their squared distance is above ordinary times that of the nearest.
func MoveFarthestLast[T dense.Float](c engine.Call, samples [2]dense.Matrix[T], ordinary float64, most [2]int) (rest int, err error) {
	rest = samples[0].Rows
	for s, sample := range samples {
		largest, err := engine.Largest(sample)
		if err != nil {
			return 0, err
		}
		scale := T(math.Ldexp(1, -engine.Exponent[T](largest)))
		norms, err := scaledSpreads(c, sample, engine.MedianRow(c.Arena, sample), engine.Zeros[float64](c.Arena, sample.Cols), scale)
		if err != nil {
			return 0, err
		}
		nearest, _ := engine.Extremes(norms)
		for moved := range min(most[s], rest) {
			farthest := max(slices.Index(norms, engine.Greatest(norms[:rest])), 0) // none is if a difference overflows
			if moved >= ApartOfEach && norms[farthest] <= ordinary*nearest {
				break
			}
			rest--
			norms[farthest] = norms[rest]
			for _, m := range samples {
				from, to := m.Row(farthest), m.Row(rest)
				for j := range from {
					from[j], to[j] = to[j], from[j]
				}
			}
		}
	}
	return rest, nil
}
