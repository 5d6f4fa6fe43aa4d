package simd

import (
	"github.com/fairkl/fairkl-go/asm"
	"github.com/fairkl/fairkl-go/internal/dense"
)

func kernelTwins[T dense.Float](r *asm.Routines[T]) {
	r.AbsoluteDistance = absoluteDistance[T]
	r.Matern = matern[T]
	r.Arcsine = arcsine[T]
	r.ReluLayer = reluLayer[T]
	r.Exponential = exponential[T]
	r.Bilinear = bilinear[T]
}
