package simd

import (
	"math"

	"github.com/fairkl/fairkl-go/internal/dense"
)

func matern[T dense.Float](dst, src dense.Matrix[T], scale, linear, quadratic, floor, shift T) {
	for i := range src.Rows {
		out := dst.Row(i)
		for j, x := range src.Row(i) {
			t := min(float64(scale)*math.Sqrt(float64(x)), -float64(floor))
			z, bend := t*math.Ln2, float64(quadratic)*t
			rise := z * (float64(linear) + bend) // the polynomial less 1
			if t > 0.5 {
				out[j] = T((1+rise)*shiftedExp(-t, float64(floor), 0) - float64(shift))
				continue
			}
			curved := 0.0 // becomes e^−z − 1 + z, by Taylor's series
			for k := 14.0; k > 2; k-- {
				curved = -z / k * (1 + curved)
			}
			curved = z * z / 2 * (1 + curved)
			out[j] = T(z*(float64(linear)-1+bend) + curved + rise*(curved-z) + (1 - float64(shift)))
		}
	}
}
