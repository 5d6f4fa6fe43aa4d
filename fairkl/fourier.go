package fairkl

import (
	"github.com/fairkl/fairkl-go/internal/check"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/features"
)

// NewFourierMap draws a map from d inputs to D = count random Fourier features
// √(2/D)·cos(xW + b), with W from N(0, 1/σ²) and b from U(0, 2π) (Rahimi and Recht,
// 2007). Their dot products approximate [RBF](sigma), with an error near 1/√D.
//
// A seed gives the same map in every release and on every machine, and the one
// that it gives in the Python library.
func NewFourierMap[F Float](inputs, count int, sigma float64, seed uint32, opts ...Option) (*FeatureMap[F], error) {
	return drawMap(inputs, count, RBF(sigma), opts, layerEntries, func(c engine.Call) (features.Map[F], error) {
		return features.DrawFourier[F](c, inputs, count, sigma, seed)
	})
}

// NewStructuredMap is [NewFourierMap] with structured orthogonal features (Yu and
// others, 2016). Sign flips and Walsh–Hadamard transforms take the place of W, so a
// row costs O(D log d) instead of O(Dd), and the map takes O(D + d) memory. The
// error is no larger, at any d and D.
//
// A seed gives the same map in every release and on every machine.
func NewStructuredMap[F Float](inputs, count int, sigma float64, seed uint32, opts ...Option) (*FeatureMap[F], error) {
	return drawMap(inputs, count, RBF(sigma), opts, features.StructuredEntries, func(c engine.Call) (features.Map[F], error) {
		return features.NewStructured[F](c, inputs, count, sigma, seed)
	})
}

// NewSignMap draws a layer of D = count sign units, sign(xW)/√D, with W from
// N(0, 1). The dot products of the features approximate [Arcsine], with an error
// near 1/√D. The sign of 0 is 0.
//
// W is that of [NewFourierMap] for the same seed and σ = 1.
func NewSignMap[F Float](inputs, count int, seed uint32, opts ...Option) (*FeatureMap[F], error) {
	return drawMap(inputs, count, Arcsine(), opts, layerEntries, func(c engine.Call) (features.Map[F], error) {
		return features.DrawLayer[F](c, inputs, count, nil, 1, seed)
	})
}

// layerEntries counts the weights twice, while they are packed, and a few rows of scratch.
func layerEntries(inputs, count int) float64 { return (2*float64(inputs) + 6) * float64(count) }

// drawMap checks the arguments of a random map for k, and has draw make it.
func drawMap[F Float](inputs, count int, k Kernel, opts []Option,
	entries func(inputs, count int) float64, draw func(engine.Call) (features.Map[F], error),
) (_ *FeatureMap[F], err error) {
	c, err := begin[F](opts, nil,
		check.Positive("the number of inputs", float64(inputs)), check.Positive("the number of features", float64(count)), k.check())
	if err != nil {
		return nil, err
	}
	defer c.End(&err)
	if err := c.Affords(entries(inputs, count), "drawing %d × %d weights", inputs, count); err != nil {
		return nil, err
	}
	drawn, err := draw(c.Engine)
	if err == engine.ErrNotFinite {
		err = check.Fail(ErrOverflow, "sigma is %v, so small that the weights are beyond the range of %T", k.recipe().Spec().Sigma, F(0))
	}
	if err != nil {
		return nil, err
	}
	return &FeatureMap[F]{drawn, k}, nil
}

// FourierMapFrom returns the map √(2/D)·cos(xw + b), with copies of the d × D
// weights w and the D phases b. They may be the random_weights_ and random_offset_
// of scikit-learn's RBFSampler.
func FourierMapFrom[F Float](w Matrix[F], b []F) (_ *FeatureMap[F], err error) {
	in := []check.Input[F]{check.Named("w", w), check.Named("b", FromSlice(1, len(b), b))}
	c, err := begin(nil, in, check.SameCols(in[0], in[1]))
	if err != nil {
		return nil, err
	}
	defer c.End(&err)
	layer, err := features.NewLayer(w.view(), b)
	if err != nil {
		return nil, err
	}
	return &FeatureMap[F]{built: layer}, nil
}
