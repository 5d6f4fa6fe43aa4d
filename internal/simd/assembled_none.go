//go:build purego || noasm || !(amd64 || arm64)

package simd

import "github.com/fairkl/fairkl-go/asm"

var assembled []*asm.Backend
