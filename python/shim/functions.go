//go:build python

package main

import (
	"runtime"

	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/internal/memory"
)

// function returns a float64, a matrix that it has filled through Into, or an
// object for Python to hold and pass to later calls.
type function[F fairkl.Float] func(c *call[F]) (any, error)

// functions is all that Python can call. Go evaluates arguments from left to
// right, so Python gives them in the order of the Go function.
func functions[F fairkl.Float]() map[string]function[F] {
	return map[string]function[F]{
		"Gram": func(c *call[F]) (any, error) {
			return fairkl.Gram(c.kernel(), c.matrix(), c.options()...)
		},
		"CrossGram": func(c *call[F]) (any, error) {
			return fairkl.CrossGram(c.kernel(), c.matrix(), c.matrix(), c.options()...)
		},
		"MedianBandwidth": func(c *call[F]) (any, error) {
			return fairkl.MedianBandwidth(c.matrix(), c.options()...)
		},
		"Center": func(c *call[F]) (any, error) {
			return fairkl.Center(c.matrix(), c.options()...)
		},
		"UCenter": func(c *call[F]) (any, error) {
			return fairkl.UCenter(c.matrix(), c.options()...)
		},
		"CenteringMatrix": func(c *call[F]) (any, error) {
			return fairkl.CenteringMatrix[F](c.integer(), c.options()...)
		},

		"HSIC": func(c *call[F]) (any, error) {
			return fairkl.HSIC(c.kernel(), c.kernel(), c.matrix(), c.matrix(), c.options()...)
		},
		"HSICFromGram": func(c *call[F]) (any, error) {
			return fairkl.HSICFromGram(c.matrix(), c.matrix(), c.options()...)
		},
		"CKA": func(c *call[F]) (any, error) {
			return fairkl.CKA(c.kernel(), c.kernel(), c.matrix(), c.matrix(), c.options()...)
		},
		"CKAFromGram": func(c *call[F]) (any, error) {
			return fairkl.CKAFromGram(c.matrix(), c.matrix(), c.options()...)
		},
		"MMD": func(c *call[F]) (any, error) {
			return fairkl.MMD(c.kernel(), c.matrix(), c.matrix(), c.options()...)
		},

		"FourierFeatures": func(c *call[F]) (any, error) {
			return fairkl.FourierFeatures(c.matrix(), c.matrix(), c.matrix().Data, c.options()...)
		},
		"NewFourierMap": func(c *call[F]) (any, error) {
			return fairkl.NewFourierMap[F](c.integer(), c.integer(), c.number(), uint32(c.integer()), c.options()...)
		},
		"FourierMap.Transform": func(c *call[F]) (any, error) {
			return c.object().(*fairkl.FourierMap[F]).Transform(c.matrix(), c.options()...)
		},
		"NystromFromGram": func(c *call[F]) (any, error) {
			return fairkl.NystromFromGram(c.matrix(), c.matrix(), c.options()...)
		},

		"SolveCholesky": func(c *call[F]) (any, error) {
			return fairkl.SolveCholesky(c.matrix(), c.matrix(), c.options()...)
		},
		"SolveCG": func(c *call[F]) (any, error) {
			return fairkl.SolveCG(c.matrix(), c.matrix(), c.options()...)
		},
		"SolveCGFunc": func(c *call[F]) (any, error) {
			return fairkl.SolveCGFunc(c.operator(), c.matrix(), c.options()...)
		},

		"GOMAXPROCS": func(c *call[F]) (any, error) {
			return float64(runtime.GOMAXPROCS(c.integer())), nil
		},
		"DefaultMemoryLimit": func(*call[F]) (any, error) {
			return memory.Limit(), nil
		},
	}
}

func (c *call[F]) kernel() fairkl.Kernel {
	switch name := c.name(); name {
	case "RBF":
		return fairkl.RBF(c.number())
	case "RBFMedian":
		return fairkl.RBFMedian()
	case "Linear":
		return fairkl.Linear()
	case "Polynomial":
		return fairkl.Polynomial(c.integer(), c.number())
	default:
		panic("no kernel " + name)
	}
}

func (c *call[F]) option() fairkl.Option {
	switch name := c.name(); name {
	case "Into":
		return fairkl.Into(c.matrix())
	case "MemoryLimit":
		return fairkl.MemoryLimit(int64(c.number()))
	case "Debiased":
		return fairkl.Debiased()
	case "InitialGuess":
		return fairkl.InitialGuess(c.matrix())
	case "MaxIterations":
		return fairkl.MaxIterations(c.integer())
	case "Tolerance":
		return fairkl.Tolerance(c.number())
	default:
		panic("no option " + name)
	}
}
