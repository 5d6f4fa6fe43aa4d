package simd

import (
	"github.com/fairkl/fairkl-go/asm"
	"github.com/fairkl/fairkl-go/internal/dense"
)

func kernelTwins[T dense.Float](r *asm.Routines[T]) {}
