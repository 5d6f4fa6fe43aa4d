package simd

import (
	"math"
	"unsafe"

	"github.com/fairkl/fairkl-go/internal/dense"
)

// A micro-kernel sums row i of panel a against all of panel b. With more than
// four sums, Go's compiler spills them on amd64, which halves the speed.
type microKernel[T dense.Float] func(a, b [][lanes]T, i int) (s0, s1, s2, s3 T)

func dot[T dense.Float](tile dense.Matrix[T], a, b []T, depth int, scale T, rowBias, colBias []T) {
	pair(dotPanel[T], &tile, a, b, depth, scale, rowBias, colBias)
}

func squaredDistance[T dense.Float](tile dense.Matrix[T], a, b []T, depth int, scale T, rowBias, colBias []T) {
	pair(distancePanel[T], &tile, a, b, depth, scale, rowBias, colBias)
}

func absoluteDistance[T dense.Float](tile dense.Matrix[T], a, b []T, depth int, scale T, rowBias, colBias []T) {
	pair(absolutePanel[T], &tile, a, b, depth, scale, rowBias, colBias)
}

func dotRow[T dense.Float](tile dense.Matrix[T], a, b []T, depth int, scale T, rowBias, colBias []T) {
	for j := 0; j < tile.Cols; j += lanes {
		var s0, s1, s2, s3 T
		right := panel(b, j, depth)
		for k, x := range a[:len(right)] {
			y := &right[k]
			s0, s1, s2, s3 = s0+x*y[0], s1+x*y[1], s2+x*y[2], s3+x*y[3]
		}
		finish(start(tile.Data, 0, j, rowBias, colBias), scale, s0, s1, s2, s3)
	}
}

func pair[T dense.Float](kernel microKernel[T], tile *dense.Matrix[T], a, b []T, depth int, scale T, rowBias, colBias []T) {
	for i := range tile.Rows {
		left, row := panel(a, i, depth), tile.Data[i*tile.Stride:]
		for j := 0; j < tile.Cols; j += lanes {
			s0, s1, s2, s3 := kernel(left, panel(b, j, depth), i)
			finish(start(row, i, j, rowBias, colBias), scale, s0, s1, s2, s3)
		}
	}
}

// panel returns the panel that holds a row, in a form that needs no bounds checks.
func panel[T dense.Float](packed []T, row, depth int) [][lanes]T {
	entries := packed[row&^(lanes-1)*depth:][:lanes*depth]
	return unsafe.Slice((*[lanes]T)(unsafe.Pointer(unsafe.SliceData(entries))), depth)
}

// start returns the entries of row i from column j, set to their bias if they have one.
func start[T dense.Float](row []T, i, j int, rowBias, colBias []T) *[lanes]T {
	out := (*[lanes]T)(row[j:])
	if len(rowBias) > 0 {
		r, c := rowBias[i], (*[lanes]T)(colBias[j:])
		out[0], out[1], out[2], out[3] = r+c[0], r+c[1], r+c[2], r+c[3]
	}
	return out
}

func finish[T dense.Float](out *[lanes]T, scale, s0, s1, s2, s3 T) {
	out[0], out[1], out[2], out[3] = out[0]+s0*scale, out[1]+s1*scale, out[2]+s2*scale, out[3]+s3*scale
}

func dotPanel[T dense.Float](a, b [][lanes]T, i int) (s0, s1, s2, s3 T) {
	b, i = b[:len(a)], i&(lanes-1)
	for k := range a {
		x, y := a[k][i], &b[k]
		s0, s1, s2, s3 = s0+x*y[0], s1+x*y[1], s2+x*y[2], s3+x*y[3]
	}
	return s0, s1, s2, s3
}

func distancePanel[T dense.Float](a, b [][lanes]T, i int) (s0, s1, s2, s3 T) {
	b, i = b[:len(a)], i&(lanes-1)
	for k := range a {
		x, y := a[k][i], &b[k]
		s0, s1, s2, s3 = s0+square(y[0]-x), s1+square(y[1]-x), s2+square(y[2]-x), s3+square(y[3]-x)
	}
	return s0, s1, s2, s3
}

func absolutePanel[T dense.Float](a, b [][lanes]T, i int) (s0, s1, s2, s3 T) {
	b, i = b[:len(a)], i&(lanes-1)
	for k := range a {
		x, y := a[k][i], &b[k]
		s0, s1, s2, s3 = s0+magnitude(y[0]-x), s1+magnitude(y[1]-x), s2+magnitude(y[2]-x), s3+magnitude(y[3]-x)
	}
	return s0, s1, s2, s3
}

func magnitude[T dense.Float](x T) T { return T(math.Abs(float64(x))) }

func square[T dense.Float](x T) T { return x * x }
