//go:build !purego && !noasm

package simd

import (
	"github.com/fairkl/fairkl-go/asm"
	"github.com/fairkl/fairkl-go/asm/neon"
)

var assembled = []*asm.Backend{&neon.Backend}
