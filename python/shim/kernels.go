//go:build python

package main

import "github.com/fairkl/fairkl-go/fairkl"

func kernelFunctions[F fairkl.Float]() map[string]function[F] {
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
