package worker

import (
	"errors"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/fairkl/fairkl-go/bench/internal/gopeer"
	"github.com/fairkl/fairkl-go/bench/internal/job"
	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/internal/dense"
)

// peer returns nil for what the Go peers leave to those in Python.
func peer[F fairkl.Float](name string, c job.Call, in []dense.Matrix[F]) task {
	l := gopeer.Open[F](name)
	infallible := func(call func() dense.Matrix[F]) task {
		return matrix(func() (fairkl.Matrix[F], error) { return fairkl.Matrix[F](call()), nil })
	}
	switch f := c.Function; {
	case c.Kernel.Median(), !slices.Contains([]string{"", job.RBF, job.Linear, job.Polynomial}, c.Kernel.Name):
	case f == "gram":
		return infallible(func() dense.Matrix[F] { return l.Gram(c.Kernel, in[0], in[len(in)-1]) })
	case f == "center" && !c.Debiased:
		return infallible(func() dense.Matrix[F] { return l.Center(in[0]) })
	case (f == "hsic" || f == "cka") && !c.Debiased:
		return scalar(func() (float64, error) { return l.Dependence(c, in[0], in[1], f == "cka"), nil })
	case f == "mmd":
		return scalar(func() (float64, error) { return l.MMD(c, in[0], in[1]), nil })
	case f == "fourier" || f == "structured":
		transform := l.FourierMap(in[1], in[2].Data)
		return infallible(func() dense.Matrix[F] { return transform(in[0]) })
	case f == "solve_cholesky" && name == "gonum":
		if in, ok := any(in).([]dense.Matrix[float64]); ok { // its LAPACK has no float32
			return gonumCholesky(fairkl.Matrix[float64](in[0]), fairkl.Matrix[float64](in[1]))
		}
	}
	return nil
}

func gonumCholesky(a, b fairkl.Matrix[float64]) task {
	return matrix(func() (fairkl.Matrix[float64], error) {
		var factor mat.Cholesky
		var x mat.Dense
		if !factor.Factorize(fairkl.ToSymDense(a)) {
			return fairkl.Matrix[float64]{}, errors.New("not positive definite")
		}
		err := factor.SolveTo(&x, fairkl.ToDense(b))
		return fairkl.FromDense(&x), err
	})
}
