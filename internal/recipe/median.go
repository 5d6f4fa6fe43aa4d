package recipe

import (
	"slices"

	"github.com/fairkl/fairkl-go/internal/check"
	"github.com/fairkl/fairkl-go/internal/kernel"
	"github.com/fairkl/fairkl-go/internal/median"
)

// MedianGaussian returns the Gaussian kernel whose σ is still to be chosen.
func MedianGaussian() Kernel { return Kernel{spec: kernel.Spec{Kind: kernel.Gaussian}, median: true} }

// ByMedian returns the kernel that withSigma makes from the median of a metric.
// σ must be the last argument of the constructor that it calls.
func ByMedian(metric median.Metric, withSigma func(sigma float64) Kernel) Kernel {
	k := withSigma(1)
	k.made.name, k.made.args = k.made.name+"Median", k.made.args[:len(k.made.args)-1]
	k.median, k.made.metric, k.made.withSigma = true, metric, withSigma
	return k
}

// HasMedian reports whether a bandwidth in k is still to be chosen.
func (k Kernel) HasMedian() bool { return k.median }

// WithMedians makes k again with its bandwidths in place, and finds no median twice.
func (k Kernel) WithMedians(find func(median.Metric) (float64, error)) (Kernel, error) {
	var euclidean, absolute float64
	return k.withSigmas(func(metric median.Metric) (_ float64, err error) {
		sigma := &euclidean
		if metric == median.Absolute {
			sigma = &absolute
		}
		if *sigma == 0 {
			*sigma, err = find(metric)
		}
		return *sigma, err
	})
}

func (k Kernel) withSigmas(find func(median.Metric) (float64, error)) (_ Kernel, err error) {
	switch {
	case !k.median:
		return k, nil
	case k.made == nil:
		sigma, err := find(median.Euclidean)
		return Plain(kernel.Spec{Kind: kernel.Gaussian, Sigma: sigma}, check.Positive("sigma", sigma)), err
	case k.made.withSigma != nil:
		sigma, err := find(k.made.metric)
		return k.made.withSigma(sigma), err
	}
	args := slices.Clone(k.made.args)
	for i, arg := range args {
		if part, ok := arg.(Kernel); ok {
			if args[i], err = part.withSigmas(find); err != nil {
				return Kernel{}, err
			}
		}
	}
	return Combined(k.made.name, k.made.combine, k.err, args...), nil
}
