// Package recipe holds a kernel as the caller made it: its definition, the calls
// that spell it, the bandwidths that are still to be chosen, and any bad parameter.
package recipe

import (
	"cmp"

	"github.com/fairkl/fairkl-go/internal/check"
	"github.com/fairkl/fairkl-go/internal/kernel"
	"github.com/fairkl/fairkl-go/internal/median"
)

// Limits on a combination, which keep the work on it, and on its text, small.
const Deepest, Largest = 16, 256

// Kernel is what lies behind the public type of that name.
type Kernel struct {
	spec   kernel.Spec
	median bool  // a bandwidth in it is still to be chosen
	made   *call // nil for Gaussians and polynomials, which must not allocate
	err    error
}

// call is that of the constructor which has made a kernel.
type call struct {
	name        string
	args        []any // numbers and kernels
	depth, size int
	features    int  // of all the caller's maps in it
	opaque      bool // a caller's function is somewhere in it

	// A combination is made again from new parts, and a kernel with a median from its σ.
	combine   func(parts []kernel.Spec) kernel.Spec
	withSigma func(sigma float64) Kernel
	metric    median.Metric
}

// Plain returns a kernel whose definition spells it. err is what is wrong with its parameters.
func Plain(spec kernel.Spec, err error) Kernel { return Kernel{spec: spec, err: err} }

// Called returns the kernel that a constructor has made from numbers.
func Called(name string, spec kernel.Spec, err error, args ...any) Kernel {
	return Kernel{spec: spec, made: &call{name: name, args: args, depth: 1, size: 1}, err: err}
}

// Opaque is Called for a kernel with a caller's function, which gives so many features, or 0.
func Opaque(name string, spec kernel.Spec, err error, features int) Kernel {
	k := Called(name, spec, err, "func")
	if k.made.opaque, k.made.features = true, features; features != 0 {
		k.made.args = []any{features, "func"}
	}
	return k
}

// Combined returns the kernel that combine makes from the kernels among args.
func Combined(name string, combine func(parts []kernel.Spec) kernel.Spec, err error, args ...any) Kernel {
	k := Called(name, kernel.Spec{}, nil, args...)
	var parts []kernel.Spec
	made := k.made
	for _, arg := range args {
		if part, ok := arg.(Kernel); ok {
			inner := cmp.Or(part.made, &call{depth: 1, size: 1})
			made.depth, made.size = max(made.depth, 1+inner.depth), made.size+inner.size
			made.features, made.opaque = made.features+inner.features, made.opaque || inner.opaque
			k.median, k.err, parts = k.median || part.median, cmp.Or(k.err, part.Check()), append(parts, part.spec)
		}
	}
	if made.depth > Deepest || made.size > Largest {
		made.args, made.size = nil, Largest+1 // its text could be endless
		k.err = check.Fail(check.ErrParameter, "a kernel may nest %d deep and have %d parts, but %s goes beyond that", Deepest, Largest, name)
	}
	k.spec, k.err, made.combine = combine(parts), cmp.Or(k.err, err), combine
	return k
}

// Spec returns the definition, which is complete unless k HasMedian.
func (k Kernel) Spec() kernel.Spec { return k.spec }

// Check returns what is wrong with k.
func (k Kernel) Check() error {
	if k.spec.Kind == 0 {
		return check.Fail(check.ErrParameter, "the kernel is a zero Kernel; make one with RBF, Linear or another constructor")
	}
	return k.err
}

// Workspace returns the entries that k takes for each row beyond any other kernel's:
// two copies of the row for each further part, and two of a caller's features.
func (k Kernel) Workspace(cols int) float64 {
	if k.made == nil {
		return 0
	}
	return 2 * (float64(k.made.size-1)*float64(cols) + float64(k.made.features))
}
