package statistic

import (
	"math"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/kernel"
	"github.com/fairkl/fairkl-go/internal/lowrank"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// DependenceGradient is Dependence that also writes its gradient with respect to
// x's rows to dst. x's kernel is Differentiable.
func DependenceGradient[T dense.Float](c engine.Call, dst dense.Matrix[T], x, y Sample[T], r Request) (float64, error) {
	if x.constant() || y.constant() {
		storeZeros(dst)
		return Dependence(c, x, y, r)
	}
	samples, g := [2]Sample[T]{x, y}, dependenceGradient[T]{Request: r, dst: dst, gain: powerOfTwo(0)}
	for s := range samples {
		if spec := &samples[s].Kernel; spec.IsLinear() {
			if !r.Normalized {
				g.gain = g.gain.times(magnitudeOf(spec.Scale))
			}
			spec.Scale = 1
		}
	}
	mark := c.Arena.Mark()
	a, err := alignment{}, errImprecise
	if !kernel.NeedsDouble[T](x.Kernel) && !kernel.NeedsDouble[T](y.Kernel) {
		a, err = differentiate(c, g, samples)
	}
	if needsCare(err) {
		c.Arena.Rewind(mark)
		a, err = differentiateCarefully(c, g, samples)
	}
	if err != nil {
		return 0, err
	}
	value := a.statistic(x.Data.Rows, x.Kernel, y.Kernel, r)
	return value, engine.Finite(value)
}

// dependenceGradient is a gradient that is wanted, and what has been scaled on the way to it.
type dependenceGradient[F dense.Float] struct {
	Request
	dst dense.Matrix[F]
	// The true gradient is gain times that for the samples at hand, and HSIC's 2^exponent times more.
	gain     magnitude
	exponent float64
}

// weights says that the gradient is factor·Σⱼ (l·L̃ + k·K̃)ᵢⱼ·∂k(xᵢ, xⱼ). Each of
// the two terms has a mean square of at most 1.
type weights struct {
	l, k   float64
	factor magnitude
}

// weights returns those for a, and whether the gradient is other than 0.
func (g *dependenceGradient[F]) weights(a alignment) (w weights, sloped bool) {
	// Kernels too faint even to align with themselves have no slope either.
	faint := alignment{kl: 1, kk: 1, ll: 1, exponent: g.exponent}.value(1, Request{Normalized: true}) == 0
	if a.ll == 0 || g.Normalized && a.kk == 0 || faint {
		return w, false
	}
	n, k, l := float64(g.dst.Rows), math.Sqrt(a.kk), math.Sqrt(a.ll)
	w = weights{l: n / l, factor: g.gain.times(magnitudeOf(2 / n))}
	if g.Normalized {
		w.k, w.factor = -a.kl/k/l*n/k, w.factor.over(magnitudeOf(k))
		return w, true
	}
	pairs := n * n
	if g.Debiased {
		pairs = n * (n - 3)
	}
	w.factor = w.factor.times(magnitudeOf(l / pairs)).times(powerOfTwo(g.exponent))
	return w, true
}

// differentiateCarefully works in float64, on kernels that are scaled into range.
func differentiateCarefully[T dense.Float](c engine.Call, g dependenceGradient[T], samples [2]Sample[T]) (alignment, error) {
	var scaled [2]Sample[float64]
	for s, sample := range samples {
		scaled[s] = Sample[float64]{sample.Kernel, engine.Widen(c.Arena, sample.Data)}
		e, err := rescale(c, &scaled[s], g.Debiased)
		if err != nil {
			return alignment{}, err
		}
		g.exponent += e
	}
	before, _ := engine.Largest(samples[0].Data)
	after, _ := engine.Largest(scaled[0].Data)
	g.gain, g.careful = g.gain.times(magnitudeOf(after)).over(magnitudeOf(before)), true
	a, err := differentiate(c, g, scaled)
	a.exponent = g.exponent
	return a, err
}

// differentiate takes the cheapest of feature space, factors and tiles.
func differentiate[F, T dense.Float](c engine.Call, g dependenceGradient[F], samples [2]Sample[T]) (alignment, error) {
	x, y := samples[0], samples[1]
	if x.Kernel.IsLinear() && y.Kernel.IsLinear() && featureSpaceIsCheaper(x.Data.Rows, x.Data.Cols, y.Data.Cols, g.Request) {
		if a, err := differentiateFeatures(c, g, x.Data, y.Data); err != errImprecise || !g.careful {
			return a, err
		}
	} else if !g.careful {
		if a, err := differentiateFactors(c, g, samples, gradientCost*alignmentCycles(samples, g.Request)); err != lowrank.ErrTooCostly {
			return a, err
		}
	}
	return differentiateTiles(c, g, samples)
}

// differentiateTiles walks the matrices once to center them, and once more to pull.
func differentiateTiles[F, T dense.Float](c engine.Call, g dependenceGradient[F], samples [2]Sample[T]) (a alignment, err error) {
	const valueShare = 0.4
	x := samples[0]
	p, err := newPulls(c.Arena, x.Kernel, x.Data)
	if err == nil && samples[1].Kernel.IsLinear() {
		_, err = engine.Largest(samples[1].Data) // or NaN would show only after a whole walk
	}
	if err != nil {
		return a, err
	}
	needed := [2]bool{g.Normalized || x.Kernel.Kind == kernel.Gaussian, true} // in the second walk
	var sides [2]side[T]
	var recall [2]filler[T]
	for s, sample := range samples {
		if sides[s], err = kernelSide(c, sample.Kernel, sample.Data, sample.Data, g.careful); err != nil {
			return a, err
		}
		if recall[s] = sides[s].fill; needed[s] && sides[s].worthKeeping() {
			recall[s] = sides[s].keep(c.Arena)
		}
	}
	if a, err = centerTiles(c.Part(0, valueShare), &sides, g.Request); err != nil {
		return a, err
	}
	w, sloped := g.weights(a)
	if !sloped {
		storeZeros(g.dst)
		return a, c.Checkpoint(1)
	}

	n := x.Data.Rows
	tiles := weightedSlopes[T]{l: recall[1], lScale: T(w.l), kScale: T(w.k), offsets: engine.Take[T](c.Arena, n)}
	if needed[0] {
		tiles.k = recall[0]
	}
	for i := range tiles.offsets {
		tiles.offsets[i] = T(w.l*float64(sides[1].offsets[i]) + w.k*float64(sides[0].offsets[i]))
	}
	if err := tiles.prepareSlopes(c.Part(valueShare, 1), x, sides[0].lessMargins); err != nil {
		return a, err
	}
	grid := engine.NewGrid[T](n, n, sides[0].depth+sides[1].depth, true)
	grid.Cycles *= 2
	if _, err := p.add(c.Part(valueShare, 1), x.Data, grid, tiles.weigh, g.Debiased); err != nil {
		return a, err
	}
	return a, storePulls(c, g.dst, p, w.factor)
}

// centerTiles is alignTiles that leaves in each side the offsets that center it.
// L keeps its norm where K is constant, since HSIC has a slope there.
func centerTiles[T dense.Float](c engine.Call, sides *[2]side[T], r Request) (alignment, error) {
	var l ladder
	a, m, err := climb(c, &l, sides, r)
	if err != nil {
		return a, err
	}
	for s := range sides {
		sides[s].removeRowEffects(c.Arena, m.sides[s], r.Debiased)
	}
	if ll := m.centered(2); !onlyRounding(l.uncentered[1], ll) {
		a.ll = ll
	}
	return a, nil
}

// weightedSlopes is the matrix (lScale·L + kScale·K − offsets) ∘ slopes.
type weightedSlopes[T dense.Float] struct {
	l, k           filler[T] // k is nil if it is not needed
	lScale, kScale T
	offsets        []T // for each row and each column

	// A slope is max(entry + shift, least), for an entry of slopes or, if that is nil, of K.
	slopes       filler[T]
	shift, least T
}

func (w *weightedSlopes[T]) prepareSlopes(c engine.Call, x Sample[T], lessMargins bool) error {
	switch {
	case x.Kernel.Kind == kernel.Gaussian && !lessMargins:
		w.shift = slopeShift[T](kernel.NewSurvey(x.Kernel, x.Data, x.Data))
	case x.Kernel.IsLinear():
		w.shift, w.least = T(math.Inf(-1)), 1
	default:
		m, err := kernel.Prepare(c, slopeOf(x.Kernel), x.Data, x.Data)
		w.slopes, w.least = m.Entries, T(math.Inf(-1))
		return err
	}
	return nil
}

func (w *weightedSlopes[T]) weigh(_ []float64, tile dense.Matrix[T], at engine.Rect, a *engine.Arena) {
	defer a.Rewind(a.Mark())
	// The scale of a matrix that is not needed is 0, so any other will do for it.
	fillOr := func(fill filler[T], other dense.Matrix[T]) dense.Matrix[T] {
		if fill != nil {
			other = engine.Scratch[T](engine.Take[T](a, engine.TileSize[T](at))).For(at)
			fill(other, at, a)
		}
		return other
	}
	w.l(tile, at, a)
	k := fillOr(w.k, tile)
	simd.For[T]().Weigh(tile, w.lScale, k, w.kScale, w.offsets[at.I:], w.offsets[at.J:], fillOr(w.slopes, k), w.shift, w.least)
}
