package simd

import (
	"github.com/fairkl/fairkl-go/asm"
	"github.com/fairkl/fairkl-go/internal/dense"
)

func lowRankTwins[T dense.Float](r *asm.Routines[T]) {
	r.Recurrence, r.SubtractSquares, r.Spread, r.Inner = recurrence[T], subtractSquares[T], spread[T], inner[T]
}
