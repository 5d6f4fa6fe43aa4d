package reference

import (
	"math"
	"slices"

	"github.com/viterin/vek"

	"github.com/fairkl/fairkl-go/bench/internal/parallel"
	"github.com/fairkl/fairkl-go/internal/dense"
)

// mostPairedRows is about where visiting every pair takes a minute.
const mostPairedRows = 50000

// bumps are features of one column. An RBF kernel is the integral over t of the product of two
// Gaussians, of x − t and of y − t. With steps of σ/3 the trapezoid rule is within e⁻⁴⁴ of it.
type bumps struct {
	values, centers []float64
	sigma           float64
}

const bumpStep, bumpMargin = 1. / 3, 4.5 // in units of σ

func newBumps(sigma float64, values []float64) bumps {
	first := slices.Min(values) - bumpMargin*sigma
	count := int(((slices.Max(values)-first)/sigma+bumpMargin)/bumpStep) + 1
	return bumps{values, tabulate(count, func(i int) float64 { return first + float64(i)*bumpStep*sigma }), sigma}
}

// appendFeatures appends each feature in turn, on the values from first to end.
func (b bumps) appendFeatures(dst []float64, first, end int) []float64 {
	height := math.Sqrt(bumpStep * math.Sqrt(2/math.Pi))
	for _, t := range b.centers {
		for _, x := range b.values[first:end] {
			u := (x - t) / b.sigma
			dst = append(dst, height*math.Exp(-u*u))
		}
	}
	return dst
}

// alignColumns is the biased align in linear time, from the covariance of both sides' features.
func alignColumns(x, y bumps) (cross, norm float64) {
	const band = 512
	n, count := len(x.values), len(x.centers)+len(y.centers)
	type sums struct{ buffer, features, products []float64 }
	parts := parallel.Run((n+band-1)/band, func() *sums {
		return &sums{features: make([]float64, count), products: make([]float64, count*count)}
	}, func(s *sums, task int) {
		first, end := task*band, min(n, (task+1)*band)
		s.buffer = y.appendFeatures(x.appendFeatures(s.buffer[:0], first, end), first, end)
		f := dense.Of(count, end-first, s.buffer)
		for a := range count {
			s.features[a] += vek.Sum(f.Row(a))
			for b := a; b < count; b++ {
				s.products[a*count+b] += vek.Dot(f.Row(a), f.Row(b))
			}
		}
	})
	all := parts[0]
	for _, part := range parts[1:] {
		vek.Add_Inplace(all.features, part.features)
		vek.Add_Inplace(all.products, part.products)
	}
	var blocks [3]float64 // squared norms: xx, xy with yx, yy
	side := func(a int) int { return int(indicator(a >= len(x.centers))) }
	for a := range count {
		for b := range count {
			scatter := all.products[min(a, b)*count+max(a, b)] - all.features[a]*all.features[b]/float64(n)
			blocks[side(a)+side(b)] += scatter * scatter
		}
	}
	return blocks[1] / 2, math.Sqrt(blocks[0] * blocks[2])
}
