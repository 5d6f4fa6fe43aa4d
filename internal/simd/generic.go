package simd

import (
	"github.com/fairkl/fairkl-go/asm"
	"github.com/fairkl/fairkl-go/internal/dense"
)

var generic = asm.Backend{Name: "generic", Float32: twins[float32](), Float64: twins[float64]()}

// lanes is the width of a panel in pure Go.
const lanes = 4

func twins[T dense.Float]() asm.Routines[T] {
	return asm.Routines[T]{
		Lanes: lanes,
		Step:  lanes,

		PackRows:    packRows[T],
		PackColumns: packColumns[T],

		Dot:              dot[T],
		DotRow:           dotRow[T],
		SquaredDistance:  squaredDistance[T],
		AbsoluteDistance: absoluteDistance[T],
		Inner:            inner[T],
		Spread:           spread[T],

		Exp:          exp[T],
		DistanceExp:  distanceExp[T],
		Exponential:  exponential[T],
		Matern:       matern[T],
		Arcsine:      arcsine[T],
		ReluLayer:    reluLayer[T],
		Cos:          cos[T],
		Wave:         wave[T],
		Sign:         sign[T],
		Power:        power[T],
		Bilinear:     bilinear[T],
		Offset:       offset[T],
		StreamOffset: offset[T],
		Weigh:        weigh[T],

		Copy:       copyEntries[T],
		Transpose:  transpose[T],
		Hadamard:   hadamard[T],
		Recurrence: recurrence[T],

		Uniform: uniform[T],
		Normal:  normal[T],

		Sum:             sum[T],
		ExpSum:          expSum[T],
		Margins:         margins[T],
		Moments:         moments[T],
		ShiftedMoments:  shiftedMoments[T],
		Accumulate:      accumulate[T],
		SubtractSquares: subtractSquares[T],
		MatVec:          matVec[T],
		VecMat:          vecMat[T],
		Blend:           blend[T],
		Attract:         attract[T],
		Compare:         compareEntries[T],
		Extremes:        extremes[T],

		MatMul:    matMul[T],
		MatVecMat: matVecMat[T],
		RowDots:   rowDots[T],
		MixRows:   mixRows[T],
		Asymmetry: asymmetry[T],

		Forward:  forward[T],
		Backward: backward[T],
		Factor:   factor[T],
	}
}
