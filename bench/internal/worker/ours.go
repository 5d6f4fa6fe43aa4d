package worker

import (
	"fmt"

	"github.com/fairkl/fairkl-go/bench/internal/job"
	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/internal/dense"
)

// arguments are a call's, in the library's terms.
type arguments[F fairkl.Float] struct {
	job.Call
	in      []fairkl.Matrix[F]
	x, y, z fairkl.Matrix[F] // the first three of in
	k, ky   fairkl.Kernel
	opts    []fairkl.Option
}

// ours calls the library as a user would, with default options.
func ours[F fairkl.Float](c job.Call, inputs []dense.Matrix[F]) (task, error) {
	a := arguments[F]{Call: c, k: kernel(c.Kernel), ky: kernel(c.KernelY)}
	for _, m := range inputs {
		a.in = append(a.in, fairkl.Matrix[F](m))
	}
	var first [3]fairkl.Matrix[F]
	copy(first[:], a.in)
	a.x, a.y, a.z = first[0], first[1], first[2]
	if c.Debiased {
		a.opts = append(a.opts, fairkl.Debiased())
	}
	// Each area returns nil for a function of another.
	for _, area := range []func() (task, error){a.primitives, a.answers, a.features, a.learners} {
		if t, err := area(); t != nil || err != nil {
			return t, err
		}
	}
	return nil, fmt.Errorf("no function %q", c.Function)
}

func (a arguments[F]) primitives() (task, error) {
	type M = fairkl.Matrix[F]
	c, x, y, z, k, ky, opts := a.Call, a.x, a.y, a.z, a.k, a.ky, a.opts
	switch c.Function {
	case "gram":
		if len(a.in) == 2 {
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
	case "solve_cholesky":
		return matrix(func() (M, error) { return fairkl.SolveCholesky(x, y) }), nil
	case "solve_cg":
		return matrix(func() (M, error) { return fairkl.SolveCG(x, y, fairkl.Tolerance(job.CGTolerance)) }), nil
	}
	return nil, nil
}

func kernel(k job.Kernel) fairkl.Kernel {
	if k.Median() {
		return fairkl.RBFMedian()
	}
	return map[string]fairkl.Kernel{
		job.RBF:        fairkl.RBF(k.Sigma),
		job.Linear:     fairkl.Linear(),
		job.Polynomial: fairkl.Polynomial(k.Degree, k.Coef0),
		job.Laplacian:  fairkl.Laplacian(k.Sigma),
		job.Matern:     fairkl.Matern(k.Nu, k.Sigma),
		job.Cosine:     fairkl.Cosine(),
		job.Delta:      fairkl.Delta(),
		job.Arcsine:    fairkl.Arcsine(),
		job.NTK:        fairkl.NTK(k.Depth),
	}[k.Name]
}
