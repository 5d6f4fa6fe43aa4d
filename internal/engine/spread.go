package engine

import (
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// LongRow is the length from which a row fills the vectors on its own.
const LongRow = 48

var noRest [16 * Chunk]float64

// Spread returns ‖(x − origin − rest)·scale‖² for one row. rest may be nil.
func Spread[T dense.Float](x, origin, rest []T, scale T) (sum float64) {
	routines := simd.For[T]()
	for from, run := 0, Chunk*routines.Lanes; from < len(x); from += run {
		part := Recast[T](noRest[:])
		if rest != nil {
			part = rest[from:]
		}
		sum += float64(routines.Spread(x[from:min(from+run, len(x))], origin[from:], part, scale))
		preemptible()
	}
	return sum
}
