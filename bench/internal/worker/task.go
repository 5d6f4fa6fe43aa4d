package worker

import (
	"gonum.org/v1/gonum/mat"

	"github.com/fairkl/fairkl-go/fairkl"
)

// task is a call that is ready to be repeated.
type task interface {
	run() error
	result() (mat.Matrix, error) // of the last run
}

type callTask[R any] struct {
	call func() (R, error)
	view func(R) (mat.Matrix, error)
	last R
}

func (t *callTask[R]) run() (err error) {
	t.last = *new(R) // the call may reuse the memory of the last result
	t.last, err = t.call()
	return err
}

func (t *callTask[R]) result() (mat.Matrix, error) { return t.view(t.last) }

func matrix[F fairkl.Float](call func() (fairkl.Matrix[F], error)) task {
	return &callTask[fairkl.Matrix[F]]{call: call, view: func(m fairkl.Matrix[F]) (mat.Matrix, error) { return m, nil }}
}

func scalar(call func() (float64, error)) task {
	return &callTask[float64]{call: call, view: func(value float64) (mat.Matrix, error) { return column(value), nil }}
}

func column(values ...float64) mat.Matrix { return fairkl.Column(values) }

func converted[To, From int | float32 | float64](values []From) []To {
	out := make([]To, len(values))
	for i, value := range values {
		out[i] = To(value)
	}
	return out
}
