// Package workload defines, once, everything that is timed.
package workload

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/fairkl/fairkl-go/bench/internal/job"
	"github.com/fairkl/fairkl-go/bench/internal/reference"
	"github.com/fairkl/fairkl-go/internal/dense"
)

// Workload is a call and the recipes for its matrices.
type Workload struct {
	job.Call
	Inputs  []Input
	Targets []Target
	// Unchecked is for a workload whose reference would take minutes.
	Unchecked bool
}

// Target is the least that one of our contestants should gain over a peer.
type Target struct {
	Contestant string  `json:"contestant"`
	Over       string  `json:"over,omitempty"` // empty for the best peer
	Ratio      float64 `json:"ratio"`
}

// Name returns a description such as hsic/rbf/4096x128,4096x8, which differs between workloads.
func (w Workload) Name() string {
	parts := []string{w.Function}
	add := func(part string) {
		if part != "" {
			parts = append(parts, part)
		}
	}
	if w.Kernel.Name == job.Polynomial {
		add(fmt.Sprint(w.Kernel.Name, w.Kernel.Degree))
	} else {
		add(w.Kernel.Name)
	}
	var shapes []string
	for _, in := range w.Inputs {
		shapes = append(shapes, fmt.Sprintf("%dx%d", in.Rows, in.Cols))
	}
	if w.Count > 0 {
		shapes = append(shapes, fmt.Sprint(w.Count))
	}
	add(strings.Join(shapes, ","))
	if len(w.Inputs) > 0 {
		add(w.Inputs[0].kind)
		add(bandwidthName(w.Kernel, w.Inputs[0]))
	}
	if w.Debiased {
		add("debiased")
	}
	return strings.Join(parts, "/")
}

func bandwidthName(k job.Kernel, x Input) string {
	switch {
	case k.Median():
		return "median"
	case k.Name == job.RBF && k.Sigma < x.spread/2:
		return "narrow"
	case k.Name == job.RBF && k.Sigma > 2*x.spread:
		return "wide"
	}
	return ""
}

// Matrices makes the inputs, rounded to the precision.
func (w Workload) Matrices(seed uint64, precision string) ([]reference.Matrix, error) {
	matrices := make([]reference.Matrix, len(w.Inputs))
	for i, in := range w.Inputs {
		m := dense.New[float64](in.Rows, in.Cols)
		if err := in.fill(m, rand.New(rand.NewPCG(seed, uint64(i)))); err != nil {
			return nil, err
		}
		if precision == job.Float32 {
			for k, x := range m.Data {
				m.Data[k] = float64(float32(x))
			}
		}
		matrices[i] = m
	}
	return matrices, nil
}

// Check computes the right answer for w's Matrices.
func (w Workload) Check(in []reference.Matrix) *reference.Check {
	return functions[w.Function].check(w.Call, in)
}

// Cost returns the work that w needs.
func (w Workload) Cost() Cost { return functions[w.Function].cost(w) }

func (w Workload) debiased(on bool) Workload {
	w.Debiased = on
	return w
}

// kernelOf chooses a kernel to suit an input.
type kernelOf func(Input) job.Kernel

func scaledRBF(factor float64) kernelOf {
	return func(x Input) job.Kernel { return job.Kernel{Name: job.RBF, Sigma: factor * x.spread} }
}

func polynomial(degree int) kernelOf {
	return func(Input) job.Kernel { return job.Kernel{Name: job.Polynomial, Degree: degree, Coef0: 1} }
}

func linear(Input) job.Kernel { return job.Kernel{Name: job.Linear} }

var rbf, medianRBF = scaledRBF(1), scaledRBF(0)

// plain returns a workload that has no kernel.
func plain(function string, inputs ...Input) Workload {
	return Workload{Call: job.Call{Function: function}, Inputs: inputs}
}

// with returns a workload whose kernels suit its first input and its last.
func with(kernel kernelOf, function string, inputs ...Input) Workload {
	w := plain(function, inputs...)
	w.Kernel, w.KernelY = kernel(inputs[0]), kernel(inputs[len(inputs)-1])
	return w
}

func fourier(x Input, count int) Workload {
	return plain("fourier", x, weights(x.Cols, count, x.spread), phases(count))
}
