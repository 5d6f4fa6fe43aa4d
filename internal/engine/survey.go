package engine

import (
	"math"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// Extremes returns the least and the greatest of values, or NaN if one is not finite.
func Extremes[T dense.Float](values []T) (least, greatest T) {
	return Bounds(dense.Of(1, len(values), values))
}

// Bounds is Extremes for a matrix.
func Bounds[T dense.Float](m dense.Matrix[T]) (least, greatest T) {
	const callEntries = 1 << 16
	if m.Stride == m.Cols {
		m = dense.Of(1, m.Rows*m.Cols, m.Data)
	}
	least, greatest = T(math.Inf(1)), T(math.Inf(-1))
	height := Pieces(callEntries, max(m.Cols, 1))
	for i := 0; i < m.Rows; i += height {
		for j := 0; j < m.Cols; j += callEntries {
			low, high := simd.For[T]().Extremes(m.View(i, j, min(height, m.Rows-i), min(callEntries, m.Cols-j)))
			least, greatest = min(least, low), max(greatest, high)
			preemptible()
		}
	}
	return least, greatest
}

// Largest returns the greatest magnitude in the matrices, or ErrNotFinite.
func Largest[T dense.Float](matrices ...dense.Matrix[T]) (float64, error) {
	var largest T
	for _, m := range matrices {
		least, greatest := Bounds(m)
		largest = max(largest, -least, greatest)
	}
	return float64(largest), Finite(float64(largest))
}

// Finite returns ErrNotFinite if any value is NaN or infinite.
func Finite(values ...float64) error {
	for _, v := range values {
		if !(math.Abs(v) <= math.MaxFloat64) {
			return ErrNotFinite
		}
	}
	return nil
}

// Greatest returns the largest of some norms, or NaN if one is not finite.
func Greatest(norms []float64) float64 {
	_, greatest := Extremes(norms)
	return greatest
}

// SampleIndex returns the k-th of a fixed sequence of indices that spreads evenly
// below n, without the period that ordered data might share.
func SampleIndex(k, n int) int {
	const goldenRatio = 0x9e3779b9 // as a fraction of 2³²
	return int(uint64(uint32(k+1)*goldenRatio) * uint64(n) >> 32)
}

// SamplePairs is how many entries of a matrix tell its typical one.
const SamplePairs = 7

// SamplePair returns the k-th of them, which is off the diagonal where it can be.
func SamplePair(k, rows, cols int) (i, j int) {
	if i, j = SampleIndex(k, rows), SampleIndex(3*k+SamplePairs, cols); i == j {
		j = (j + 1) % cols
	}
	return i, j
}

// Middle returns a point among the rows of the matrices, near their mean, at a
// cost that does not grow with the number of rows.
func Middle[T dense.Float](a *Arena, matrices ...dense.Matrix[T]) []T {
	// The point's squared error is depth/sampleRows, beside products of about √depth.
	depth, taken := matrices[0].Cols, 0
	sampleRows := max(32, int(2*math.Sqrt(float64(depth))))
	sums := Zeros[float64](a, depth)
	for _, m := range matrices {
		for k := range min(sampleRows, m.Rows) {
			i := k
			if m.Rows > sampleRows {
				i = SampleIndex(k, m.Rows)
			}
			simd.For[T]().Accumulate(sums, m.View(i, 0, 1, depth))
			taken++
		}
	}
	middle, weight := Take[T](a, depth), 1/float64(taken)
	for j, sum := range sums {
		middle[j] = T(sum * weight)
	}
	return middle
}

// Exponent returns the e for which x/2^e is in [½, 1), but no further from 0
// than keeps 2^e and 2^−e normal numbers of T.
func Exponent[T dense.Float](x float64) int {
	_, e := math.Frexp(x)
	limit := dense.Pick[T](126, 1022)
	return min(max(e, -limit), limit)
}

// MaxOf returns the largest finite T.
func MaxOf[T dense.Float]() float64 { return dense.Pick[T](math.MaxFloat32, math.MaxFloat64) }
