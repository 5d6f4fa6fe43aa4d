package fairkl

import (
	"cmp"
	"math"

	"github.com/fairkl/fairkl-go/internal/kernel"
)

// Sum returns k(x, y) + l(x, y) + …. Like the other combinations, it is positive
// semi-definite if its parts are, and is computed without storing their matrices.
// A kernel may nest 16 deep, and have 256 parts in all.
func Sum(k Kernel, more ...Kernel) Kernel { return fold("Sum", kernel.Sum, k, more) }

// Product returns k(x, y)·l(x, y)·….
func Product(k Kernel, more ...Kernel) Kernel { return fold("Product", kernel.Product, k, more) }

// Scaled returns factor·k(x, y), for a factor that is not negative.
func Scaled(factor float64, k Kernel) Kernel {
	var err error
	if !(factor >= 0 && factor <= math.MaxFloat64) {
		err = fail(ErrParameter, "factor is %v, but must be finite and not negative", factor)
	}
	return called("Scaled", factor, k).is(kernel.Scaled(factor, k.spec), err)
}

// Power returns k(x, y)^degree, for a degree from 0 to 1024.
func Power(k Kernel, degree int) Kernel {
	return called("Power", k, degree).is(kernel.Power(k.spec, degree), between("degree", degree, 0, highestDegree))
}

// Exp returns exp(k(x, y)).
func Exp(k Kernel) Kernel { return called("Exp", k).is(kernel.Exp(k.spec), nil) }

// Normalized returns k(x, y)/√(k(x, x)·k(y, y)), whose diagonal is 1. A row whose
// k(x, x) is not positive gives 0, also with itself.
func Normalized(k Kernel) Kernel { return called("Normalized", k).is(kernel.Normalized(k.spec), nil) }

func fold(name string, combine func(k, l kernel.Spec) kernel.Spec, first Kernel, more []Kernel) Kernel {
	args, spec := []any{first}, first.spec
	for _, k := range more[:min(len(more), largestKernel)] {
		args, spec = append(args, k), combine(spec, k.spec)
	}
	return called(name, args...).is(spec, nil)
}

// Limits on a combination, which keep the work on it, and on its text, small.
const deepestKernel, largestKernel = 16, 256

// recipe is the call that has made a kernel.
type recipe struct {
	name        string
	args        []any // numbers and kernels
	depth, size int
	features    int // of all the caller's maps in it
	// opaque says that a caller's function is somewhere in it.
	opaque bool
}

// called begins the kernel that a constructor makes from args.
func called(name string, args ...any) Kernel {
	r := &recipe{name: name, args: args, depth: 1, size: 1}
	k := Kernel{recipe: r}
	for _, arg := range args {
		if part, ok := arg.(Kernel); ok {
			inner := cmp.Or(part.recipe, &recipe{depth: 1, size: 1})
			r.depth, r.size = max(r.depth, 1+inner.depth), r.size+inner.size
			r.features, r.opaque = r.features+inner.features, r.opaque || inner.opaque
			k.median, k.err = k.median || part.median, cmp.Or(k.err, part.check())
		}
	}
	if r.depth > deepestKernel || r.size > largestKernel {
		r.args, r.size = nil, largestKernel+1 // its text could be endless
		k.err = fail(ErrParameter, "a kernel may nest %d deep and have %d parts, but %s goes beyond that", deepestKernel, largestKernel, name)
	}
	return k
}

// is completes a kernel with its definition, and with what is wrong with its parameters.
func (k Kernel) is(spec kernel.Spec, err error) Kernel {
	k.spec, k.err = spec, cmp.Or(k.err, err)
	return k
}
