// Package workload defines, once, everything that is timed.
package workload

import (
	"cmp"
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
	// Alone is for one that would take any peer hours.
	Alone bool
	// Baseline, if there is one, runs first, and the Limits refer to it.
	Baseline *Workload
	Limits   []Limit
	// MostBytes, unless 0, is the target for our peak memory.
	MostBytes int64

	fullRank bool // though it has few columns
}

// Name returns a description such as hsic/rbf/4096x128,4096x8, which differs between workloads.
func (w Workload) Name() string {
	parts := []string{w.Function}
	add := func(part string) {
		if part != "" {
			parts = append(parts, part)
		}
	}
	if parameter := cmp.Or(float64(w.Kernel.Degree), w.Kernel.Nu, float64(w.Kernel.Depth)); parameter > 0 {
		add(fmt.Sprint(w.Kernel.Name, parameter))
	} else {
		add(w.Kernel.Name)
	}
	var shapes []string
	for _, in := range w.Inputs {
		shapes = append(shapes, fmt.Sprintf("%dx%d", in.Rows, in.Cols))
	}
	if len(shapes) > 3 { // layers, which are alike
		shapes = []string{fmt.Sprint(len(shapes), "x", shapes[0])}
	}
	if w.Count > 0 {
		shapes = append(shapes, fmt.Sprint(w.Count))
	}
	add(strings.Join(shapes, ","))
	if len(w.Inputs) > 0 {
		add(w.Inputs[0].kind)
		if last := w.Inputs[len(w.Inputs)-1]; last.kind != w.Inputs[0].kind {
			add(last.kind)
		}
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

func (w Workload) counting(count int) Workload {
	w.Count = count
	return w
}

// kernelOf chooses a kernel to suit an input.
type kernelOf func(Input) job.Kernel

func scaledRBF(factor float64) kernelOf {
	return func(x Input) job.Kernel { return job.Kernel{Name: job.RBF, Sigma: factor * x.spread} }
}

func polynomial(degree int) kernelOf {
	return fixed(job.Kernel{Name: job.Polynomial, Degree: degree, Coef0: 1})
}

func fixed(k job.Kernel) kernelOf { return func(Input) job.Kernel { return k } }

var rbf, medianRBF, linear = scaledRBF(1), scaledRBF(0), fixed(job.Kernel{Name: job.Linear})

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
