package simd

import (
	"github.com/fairkl/fairkl-go/asm"
	"github.com/fairkl/fairkl-go/internal/dense"
)

func featureTwins[T dense.Float](r *asm.Routines[T]) {
	r.Hadamard, r.Wave, r.Sign = hadamard[T], wave[T], sign[T]
}
