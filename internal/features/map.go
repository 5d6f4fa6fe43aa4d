// Package features maps rows to vectors whose dot products approximate a kernel.
package features

import (
	"github.com/fairkl/fairkl-go/internal/archive"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
)

// Map is a feature map, which never changes once it is built.
type Map[T dense.Float] interface {
	// Dims returns the number of columns that the map takes, and that it gives.
	Dims() (inputs, count int)
	// Transform writes the features of each row of x to dst.
	Transform(c engine.Call, dst, x dense.Matrix[T]) error
	// File returns all that Transform depends on, as docs/features.md describes.
	File() *archive.File
}

// Version is that of the files that maps are saved in.
const Version = 1

// The kinds of file.
const (
	FourierKind    = "fourier map"
	StructuredKind = "structured map"
	NystromKind    = "nystrom map"
	SignKind       = "sign map"
)

// Kinds lists them.
var Kinds = []string{FourierKind, StructuredKind, NystromKind, SignKind}
