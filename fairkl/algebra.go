package fairkl

import (
	"github.com/fairkl/fairkl-go/internal/check"
	"github.com/fairkl/fairkl-go/internal/kernel"
	"github.com/fairkl/fairkl-go/internal/recipe"
)

// Sum returns k(x, y) + l(x, y) + …. Like the other combinations, it is positive
// semi-definite if its parts are, and is computed without storing their matrices.
// A kernel may nest 16 deep, and have 256 parts in all.
func Sum(k Kernel, more ...Kernel) Kernel { return fold("Sum", kernel.Sum, k, more) }

// Product returns k(x, y)·l(x, y)·….
func Product(k Kernel, more ...Kernel) Kernel { return fold("Product", kernel.Product, k, more) }

// Scaled returns factor·k(x, y), for a factor that is not negative.
func Scaled(factor float64, k Kernel) Kernel {
	err := check.NotNegative("factor", factor)
	return mapped("Scaled", func(part kernel.Spec) kernel.Spec { return kernel.Scaled(factor, part) }, err, factor, k.recipe())
}

// Power returns k(x, y)^degree, for a degree from 0 to 1024.
func Power(k Kernel, degree int) Kernel {
	err := check.Between("degree", degree, 0, highestDegree)
	return mapped("Power", func(part kernel.Spec) kernel.Spec { return kernel.Power(part, degree) }, err, k.recipe(), degree)
}

// Exp returns exp(k(x, y)).
func Exp(k Kernel) Kernel { return mapped("Exp", kernel.Exp, nil, k.recipe()) }

// Normalized returns k(x, y)/√(k(x, x)·k(y, y)), whose diagonal is 1. A row whose
// k(x, x) is not positive gives 0, also with itself.
func Normalized(k Kernel) Kernel { return mapped("Normalized", kernel.Normalized, nil, k.recipe()) }

func fold(name string, combine func(k, l kernel.Spec) kernel.Spec, first Kernel, more []Kernel) Kernel {
	args := []any{first.recipe()}
	for _, k := range more[:min(len(more), recipe.Largest)] {
		args = append(args, k.recipe())
	}
	return Kernel(recipe.Combined(name, func(parts []kernel.Spec) kernel.Spec {
		spec := parts[0]
		for _, part := range parts[1:] {
			spec = combine(spec, part)
		}
		return spec
	}, nil, args...))
}

// mapped returns the kernel that f makes from the one among args.
func mapped(name string, f func(kernel.Spec) kernel.Spec, err error, args ...any) Kernel {
	return Kernel(recipe.Combined(name, func(parts []kernel.Spec) kernel.Spec { return f(parts[0]) }, err, args...))
}
