package api

import (
	"context"

	"github.com/fairkl/fairkl-go/internal/check"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/solve"
)

// Options is what the options of a call have set. Package fairkl documents each.
type Options struct {
	Debiased    bool
	Context     context.Context
	Threads     int
	Progress    func(done float64)
	MemoryLimit int64
	Into, Guess AnyMatrix

	// Each setting counts only if it is given, since 0 is a value like any other.
	HasIterations, HasTolerance bool
	Iterations                  int
	Tolerance                   float64
}

// Option sets one. It works by value, which keeps the options off the heap.
type Option func(Options) Options

// Apply applies a list of a public package's options.
func Apply[O ~func(Options) Options](o *Options, opts []O) {
	for _, opt := range opts {
		if opt != nil {
			*o = opt(*o)
		}
	}
}

// Stop returns an iteration's defaults, changed by the options.
func (o *Options) Stop(stop solve.Stop) (solve.Stop, error) {
	if o.HasIterations {
		stop.Iterations = o.Iterations
	}
	if o.HasTolerance {
		stop.Tolerance = o.Tolerance
	}
	if stop.Iterations < 0 {
		return stop, check.Fail(check.ErrParameter, "MaxIterations is %d, but must not be negative", stop.Iterations)
	}
	return stop, check.NotNegative("Tolerance", stop.Tolerance)
}

// AnyMatrix is a matrix with its elements in the slice of their type. Unlike an
// interface, it needs no allocation. Its zero value is one that was not given.
type AnyMatrix struct {
	given              bool
	rows, cols, stride int
	singles            []float32
	doubles            []float64
}

// Untyped returns m for an option, which cannot know the type of its call.
func Untyped[F dense.Float](m dense.Matrix[F]) AnyMatrix {
	singles, _ := any(m.Data).([]float32)
	doubles, _ := any(m.Data).([]float64)
	return AnyMatrix{true, m.Rows, m.Cols, m.Stride, singles, doubles}
}

func typed[F dense.Float](m *AnyMatrix, name string) (dense.Matrix[F], error) {
	data := *dense.Pick[F, any](&m.singles, &m.doubles).(*[]F)
	if len(data) != len(m.singles)+len(m.doubles) {
		return dense.Matrix[F]{}, check.Fail(check.ErrParameter, "%s is not a matrix of %T", name, F(0))
	}
	return dense.Matrix[F]{Rows: m.rows, Cols: m.cols, Data: data, Stride: m.stride}, nil
}
