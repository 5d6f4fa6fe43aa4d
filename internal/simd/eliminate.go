package simd

import (
	"math"

	"github.com/fairkl/fairkl-go/internal/dense"
)

func forward[T dense.Float](tile, u dense.Matrix[T]) {
	for i := range tile.Rows {
		eliminate(tile.Row(i), tile.View(0, 0, i, tile.Cols), u.Data[i:], u.Stride)
		divide(tile.Row(i), u.Row(i)[i])
	}
}

func backward[T dense.Float](tile, u dense.Matrix[T]) {
	for i := tile.Rows - 1; i >= 0; i-- {
		if later := tile.Rows - 1 - i; later > 0 {
			eliminate(tile.Row(i), tile.View(i+1, 0, later, tile.Cols), u.Row(i)[i+1:], 1)
		}
		divide(tile.Row(i), u.Row(i)[i])
	}
}

func factor[T dense.Float](u dense.Matrix[T], roots []T) {
	for i := range u.Rows {
		left := i &^ (lanes - 1)
		row := u.Row(i)[left:]
		eliminate(row, u.View(0, left, i, len(row)), u.Data[i:], u.Stride)
		roots[i] = T(math.Sqrt(float64(row[i-left])))
		divide(row, roots[i])
	}
}

// eliminate takes from row each of rows times its factor. The factors are step apart.
func eliminate[T dense.Float](row []T, rows dense.Matrix[T], factors []T, step int) {
	for j := 0; j < len(row); j += lanes {
		var s0, s1, s2, s3 T
		for k := rows.Rows - 1; k >= 0; k-- {
			x, y := factors[k*step], (*[lanes]T)(rows.Data[k*rows.Stride+j:])
			s0, s1, s2, s3 = s0+x*y[0], s1+x*y[1], s2+x*y[2], s3+x*y[3]
		}
		finish((*[lanes]T)(row[j:j+lanes]), -1, s0, s1, s2, s3)
	}
}

func divide[T dense.Float](row []T, by T) {
	inverse := 1 / by
	for j := range row {
		row[j] *= inverse
	}
}
