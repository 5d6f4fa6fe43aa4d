//go:build python

package main

import (
	"encoding/binary"

	"github.com/fairkl/fairkl-go/fairkl"
)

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

		"HSICTest": func(c *call[F]) (any, error) {
			return flatten(fairkl.HSICTest(c.kernel(), c.kernel(), c.matrix(), c.matrix(), c.integer(), uint32(c.integer()), c.options()...))
		},
		"HSICGammaTest": func(c *call[F]) (any, error) {
			return flatten(fairkl.HSICGammaTest(c.kernel(), c.kernel(), c.matrix(), c.matrix(), c.options()...))
		},
		"MMDTest": func(c *call[F]) (any, error) {
			return flatten(fairkl.MMDTest(c.kernel(), c.matrix(), c.matrix(), c.integer(), uint32(c.integer()), c.options()...))
		},
	}
}

// flatten returns the bytes of the statistic, the p-value and the null distribution.
func flatten(t fairkl.TestResult, err error) (any, error) {
	if err != nil {
		return nil, err
	}
	return binary.Append(nil, binary.NativeEndian, append([]float64{t.Statistic, t.PValue}, t.Null...))
}
