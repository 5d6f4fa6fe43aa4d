//go:build python

package main

import "github.com/fairkl/fairkl-go/fairkl"

func gradientFunctions[F fairkl.Float]() map[string]function[F] {
	// The gradient is already in the array that Python gave to Into.
	valueOf := func(value float64, _ fairkl.Matrix[F], err error) (any, error) { return value, err }
	return map[string]function[F]{
		"HSICGradient": func(c *call[F]) (any, error) {
			return valueOf(fairkl.HSICGradient(c.kernel(), c.kernel(), c.matrix(), c.matrix(), c.options()...))
		},
		"CKAGradient": func(c *call[F]) (any, error) {
			return valueOf(fairkl.CKAGradient(c.kernel(), c.kernel(), c.matrix(), c.matrix(), c.options()...))
		},
		"MMDGradient": func(c *call[F]) (any, error) {
			return valueOf(fairkl.MMDGradient(c.kernel(), c.matrix(), c.matrix(), c.options()...))
		},
	}
}
