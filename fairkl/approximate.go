package fairkl

import (
	"github.com/fairkl/fairkl-go/internal/check"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/features"
	"github.com/fairkl/fairkl-go/internal/stream"
)

// ApproximateHSIC returns the [HSIC], under [Linear] kernels, of the features that
// mx gives x and my gives y. That approximates the HSIC under the maps' kernels, in
// time that is linear in the rows and memory that does not grow with them. Give two
// random maps different seeds.
//
// For rows that arrive in batches, add their features to a [LinearStream].
func ApproximateHSIC[F Float](mx, my *FeatureMap[F], x, y Matrix[F], opts ...Option) (float64, error) {
	return approximateDependence(mx, my, x, y, false, opts)
}

// ApproximateCKA is [ApproximateHSIC] for [CKA].
func ApproximateCKA[F Float](mx, my *FeatureMap[F], x, y Matrix[F], opts ...Option) (float64, error) {
	return approximateDependence(mx, my, x, y, true, opts)
}

func approximateDependence[F Float](mx, my *FeatureMap[F], x, y Matrix[F], normalized bool, opts []Option) (_ float64, err error) {
	in := []check.Input[F]{check.Named("x", x), check.Named("y", y)}
	c, err := begin(opts, in, mx.takes("mx", in[0]), my.takes("my", in[1]), check.SameRows(in[0], in[1]))
	if err != nil {
		return 0, err
	}
	defer c.End(&err)
	var sums stream.Linear[F]
	if sums.Request, err = c.request(normalized); err != nil {
		return 0, err
	}
	const bandRows, bandEntries = 1 << 11, 1 << 18
	_, xCount := mx.Dims()
	_, yCount := my.Dims()
	height := min(x.Rows, max(bandRows, bandEntries/(xCount+yCount)))
	entries := float64(height)*float64(xCount+yCount) + sums.Footprint(xCount, yCount)/float64(dense.SizeOf[F]())
	if err := c.Affords(entries, "comparing %d features with %d", xCount, yCount); err != nil {
		return 0, err
	}
	zx, zy := engine.TakeMatrix[F](c.Engine.Arena, height, xCount), engine.TakeMatrix[F](c.Engine.Arena, height, yCount)
	const adding = 0.95 // of the progress
	for top, mark := 0, c.Engine.Arena.Mark(); top < x.Rows; top += height {
		zx.Rows = min(height, x.Rows-top)
		zy.Rows = zx.Rows
		part := c.Engine.Part(0, adding).Part(float64(top)/float64(x.Rows), float64(top+zx.Rows)/float64(x.Rows))
		if err := mx.built.Transform(part.Part(0, 0.1), zx, x.view().View(top, 0, zx.Rows, x.Cols)); err != nil {
			return 0, err
		}
		if err := my.built.Transform(part.Part(0.1, 0.2), zy, y.view().View(top, 0, zy.Rows, y.Cols)); err != nil {
			return 0, err
		}
		if sums, err = sums.Add(part.Part(0.2, 1), zx, zy); err != nil {
			return 0, err
		}
		c.Engine.Arena.Rewind(mark)
	}
	return sums.Value(c.Engine.Part(adding, 1), normalized)
}

// ApproximateMMD returns the [MMD], under the [Linear] kernel, of the features that
// m gives x and y. That approximates the MMD under the map's kernel, in time that
// is linear in the rows and memory that does not grow with them.
//
// For rows that arrive in batches, use a [MeanEmbedding] for each sample.
func ApproximateMMD[F Float](m *FeatureMap[F], x, y Matrix[F], opts ...Option) (_ float64, err error) {
	in := []check.Input[F]{check.Named("x", x), check.Named("y", y)}
	c, err := begin(opts, in, m.takes("the map", in[0]), m.takes("the map", in[1]))
	if err != nil {
		return 0, err
	}
	defer c.End(&err)
	if err := c.twoRowsIfDebiased(); err != nil {
		return 0, err
	}
	share := float64(x.Rows) / float64(x.Rows+y.Rows)
	xMean, err := features.MeanOf(c.Engine.Part(0, share), m.built, x.view())
	if err != nil {
		return 0, err
	}
	yMean, err := features.MeanOf(c.Engine.Part(share, 1), m.built, y.view())
	if err != nil {
		return 0, err
	}
	return xMean.Discrepancy(yMean, c.Debiased)
}
