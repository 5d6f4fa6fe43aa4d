package statistic

import (
	"slices"

	"github.com/fairkl/fairkl-go/internal/compensated"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/kernel"
	"github.com/fairkl/fairkl-go/internal/scatter"
	"github.com/fairkl/fairkl-go/internal/simd"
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
		inFeatures += scatterCost(layers[k], layers[l], k == l)
		if perEntry++; k == l {
			perEntry += float64(layers[k].Data.Cols) + tileOverhead/2
		}
	}
	linear := !slices.ContainsFunc(layers, func(s Sample[T]) bool { return !s.Kernel.IsLinear() })
	if linear && inFeatures < float64(layers[0].Data.Rows)*perEntry/2 {
		return alignLayerFeatures(c, layers, plan, r)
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
func scatterCost[T dense.Float](x, y Sample[T], same bool) float64 {
	lanes := simd.For[T]().Lanes
	cost := float64(engine.RoundUp(x.Data.Cols, lanes)) * float64(engine.RoundUp(y.Data.Cols, lanes))
	if same {
		return cost / 2
	}
	return cost
}

// alignLayerFeatures is alignFeatures for many layers.
func alignLayerFeatures[T dense.Float](c engine.Call, layers []Sample[T], plan layerPairs, r Request) (dense.Matrix[float64], error) {
	products, sides := plan.newProducts(c.Arena), make([]engine.Columns[T], len(layers))
	for k, layer := range layers {
		mean, err := scatter.Mean(c, layer.Data)
		if err != nil {
			return products, err
		}
		sides[k] = engine.Columns[T]{Matrix: layer.Data, Shift: engine.Rounded[T](c.Arena, mean)}
	}
	rests, err := layerScatterNorms(c, products, sides, plan)
	if err != nil {
		return products, err
	}

	diagonals, heavy := make([][]float64, len(layers)), make([]bool, len(layers))
	for k, side := range sides {
		norm := products.Row(k)[k]
		if r.Debiased {
			if diagonals[k], err = scatter.Spreads(c.Part(1, 1), side.Matrix, side.Shift, rests[k]); err != nil {
				return products, err
			}
			heavy[k] = norm > HarmlessDiagonal[T]()*lessDiagonals(norm, diagonals[k], diagonals[k])
		}
		if !r.careful && (heavy[k] || norm < underflow[T]()) {
			return products, errImprecise
		}
	}
	for k, l := range plan.all {
		if product := &products.Row(k)[l]; heavy[k] || heavy[l] { // one row outweighs the others
			mark := c.Arena.Mark()
			a, err := align(c, [2]Sample[T]{layers[k], layers[l]}, r)
			if c.Arena.Rewind(mark); err != nil {
				return products, err
			}
			*product = a.kl
		} else if r.Debiased {
			*product = lessDiagonals(*product, diagonals[k], diagonals[l])
		}
	}
	return products, engine.Finite(products.Data...)
}

// layerScatterNorms is scatter.Norms for the wanted pairs of many sides.
func layerScatterNorms[T dense.Float](c engine.Call, norms dense.Matrix[float64], sides []engine.Columns[T], plan layerPairs) (rests [][]float64, err error) {
	totals, first := make([]compensated.Total, len(norms.Data)), 0
	visit := func(k, l, i, j int, row []float64) {
		totals[(first+k)*plan.count+first+l].Add(scatter.Squares(row, k == l, i == j))
	}
	if plan.within {
		rests, err = scatter.Visit(c, sides, 0, visit)
	} else {
		const across = 0.8 // of the progress
		if 0 < plan.split && plan.split < plan.count {
			_, err = scatter.Visit(c.Part(0, across), sides, plan.split, visit)
		}
		for ; first < plan.count && err == nil; first++ {
			part, mark := c.Part(across, 1).Part(float64(first)/float64(plan.count), float64(first+1)/float64(plan.count)), c.Arena.Mark()
			var own [][]float64
			own, err = scatter.Visit(part, sides[first:][:1], 0, visit)
			rests = append(rests, slices.Clone(own[0]))
			c.Arena.Rewind(mark)
		}
	}
	for i, t := range totals {
		norms.Data[i] = t.Value()
	}
	return rests, err
}

// alignLayerTiles is alignTiles for many sides.
func alignLayerTiles[T dense.Float](c engine.Call, sides []side[T], plan layerPairs, r Request) (dense.Matrix[float64], error) {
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
			switch again, err := s.review(c.Arena, sums[k], shrinkage{uncentered[k], raw.Row(k)[k], *norm}, pass, r); {
			case err != nil:
				return products, err
			case again:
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
