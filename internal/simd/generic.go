package simd

import (
	"github.com/fairkl/fairkl-go/asm"
	"github.com/fairkl/fairkl-go/internal/dense"
)

var generic = asm.Backend{Name: "generic", Float32: twins[float32](), Float64: twins[float64]()}

// lanes is the width of a panel in pure Go.
const lanes = 4

func twins[T dense.Float]() asm.Routines[T] {
	r := asm.Routines[T]{
		Lanes:           lanes,
		Step:            lanes,
		PackRows:        packRows[T],
		PackColumns:     packColumns[T],
		Dot:             dot[T],
		DotRow:          dotRow[T],
		SquaredDistance: squaredDistance[T],
		Exp:             exp[T],
		DistanceExp:     distanceExp[T],
		Cos:             cos[T],
		Power:           power[T],
		Offset:          offset[T],
		Copy:            copyEntries[T],
		Transpose:       transpose[T],
		Uniform:         uniform[T],
		Normal:          normal[T],
		Sum:             sum[T],
		ExpSum:          expSum[T],
		Margins:         margins[T],
		Moments:         moments[T],
		Accumulate:      accumulate[T],
		MatVec:          matVec[T],
		VecMat:          vecMat[T],
		Extremes:        extremes[T],
	}
	kernelTwins(&r)
	featureTwins(&r)
	statisticTwins(&r)
	lowRankTwins(&r)
	return r
}
