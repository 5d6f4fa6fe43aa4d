package simd

import (
	"unsafe"

	"github.com/fairkl/fairkl-go/internal/dense"
)

// A micro-kernel sums rows i and i+1 of panel a against the whole of panel b.
// Eight sums and their operands are what the registers of amd64 hold.
type microKernel[T dense.Float] func(a, b [][lanes]T, i int) [2][lanes]T

func dot[T dense.Float](tile dense.Matrix[T], a, b []T, depth int, scale T, rowBias, colBias []T) {
	pair(dotPanels[T], tile, a, b, depth, scale, rowBias, colBias)
}

func squaredDistance[T dense.Float](tile dense.Matrix[T], a, b []T, depth int, scale T, rowBias, colBias []T) {
	pair(distancePanels[T], tile, a, b, depth, scale, rowBias, colBias)
}

func pair[T dense.Float](kernel microKernel[T], tile dense.Matrix[T], a, b []T, depth int, scale T, rowBias, colBias []T) {
	for j := 0; j < tile.Cols; j += lanes {
		right := panel(b, j, depth)
		for i := 0; i < tile.Rows; i += 2 {
			sums := kernel(panel(a, i, depth), right, i%lanes)
			finish(tile, i, j, &sums[0], scale, rowBias, colBias)
			finish(tile, i+1, j, &sums[1], scale, rowBias, colBias)
		}
	}
}

func dotRow[T dense.Float](tile dense.Matrix[T], a, b []T, depth int, scale T, rowBias, colBias []T) {
	for j := 0; j < tile.Cols; j += lanes {
		var s0, s1, s2, s3 T
		right := panel(b, j, depth)
		for k, x := range a[:len(right)] {
			y := &right[k]
			s0, s1, s2, s3 = s0+x*y[0], s1+x*y[1], s2+x*y[2], s3+x*y[3]
		}
		finish(tile, 0, j, &[lanes]T{s0, s1, s2, s3}, scale, rowBias, colBias)
	}
}

// panel returns the panel that holds a row, in a form that needs no bounds checks.
func panel[T dense.Float](packed []T, row, depth int) [][lanes]T {
	entries := packed[row/lanes*lanes*depth:][:lanes*depth]
	return unsafe.Slice((*[lanes]T)(unsafe.Pointer(unsafe.SliceData(entries))), depth)
}

func finish[T dense.Float](tile dense.Matrix[T], i, j int, sums *[lanes]T, scale T, rowBias, colBias []T) {
	out := (*[lanes]T)(tile.Data[i*tile.Stride+j:])
	if len(rowBias) > 0 {
		for lane, bias := range (*[lanes]T)(colBias[j:]) {
			out[lane] = rowBias[i] + bias
		}
	}
	for lane, sum := range sums {
		out[lane] += sum * scale
	}
}

func dotPanels[T dense.Float](a, b [][lanes]T, i int) [2][lanes]T {
	var s0, s1, s2, s3, t0, t1, t2, t3 T
	b, i = b[:len(a)], i&2
	for k := range a {
		x, z, y := a[k][i], a[k][i|1], &b[k]
		s0, s1, s2, s3 = s0+x*y[0], s1+x*y[1], s2+x*y[2], s3+x*y[3]
		t0, t1, t2, t3 = t0+z*y[0], t1+z*y[1], t2+z*y[2], t3+z*y[3]
	}
	return [2][lanes]T{{s0, s1, s2, s3}, {t0, t1, t2, t3}}
}

func distancePanels[T dense.Float](a, b [][lanes]T, i int) [2][lanes]T {
	var s0, s1, s2, s3, t0, t1, t2, t3 T
	b, i = b[:len(a)], i&2
	for k := range a {
		x, z, y := a[k][i], a[k][i|1], &b[k]
		s0, s1, s2, s3 = s0+square(x-y[0]), s1+square(x-y[1]), s2+square(x-y[2]), s3+square(x-y[3])
		t0, t1, t2, t3 = t0+square(z-y[0]), t1+square(z-y[1]), t2+square(z-y[2]), t3+square(z-y[3])
	}
	return [2][lanes]T{{s0, s1, s2, s3}, {t0, t1, t2, t3}}
}

func square[T dense.Float](x T) T { return x * x }
