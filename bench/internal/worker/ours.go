package worker

import (
	"fmt"

	"github.com/fairkl/fairkl-go/bench/internal/job"
	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/internal/dense"
)

// ours calls the library as a user would, with default options.
func ours[F fairkl.Float](c job.Call, inputs []dense.Matrix[F]) (task, error) {
	type M = fairkl.Matrix[F]
	var in [3]M
	for i, m := range inputs {
		in[i] = M(m)
	}
	x, y, z, k, ky := in[0], in[1], in[2], kernel(c.Kernel), kernel(c.KernelY)
	var opts []fairkl.Option
	if c.Debiased {
		opts = append(opts, fairkl.Debiased())
	}

	switch c.Function {
	case "gram":
		if len(inputs) == 2 {
			return matrix(func() (M, error) { return fairkl.CrossGram(k, x, y) }), nil
		}
		return matrix(func() (M, error) { return fairkl.Gram(k, x) }), nil
	case "distances":
		return matrix(func() (M, error) { return fairkl.SquaredDistances(x, y) }), nil
	case "median":
		return scalar(func() (float64, error) { return fairkl.MedianBandwidth(x) }), nil
	case "center":
		if c.Debiased {
			return matrix(func() (M, error) { return fairkl.UCenter(x) }), nil
		}
		return matrix(func() (M, error) { return fairkl.Center(x) }), nil
	case "centering_matrix":
		return matrix(func() (M, error) { return fairkl.CenteringMatrix[F](c.Count) }), nil
	case "hsic":
		return scalar(func() (float64, error) { return fairkl.HSIC(k, ky, x, y, opts...) }), nil
	case "cka":
		return scalar(func() (float64, error) { return fairkl.CKA(k, ky, x, y, opts...) }), nil
	case "mmd":
		return scalar(func() (float64, error) { return fairkl.MMD(k, x, y, opts...) }), nil
	case "hsic_from_gram":
		return scalar(func() (float64, error) { return fairkl.HSICFromGram(x, y, opts...) }), nil
	case "cka_from_gram":
		return scalar(func() (float64, error) { return fairkl.CKAFromGram(x, y, opts...) }), nil
	case "mmd_from_gram":
		return scalar(func() (float64, error) { return fairkl.MMDFromGram(x, y, z, opts...) }), nil
	case "fourier":
		built, err := fairkl.FourierMapFrom(y, z.Data)
		return matrix(func() (M, error) { return built.Transform(x) }), err
	case "embed":
		return matrix(func() (M, error) {
			drawn, err := fairkl.NewFourierMap[F](x.Cols, c.Count, c.Kernel.Sigma, 0)
			if err != nil {
				return M{}, err
			}
			return drawn.Transform(x)
		}), nil
	case "nystrom":
		return matrix(func() (M, error) { return fairkl.Nystrom(k, x, y) }), nil
	case "solve_cholesky":
		return matrix(func() (M, error) { return fairkl.SolveCholesky(x, y) }), nil
	case "solve_cg":
		return matrix(func() (M, error) { return fairkl.SolveCG(x, y, fairkl.Tolerance(job.CGTolerance)) }), nil
	}
	return nil, fmt.Errorf("no function %q", c.Function)
}

func kernel(k job.Kernel) fairkl.Kernel {
	switch {
	case k.Median():
		return fairkl.RBFMedian()
	case k.Name == job.RBF:
		return fairkl.RBF(k.Sigma)
	case k.Name == job.Polynomial:
		return fairkl.Polynomial(k.Degree, k.Coef0)
	}
	return fairkl.Linear()
}
