package fairkl

import (
	"github.com/fairkl/fairkl-go/internal/check"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/median"
)

// MedianBandwidth returns the median distance between the rows of x, the usual
// choice of σ. Where that is 0 it is the median of the distances that are not,
// and where all are 0 it is 1.
//
// It is exact up to 2,048 rows. Above that it comes from a fixed pseudo-random
// sample of 282,624 pairs, so it is the same in every run.
func MedianBandwidth[F Float](x Matrix[F], opts ...Option) (float64, error) {
	return medianBandwidth(opts, check.Named("x", x))
}

// PooledMedianBandwidth is the [MedianBandwidth] of the rows of x and y together.
func PooledMedianBandwidth[F Float](x, y Matrix[F], opts ...Option) (float64, error) {
	return medianBandwidth(opts, check.Named("x", x), check.Named("y", y))
}

func medianBandwidth[F Float](opts []Option, in ...check.Input[F]) (_ float64, err error) {
	c, err := begin(opts, in, check.SameCols(in[0], in[len(in)-1]))
	if err != nil {
		return 0, err
	}
	defer c.End(&err)
	var samples []dense.Matrix[F]
	for _, sample := range in {
		samples = append(samples, sample.Matrix)
	}
	return median.Distance(c.Engine, median.Euclidean, samples...)
}
