package simd

import (
	"github.com/fairkl/fairkl-go/asm"
	"github.com/fairkl/fairkl-go/internal/dense"
)

func statisticTwins[T dense.Float](r *asm.Routines[T]) {
	r.Weigh, r.Blend, r.Attract = weigh[T], blend[T], attract[T]
}
