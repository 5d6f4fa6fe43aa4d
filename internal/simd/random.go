package simd

import (
	"math"
	"math/bits"

	"github.com/fairkl/fairkl-go/internal/dense"
)

func uniform[T dense.Float](dst []T, schedule []uint32) {
	keys := (*[12]uint32)(schedule)
	for i := range dst {
		x, y := keys[0], keys[1]+uint32(i)
		mix := func(rotation int) {
			x += y
			y = bits.RotateLeft32(y, rotation) ^ x
		}
		for k := 2; k < len(keys); k += 2 {
			if k%4 == 2 {
				mix(13)
				mix(15)
				mix(26)
				mix(6)
			} else {
				mix(17)
				mix(29)
				mix(16)
				mix(24)
			}
			x, y = x+keys[k], y+keys[k+1]
		}
		dst[i] = T((x^y)>>9) * 0x1p-23
	}
}

func normal[T dense.Float](dst, src dense.Matrix[T], scale T) {
	for i := range src.Rows {
		out := dst.Row(i)
		for j, u := range src.Row(i) {
			out[j] = scale * T(math.Erfinv(2*float64(u)+(0x1p-24-1)))
		}
	}
}
