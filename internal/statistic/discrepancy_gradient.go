package statistic

import (
	"gonum.org/v1/gonum/floats"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/kernel"
	"github.com/fairkl/fairkl-go/internal/lowrank"
)

// DiscrepancyGradient is Discrepancy that also writes its gradient with respect
// to x to dst. spec is Differentiable.
func DiscrepancyGradient[T dense.Float](c engine.Call, dst dense.Matrix[T], spec kernel.Spec, x, y dense.Matrix[T], debiased bool) (float64, error) {
	const valueShare = 0.4
	mark := c.Arena.Mark()
	value, err := Discrepancy(c.Part(0, valueShare), spec, x, y, debiased)
	if err != nil {
		return 0, err
	}
	c = c.Part(valueShare, 1)
	c.Arena.Rewind(mark)
	switch {
	case spec.IsConstant():
		storeZeros(dst)
		return value, nil
	case spec.IsLinear():
		return value, meanDistanceGradient(c, dst, spec.Scale, x, y, debiased)
	}
	if err := pullFactorsApart(c, dst, spec, x, y, debiased, tileCycles[T](x.Rows+y.Rows, x.Cols)); err != lowrank.ErrTooCostly {
		return value, err
	}
	err = errImprecise
	if !kernel.NeedsDouble[T](spec) {
		err = pullApart(c, dst, spec, x, y, debiased)
	}
	if needsCare(err) && dense.SizeOf[T]() == 4 {
		c.Arena.Rewind(mark)
		err = pullApart(c, dst, spec, engine.Widen(c.Arena, x), engine.Widen(c.Arena, y), debiased)
	}
	return value, err
}

// pullApart takes the pulls of y on x from those of x on itself.
func pullApart[F, T dense.Float](c engine.Call, dst dense.Matrix[F], spec kernel.Spec, x, y dense.Matrix[T], debiased bool) error {
	if spec.Kind == kernel.Polynomial && dense.SizeOf[T]() == 4 && kernel.NewSurvey(slopeOf(spec), x, y).Range < 0x1p-80 {
		return errImprecise
	}
	across, err := kernel.Prepare(c, slopeOf(spec), x, y)
	if err != nil {
		return err
	}
	within, _ := across.Within()
	p, err := newPulls(c.Arena, spec, x, y)
	if err != nil {
		return err
	}
	own, other := engine.NewGrid[T](x.Rows, x.Rows, x.Cols, true), engine.NewGrid[T](x.Rows, y.Rows, x.Cols, false)
	ownPairs, otherPairs := pairCount(own.Shape, debiased), pairCount(other.Shape, false)
	share := ownPairs / (ownPairs + 2*otherPairs)
	if err := p.add(c.Part(0, share), x, own, within.Entries, debiased); err != nil {
		return err
	}
	floats.Scale(-otherPairs/ownPairs, p.sums.Data)
	if err := p.add(c.Part(share, 1), y, other, across.Entries, false); err != nil {
		return err
	}
	return storePulls(c, dst, p, magnitudeOf(-2/otherPairs))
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
		return meanRow(c, shifted)
	}
	mean, err := meanRow(c, x)
	for k := range mean {
		mean[k] -= float64(origin[k])
	}
	return mean, err
}
