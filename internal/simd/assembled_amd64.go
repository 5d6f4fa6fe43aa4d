//go:build !purego && !noasm

package simd

import (
	"github.com/fairkl/fairkl-go/asm"
	"github.com/fairkl/fairkl-go/asm/avx2"
	"github.com/fairkl/fairkl-go/asm/avx512"
)

var assembled = []*asm.Backend{&avx512.Backend, &avx2.Backend}
