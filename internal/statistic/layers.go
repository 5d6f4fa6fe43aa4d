package statistic

import (
	"slices"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/kernel"
)

// layerPairs says which inner products of count layers are wanted: each with
// itself, and those before split with those after or, if within, with each other.
type layerPairs struct {
	count, split int
	within       bool
}

// partners returns the first of the later layers, up to the last, that layer k is paired with.
func (p layerPairs) partners(k int) int {
	switch {
	case p.within:
		return k + 1
	case k < p.split:
		return p.split
	}
	return p.count
}

// all visits the pairs k ≤ l.
func (p layerPairs) all(yield func(k, l int) bool) {
	for k := range p.count {
		if !yield(k, k) {
			return
		}
		for l := p.partners(k); l < p.count; l++ {
			if !yield(k, l) {
				return
			}
		}
	}
}

func (p layerPairs) newProducts(a *engine.Arena) dense.Matrix[float64] {
	return dense.Of(p.count, p.count, engine.Zeros[float64](a, p.count*p.count))
}

// alignLayers returns the wanted inner products of centered Gram matrices, in an
// upper triangle, and the exponent of each matrix's unit. No layer is constant.
func alignLayers[T dense.Float](c engine.Call, layers []Sample[T], plan layerPairs, debiased bool) (products dense.Matrix[float64], exponents []float64, err error) {
	if len(layers) == 0 {
		return products, nil, c.Checkpoint(1)
	}
	exponents = engine.Zeros[float64](c.Arena, len(layers))
	r, mark := Request{Debiased: debiased, Normalized: true}, c.Arena.Mark()
	if !slices.ContainsFunc(layers, func(s Sample[T]) bool { return kernel.NeedsDouble[T](s.Kernel) }) {
		if products, err = alignLayersOnce(c, layers, plan, r); !needsCare(err) {
			return products, exponents, err
		}
	}
	c.Arena.Rewind(mark)
	scaled := make([]Sample[float64], len(layers))
	for k, layer := range layers {
		scaled[k] = Sample[float64]{layer.Kernel, engine.Widen(c.Arena, layer.Data)}
		if exponents[k], err = rescale(c.Aside(), &scaled[k], debiased); err != nil {
			return products, nil, err
		}
	}
	r.careful = true
	products, err = alignLayersOnce(c, scaled, plan, r)
	return products, exponents, err
}

// alignLayersOnce takes the cheaper of feature space and tiles.
func alignLayersOnce[T dense.Float](c engine.Call, layers []Sample[T], plan layerPairs, r Request) (dense.Matrix[float64], error) {
	var inFeatures, perEntry float64
	for k, l := range plan.all {
		inFeatures += scatterCost(layers, k, l)
		if perEntry++; k == l {
			perEntry += float64(layers[k].Data.Cols) + tileOverhead/2
		}
	}
	linear := !slices.ContainsFunc(layers, func(s Sample[T]) bool { return !s.Kernel.IsLinear() })
	if linear && inFeatures < float64(layers[0].Data.Rows)*perEntry/2 {
		return alignLayerFeatures(c, layers, plan, r, inFeatures)
	}
	sides := make([]side[T], len(layers))
	for k, layer := range layers {
		var err error
		if sides[k], err = kernelSide(c, layer.Kernel, layer.Data, layer.Data, r.careful); err != nil {
			return dense.Matrix[float64]{}, err
		}
	}
	return alignLayerTiles(c, sides, plan, r)
}

// scatterCost returns the multiply-adds for each row of two layers in feature space.
func scatterCost[T dense.Float](layers []Sample[T], k, l int) float64 {
	const packing = 16 // what a column costs before it is multiplied
	x, y := float64(layers[k].Data.Cols), float64(layers[l].Data.Cols)
	if k == l {
		return x*x/2 + packing*x
	}
	return x*y + packing*(x+y)
}

