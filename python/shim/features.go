//go:build python

package main

import "github.com/fairkl/fairkl-go/fairkl"

func featureFunctions[F fairkl.Float]() map[string]function[F] {
	return map[string]function[F]{
		"FourierFeatures": func(c *call[F]) (any, error) {
			return fairkl.FourierFeatures(c.matrix(), c.matrix(), c.matrix().Data, c.options()...)
		},
		"NewFourierMap": func(c *call[F]) (any, error) {
			return fairkl.NewFourierMap[F](c.integer(), c.integer(), c.number(), uint32(c.integer()), c.options()...)
		},
		"FeatureMap.Transform": func(c *call[F]) (any, error) {
			return c.object().(*fairkl.FeatureMap[F]).Transform(c.matrix(), c.options()...)
		},
		"NystromFromGram": func(c *call[F]) (any, error) {
			return fairkl.NystromFromGram(c.matrix(), c.matrix(), c.options()...)
		},
	}
}
