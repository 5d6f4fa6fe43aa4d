package statistic

import (
	"cmp"

	"gonum.org/v1/gonum/floats"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/kernel"
	"github.com/fairkl/fairkl-go/internal/lowrank"
	"github.com/fairkl/fairkl-go/internal/scatter"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// DiscrepancyGradient is Discrepancy that also writes its gradient with respect
// to x to dst. spec is Differentiable.
func DiscrepancyGradient[T dense.Float](c engine.Call, dst dense.Matrix[T], spec kernel.Spec, x, y dense.Matrix[T], debiased bool) (float64, error) {
	const gradientShare = 0.6
	mark, first := c.Arena.Mark(), c.Part(0, gradientShare)
	var err error
	switch {
	case spec.IsConstant():
		storeZeros(dst)
	case spec.IsLinear():
		err = meanDistanceGradient(first, dst, spec.Scale, x, y, debiased)
	case spec.Kind == kernel.Polynomial:
		err = pullPolynomial(first, dst, spec, x, y, debiased)
	default:
		if err = pullFactorsApart(first, dst, spec, x, y, debiased, tileCycles[T](x.Rows+y.Rows, x.Cols)); err == lowrank.ErrTooCostly {
			var value float64
			if value, err = pullGaussian(c, dst, spec, x, y, debiased); err != errImprecise {
				return value, err
			}
			err = nil
		}
	}
	if err != nil {
		return 0, err
	}
	c.Arena.Rewind(mark)
	value, err := Discrepancy(c.Part(gradientShare, 1), spec, x, y, debiased)
	return value, cmp.Or(err, c.Checkpoint(1))
}

// pullGaussian sums the kernel on the way, since that is its own slope. It returns
// errImprecise, with the gradient written, if the value needs more care.
func pullGaussian[T dense.Float](c engine.Call, dst dense.Matrix[T], spec kernel.Spec, x, y dense.Matrix[T], debiased bool) (float64, error) {
	xy, err := kernel.Prepare(c, spec, x, y)
	if err != nil {
		return 0, err
	}
	survey := kernel.NewSurvey(spec, x, y)
	xy.SubtractTypical(c.Arena, survey)
	xx, yy := xy.Within()

	longest := max(x.Rows, y.Rows)
	shift, minusOnes, zeros := slopeShift[T](survey), engine.Bias[T](c.Arena, longest, -1), engine.Zeros[T](c.Arena, longest)
	summing := func(m *kernel.Matrix[T], within bool) weigher[T] {
		entries := term[T]{grid: engine.Grid{Upper: within}, fill: m.Entries}
		return func(tally []float64, tile dense.Matrix[T], at engine.Rect, a *engine.Arena) {
			entries.addTile(tally, tile, at, within && debiased, a)
			simd.For[T]().Weigh(tile, 0, tile, 0, minusOnes, zeros, tile, shift, 0)
		}
	}
	n, m := float64(x.Rows), float64(y.Rows)
	share := m * m / (m*m + 3*n*n + 5*n*m)
	ofY := term[T]{grid: engine.NewGrid[T](y.Rows, y.Rows, y.Cols, true), fill: yy.Entries, sum: yy.Sum}
	value, err := ofY.mean(c.Part(0, share), debiased)
	if err != nil {
		return 0, err
	}
	rest, err := pullApart(c.Part(share, 1), dst, spec, x, y, summing(&xx, true), summing(&xy, false), debiased)
	if err != nil {
		return 0, err
	}
	if value += rest; !debiased {
		value = max(value, 0) // only rounding makes it negative
	}
	if lacksDigits[T](survey) || errorsAgree(value, survey, x, y) {
		return 0, errImprecise
	}
	return value, nil
}

// pullPolynomial works in float64 where the slopes would leave the range of T, or its accuracy.
func pullPolynomial[F, T dense.Float](c engine.Call, dst dense.Matrix[F], spec kernel.Spec, x, y dense.Matrix[T], debiased bool) error {
	mark, single := c.Arena.Mark(), dense.SizeOf[T]() == 4
	if !single || !kernel.NeedsDouble[T](spec) && kernel.NewSurvey(slopeOf(spec), x, y).Range > 0x1p-80 {
		xy, err := kernel.Prepare(c, slopeOf(spec), x, y)
		if err != nil {
			return err
		}
		xx, _ := xy.Within()
		plain := func(m *kernel.Matrix[T]) weigher[T] {
			return func(_ []float64, tile dense.Matrix[T], at engine.Rect, a *engine.Arena) { m.Entries(tile, at, a) }
		}
		if _, err = pullApart(c, dst, spec, x, y, plain(&xx), plain(&xy), debiased); !single || !needsCare(err) {
			return err
		}
	}
	c.Arena.Rewind(mark)
	return pullPolynomial(c, dst, spec, engine.Widen(c.Arena, x), engine.Widen(c.Arena, y), debiased)
}

// pullApart takes the pulls of y on x from those of x on itself. It returns what
// the tallies of the two weighers add to MMD².
func pullApart[F, T dense.Float](c engine.Call, dst dense.Matrix[F], spec kernel.Spec, x, y dense.Matrix[T], within, across weigher[T], debiased bool) (float64, error) {
	p, err := newPulls(c.Arena, spec, x, y)
	if err != nil {
		return 0, err
	}
	own, other := engine.NewGrid[T](x.Rows, x.Rows, x.Cols, true), engine.NewGrid[T](x.Rows, y.Rows, x.Cols, false)
	ownPairs, otherPairs := pairCount(own.Shape, debiased), pairCount(other.Shape, false)
	share := ownPairs / (ownPairs + 1.5*otherPairs)
	half, err := p.add(c.Part(0, share), x, own, within, debiased)
	if err != nil {
		return 0, err
	}
	floats.Scale(-otherPairs/ownPairs, p.sums.Data)
	whole, err := p.add(c.Part(share, 1), y, other, across, false)
	if err != nil {
		return 0, err
	}
	return 2*half/ownPairs - 2*whole/otherPairs, storePulls(c, dst, p, magnitudeOf(-2/otherPairs))
}

// meanDistanceGradient is the gradient of meanDistance, times scale. Row i is
// 2(x̄ − ȳ)/n, less 2(xᵢ − x̄)/n(n − 1) if debiased.
func meanDistanceGradient[T dense.Float](c engine.Call, dst dense.Matrix[T], scale float64, x, y dense.Matrix[T], debiased bool) error {
	origin := engine.Middle(c.Arena, x)
	var means [2][]float64
	for s, sample := range [2]dense.Matrix[T]{x, y} {
		var err error
		if means[s], err = meanFrom(c, sample, origin); err != nil {
			return err
		}
	}
	n, own := float64(x.Rows), 0.0
	if debiased {
		own = 1 / (n - 1)
	}
	shared := floats.SubTo(means[1], means[0], means[1])
	floats.AddScaled(shared, own, means[0])
	first, second := magnitudeOf(2 / n).times(magnitudeOf(scale)).halves()
	return storeBands(c, dst, func(_ *engine.Arena, top int, band dense.Matrix[T]) {
		for i := range band.Rows {
			out := band.Row(i)
			for k, value := range x.Row(top + i) {
				out[k] = T((shared[k] - own*(float64(value)-float64(origin[k]))) * first * second)
			}
		}
	})
}

// meanFrom returns the mean of the rows of x, less origin.
func meanFrom[T dense.Float](c engine.Call, x dense.Matrix[T], origin []T) ([]float64, error) {
	if dense.SizeOf[T]() == 8 { // whose sums have no digits to spare for the distance from 0
		shifted := engine.TakeMatrix[T](c.Arena, x.Rows, x.Cols)
		if err := subtractRow(c, shifted, x, origin); err != nil {
			return nil, err
		}
		return scatter.Mean(c, shifted)
	}
	mean, err := scatter.Mean(c, x)
	for k := range mean {
		mean[k] -= float64(origin[k])
	}
	return mean, err
}