// alignLayerFeatures is alignFeatures for many layers, whose scatterCosts add up to cost.
func alignLayerFeatures[T dense.Float](c engine.Call, layers []Sample[T], plan layerPairs, r Request, cost float64) (products dense.Matrix[float64], err error) {
	products = plan.newProducts(c.Arena)
	var done float64
	step := func(k, l int) engine.Call {
		from := done
		done += scatterCost(layers, k, l)
		return c.Part(from/cost, done/cost)
	}

	sides, diagonals, heavy := make([]engine.Columns[T], len(layers)), make([][]float64, len(layers)), make([]bool, len(layers))
	for k, layer := range layers {
		mean, err := meanRow(c.Part(done/cost, 1), layer.Data)
		if err != nil {
			return products, err
		}
		sides[k] = engine.Columns[T]{Matrix: layer.Data, Shift: rounded[T](c.Arena, mean)}
		mark := c.Arena.Mark()
		norms, rests, err := scatterNorms(step(k, k), [2]engine.Columns[T]{sides[k]}, true)
		if err != nil {
			return products, err
		}
		rest, norm := slices.Clone(rests[0]), norms[1]
		if c.Arena.Rewind(mark); r.Debiased {
			if diagonals[k], err = spreads(c.Part(done/cost, 1), layer.Data, sides[k].Shift, rest); err != nil {
				return products, err
			}
			norm = lessDiagonals(norm, diagonals[k], diagonals[k])
		}
		products.Row(k)[k], heavy[k] = norm, norms[1] > harmlessDiagonal[T]()*norm
		if !r.careful && (heavy[k] || !(norms[1] >= underflow[T]()) || engine.Finite(norm) != nil) {
			return products, errImprecise
		}
	}

	for k, l := range plan.all {
		mark, product := c.Arena.Mark(), &products.Row(k)[l]
		switch {
		case heavy[k] || heavy[l]: // one row outweighs the others
			var a alignment
			part := c.Part(done/cost, done/cost)
			if k != l {
				part = step(k, l)
			}
			a, err = align(part, [2]Sample[T]{layers[k], layers[l]}, r)
			*product = a.kl
		case k != l:
			var norms [3]float64
			norms, _, err = scatterNorms(step(k, l), [2]engine.Columns[T]{sides[k], sides[l]}, false)
			if *product = norms[0]; r.Debiased {
				*product = lessDiagonals(norms[0], diagonals[k], diagonals[l])
			}
		}
		if c.Arena.Rewind(mark); err != nil {
			return products, err
		}
	}
	return products, engine.Finite(products.Data...)
}

// alignLayerTiles is alignTiles for many sides.
func alignLayerTiles[T dense.Float](c engine.Call, sides []side[T], plan layerPairs, r Request) (dense.Matrix[float64], error) {
	harmless := dense.Pick[T, float64](8, 256)
	const mostPasses = 3

	products, uncentered := plan.newProducts(c.Arena), make([]float64, len(sides))
	for pass := 1; ; pass++ {
		raw, sums, err := measureLayers(c, sides, plan, r.Debiased)
		if err != nil {
			return products, err
		}
		for k, l := range plan.all {
			products.Row(k)[l] = centeredProduct(raw.Row(k)[l], sums[k], sums[l], r.Debiased)
		}
		if err := engine.Finite(products.Data...); err != nil {
			return products, err
		}
		settled := true
		for k := range sides {
			s, norm := &sides[k], &products.Row(k)[k]
			if pass == 1 {
				uncentered[k] = raw.Row(k)[k]
			}
			switch {
			case !r.careful && !s.trusted(uncentered[k], *norm):
				return products, errImprecise
			case s.steep && uncentered[k] < s.faint:
				return products, engine.ErrNotFinite
			case raw.Row(k)[k] > harmless**norm && pass < mostPasses:
				s.removeRowEffects(c.Arena, sums[k], r.Debiased)
				settled = false
			case onlyRounding(uncentered[k], *norm):
				*norm = 0
			}
		}
		if settled {
			return products, nil
		}
	}
}
