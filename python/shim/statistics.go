//go:build python

package main

import "github.com/fairkl/fairkl-go/fairkl"

func statisticFunctions[F fairkl.Float]() map[string]function[F] {
	return map[string]function[F]{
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
	}
}
