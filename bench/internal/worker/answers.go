package worker

import (
	"gonum.org/v1/gonum/mat"

	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/internal/dense"
)

func (a arguments[F]) answers() (task, error) {
	type M = fairkl.Matrix[F]
	x, y, k, ky := a.x, a.y, a.k, a.ky
	switch a.Function {
	case "hsic_test":
		return test(func() (fairkl.TestResult, error) { return fairkl.HSICTest(k, ky, x, y, a.Count, 0) }), nil
	case "mmd_test":
		return test(func() (fairkl.TestResult, error) { return fairkl.MMDTest(k, x, y, a.Count, 0) }), nil
	case "hsic_gradient":
		return gradient(func() (float64, M, error) { return fairkl.HSICGradient(k, ky, x, y) }), nil
	case "cka_gradient":
		return gradient(func() (float64, M, error) { return fairkl.CKAGradient(k, ky, x, y) }), nil
	case "mmd_gradient":
		return gradient(func() (float64, M, error) { return fairkl.MMDGradient(k, x, y) }), nil
	case "cka_matrix":
		return matrix(func() (fairkl.Matrix[float64], error) { return fairkl.CKAMatrix(k, k, a.in, a.in) }), nil
	case "minibatch_cka":
		return matrix(func() (fairkl.Matrix[float64], error) {
			sums := fairkl.NewMinibatchCKA[F](k, k)
			if err := a.eachBatch(func(layers []M) error { return sums.Add(layers, layers) }); err != nil {
				return fairkl.Matrix[float64]{}, err
			}
			return sums.CKA()
		}), nil
	case "stream_cka":
		return scalar(func() (float64, error) {
			stream := fairkl.NewLinearStream[F]()
			if err := a.eachBatch(func(sides []M) error { return stream.Add(sides[0], sides[1]) }); err != nil {
				return 0, err
			}
			return stream.CKA()
		}), nil
	}
	return nil, nil
}

func (a arguments[F]) eachBatch(add func([]fairkl.Matrix[F]) error) (err error) {
	batch := make([]fairkl.Matrix[F], len(a.in))
	for first := 0; first < a.x.Rows && err == nil; first += a.Count {
		for i, m := range a.in {
			batch[i] = fairkl.Matrix[F](dense.Matrix[F](m).View(first, 0, a.Count, m.Cols))
		}
		err = add(batch)
	}
	return err
}

// test's result is the statistic, and then the p-value.
func test(call func() (fairkl.TestResult, error)) task {
	return &callTask[fairkl.TestResult]{call: call, view: func(r fairkl.TestResult) (mat.Matrix, error) {
		return column(r.Statistic, r.PValue), nil
	}}
}

// gradient's result is the value, and then the gradient row by row.
func gradient[F fairkl.Float](call func() (float64, fairkl.Matrix[F], error)) task {
	type pair struct {
		value    float64
		gradient fairkl.Matrix[F]
	}
	return &callTask[pair]{
		call: func() (p pair, err error) {
			p.value, p.gradient, err = call()
			return p, err
		},
		view: func(p pair) (mat.Matrix, error) {
			return column(append([]float64{p.value}, converted[float64](p.gradient.Data)...)...), nil
		},
	}
}
