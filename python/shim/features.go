//go:build python

package main

import (
	"bytes"

	"github.com/fairkl/fairkl-go/fairkl"
)

func featureFunctions[F fairkl.Float]() map[string]function[F] {
	return map[string]function[F]{
		"FourierOnce": func(c *call[F]) (any, error) {
			return nil, fourierOnce(c.matrix(), c.matrix(), c.matrix().Data, c.options())
		},
		"NystromFromGram": func(c *call[F]) (any, error) {
			return fairkl.NystromFromGram(c.matrix(), c.matrix(), c.options()...)
		},

		"NewFourierMap": func(c *call[F]) (any, error) {
			return fairkl.NewFourierMap[F](c.integer(), c.integer(), c.number(), uint32(c.integer()), c.options()...)
		},
		"NewStructuredMap": func(c *call[F]) (any, error) {
			return fairkl.NewStructuredMap[F](c.integer(), c.integer(), c.number(), uint32(c.integer()), c.options()...)
		},
		"NewSignMap": func(c *call[F]) (any, error) {
			return fairkl.NewSignMap[F](c.integer(), c.integer(), uint32(c.integer()), c.options()...)
		},
		"FourierMapFrom": func(c *call[F]) (any, error) {
			return fairkl.FourierMapFrom(c.matrix(), c.matrix().Data)
		},
		"SampleLandmarks": func(c *call[F]) (any, error) {
			return fairkl.SampleLandmarks(c.matrix(), c.integer(), uint32(c.integer()), c.options()...)
		},
		// The second argument is the rows that a median bandwidth is taken from.
		"NewNystromMap": func(c *call[F]) (any, error) {
			k, x, landmarks, opts := c.kernel(), c.matrix(), c.matrix(), c.options()
			k, err := fairkl.FixBandwidth(k, x, opts...)
			if err != nil {
				return nil, err
			}
			return fairkl.NewNystromMap(k, landmarks, opts...)
		},
		"LoadFeatureMap": func(c *call[F]) (any, error) {
			return fairkl.LoadFeatureMap[F](bytes.NewReader(c.bytes()), c.options()...)
		},
		"FeatureMap.Save": func(c *call[F]) (any, error) { return saved(c.featureMap(), nil) },
		// The second argument chooses one of the two results.
		"FeatureMap.Dims": func(c *call[F]) (any, error) {
			inputs, count := c.featureMap().Dims()
			return float64([]int{inputs, count}[c.integer()]), nil
		},
		"FeatureMap.Transform": func(c *call[F]) (any, error) {
			return c.featureMap().Transform(c.matrix(), c.options()...)
		},

		"ApproximateHSIC": func(c *call[F]) (any, error) {
			return fairkl.ApproximateHSIC(c.featureMap(), c.featureMap(), c.matrix(), c.matrix(), c.options()...)
		},
		"ApproximateCKA": func(c *call[F]) (any, error) {
			return fairkl.ApproximateCKA(c.featureMap(), c.featureMap(), c.matrix(), c.matrix(), c.options()...)
		},
		"ApproximateMMD": func(c *call[F]) (any, error) {
			return fairkl.ApproximateMMD(c.featureMap(), c.matrix(), c.matrix(), c.options()...)
		},
		"NewMeanEmbedding": func(c *call[F]) (any, error) {
			return fairkl.NewMeanEmbedding(c.featureMap()), nil
		},
		"MeanEmbedding.Add": func(c *call[F]) (any, error) {
			return nil, c.embedding().Add(c.matrix(), c.options()...)
		},
		"MeanEmbedding.Merge": func(c *call[F]) (any, error) {
			return nil, c.embedding().Merge(c.embedding())
		},
		"MeanEmbedding.Rows": func(c *call[F]) (any, error) {
			return float64(c.embedding().Rows()), nil
		},
		"MeanEmbedding.MMD": func(c *call[F]) (any, error) {
			return c.embedding().MMD(c.embedding(), c.options()...)
		},
	}
}

func (c *call[F]) featureMap() *fairkl.FeatureMap[F]   { return c.object().(*fairkl.FeatureMap[F]) }
func (c *call[F]) embedding() *fairkl.MeanEmbedding[F] { return c.object().(*fairkl.MeanEmbedding[F]) }
