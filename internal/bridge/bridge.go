// Package bridge lets package learn begin a call as package fairkl does, with
// the same options, checks and errors, without making any of that public.
package bridge

import (
	"io"

	"github.com/fairkl/fairkl-go/internal/archive"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/kernel"
	"github.com/fairkl/fairkl-go/internal/solve"
)

// Input is an argument, with the name that errors call it by.
type Input[F dense.Float] struct {
	Name   string
	Matrix dense.Matrix[F]
}

// Call is one call of a public function. Its methods are those of fairkl's call.
type Call[F dense.Float] struct {
	engine.Call
	End    func(err *error)
	Fits   func(rows, cols int) error
	Result func(rows, cols int) (dense.Matrix[F], error)
	Stop   func(defaults solve.Stop) (solve.Stop, error)
	Blame  func(name string, err error) error
	Read   func(r io.Reader, newest int, kind string) (*archive.File, error)
	// Fix checks a fairkl.Kernel, and returns it with its bandwidths fixed on x.
	Fix func(c engine.Call, k any, x dense.Matrix[F]) (any, kernel.Spec, error)
}

// Beginner checks a []fairkl.Option and up to three inputs. Without an error, the caller must End the call.
type Beginner[F dense.Float] func(opts any, inputs ...Input[F]) (Call[F], error)

// Package fairkl sets these when it is initialised.
var (
	Single Beginner[float32]
	Double Beginner[float64]
)

// Begin is the Beginner for F.
func Begin[F dense.Float](opts any, inputs ...Input[F]) (Call[F], error) {
	return dense.Pick[F, any](Single, Double).(Beginner[F])(opts, inputs...)
}
