package fairkl

import (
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
	return medianBandwidth(opts, input[F]{"x", x})
}

// PooledMedianBandwidth is the [MedianBandwidth] of the rows of x and y together.
func PooledMedianBandwidth[F Float](x, y Matrix[F], opts ...Option) (float64, error) {
	return medianBandwidth(opts, input[F]{"x", x}, input[F]{"y", y})
}

func medianBandwidth[F Float](opts []Option, in ...input[F]) (_ float64, err error) {
	c, err := begin(opts, in, sameCols(in[0], in[len(in)-1]))
	if err != nil {
		return 0, err
	}
	defer c.end(&err)
	var samples []dense.Matrix[F]
	for _, sample := range in {
		samples = append(samples, sample.view())
	}
	return median.Distance(c.engine, median.Euclidean, samples...)
}
