package statistic

import (
	"cmp"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/kernel"
)

// Plan is a statistic that is summed a pair of row blocks at a time, perhaps on
// many machines. It holds what all pairs must agree on.
type Plan[T dense.Float] struct {
	Request
	// Sides has each kernel, with a few rows that stand for all. MMD has one side, the pooled samples.
	Sides []Sample[T]
	// Rows counts all rows, and Split those of MMD's first sample.
	Rows, Split int

	// constant says that one side is, which makes the statistic 0.
	constant bool

	// What earlier passes have found.
	stage    stage
	ladder   ladder
	offsets  [2][]float64
	scalings [2]*scaling
}

// stage is how much care a pass takes. A plan moves on whenever its sums prove too poor.
type stage int

const (
	quick     stage = iota // in the caller's precision
	careful                // in float64
	searching              // for scalings, instead of sums
	rescaled               // in float64, on kernels that are scaled into range
)

// AddSide adds a kernel and some of its rows, which must differ if any of all its rows do.
func (p *Plan[T]) AddSide(spec kernel.Spec, rows dense.Matrix[T]) {
	like := dense.New[T](min(rows.Rows, 64), rows.Cols)
	for k := range like.Rows {
		copy(like.Row(k), rows.Row(k*rows.Rows/like.Rows))
	}
	p.Sides, p.constant = append(p.Sides, Sample[T]{spec, like}), p.constant || Sample[T]{spec, rows}.constant()
	if kernel.NeedsDouble[T](spec) {
		p.stage = careful
	}
}

// Block is a run of rows, with a matrix for each side.
type Block[T dense.Float] struct {
	First int
	Sides []dense.Matrix[T]
}

// Sum returns the sums between two finite blocks, which are the same or do not overlap.
func (p *Plan[T]) Sum(c engine.Call, a, b Block[T]) (*Sums, error) {
	blocks, rows := []Block[T]{a, b}, float64(a.Sides[0].Rows)
	s := &Sums{Pairs: rows * float64(b.Sides[0].Rows)}
	if a.First == b.First {
		blocks, s.Pairs = blocks[:1], rows*(rows+1)/2
	}
	var err error
	switch {
	case p.constant:
	case p.stage == searching:
		s.scalings, err = p.search(c, blocks)
	case len(p.Sides) == 1 && p.Sides[0].Kernel.IsLinear():
		err = p.sumLinear(c, s, blocks)
	case p.stage == quick:
		err = sumBlocks[T](c, s, p, blocks)
	default:
		err = sumBlocks[float64](c, s, p, blocks)
	}
	if err == engine.ErrNotFinite {
		return &Sums{Pairs: s.Pairs, overflow: true}, nil
	}
	return s, err
}

// planSide is the Gram matrix of some rows of side s, computed in D. It overwrites them.
func planSide[D, T dense.Float](c engine.Call, p *Plan[T], s int, rows dense.Matrix[D]) (side[D], error) {
	spec, like := p.Sides[s].Kernel, converted[D](c.Arena, p.Sides[s].Data)
	if p.stage == rescaled {
		spec = applyScaling(p.scalings[s], spec, rows, like)
	}
	return kernelSide(c, spec, rows, like, p.stage != quick)
}

func converted[D, T dense.Float](a *engine.Arena, m dense.Matrix[T]) dense.Matrix[D] {
	return dense.Convert(engine.TakeMatrix[D](a, m.Rows, m.Cols), m)
}

// sumBlocks puts the blocks one below the other, and walks the part of their Gram matrices that lies between them.
func sumBlocks[D, T dense.Float](c engine.Call, sums *Sums, p *Plan[T], blocks []Block[T]) (err error) {
	height, width := blocks[0].Sides[0].Rows, blocks[len(blocks)-1].Sides[0].Rows
	left := (len(blocks) - 1) * engine.RoundUp(height, engine.Unit)
	var sides [2]side[D]
	for s := range p.Sides {
		rows := engine.TakeMatrix[D](c.Arena, left+width, p.Sides[s].Data.Cols)
		for k, block := range blocks {
			dense.Convert(rows.View(k*left, 0, block.Sides[s].Rows, rows.Cols), block.Sides[s])
		}
		for i := height; i < left; i++ {
			copy(rows.Row(i), rows.Row(0))
		}
		if sides[s], err = planSide(c, p, s, rows); err != nil {
			return err
		}
		if p.offsets[s] != nil {
			sides[s].offsets = engine.Zeros[D](c.Arena, rows.Rows)
			for k, block := range blocks {
				copy(sides[s].offsets[k*left:], engine.Rounded[D](c.Arena, p.offsets[s][block.First:][:block.Sides[s].Rows]))
			}
		}
	}
	grid := engine.NewGrid[D](height, width, sides[0].depth+sides[1].depth, len(blocks) == 1)
	grid.Left = left

	if len(p.Sides) == 1 {
		m := term[D]{grid: grid, fill: sides[0].fill}
		total, err := m.total(c, p.Debiased && grid.Upper)
		p.addTerm(sums, blocks, total)
		return cmp.Or(err, engine.Finite(total))
	}
	m, err := measurePart(c, &sides, grid, p.Debiased)
	if err != nil {
		return err
	}
	sums.products = m.products
	for k, block := range blocks {
		var values []float64
		for _, vector := range [4][]float64{m.sides[0].rows, m.sides[1].rows, m.sides[0].diagonal, m.sides[1].diagonal} {
			values = append(values, vector[k*left:][:block.Sides[0].Rows]...)
		}
		if _, err := engine.Largest(dense.Of(1, len(values), values)); err != nil {
			return err
		}
		sums.addMargins(block.First, values)
	}
	return engine.Finite(m.products[0].Value(), m.products[1].Value(), m.products[2].Value())
}

// Finish returns the statistic from the sums of all pairs of blocks. If they are
// not accurate enough it changes p instead, and all must be summed again.
func (p *Plan[T]) Finish(c engine.Call, sums *Sums) (value float64, done bool, err error) {
	switch {
	case p.constant:
		return 0, true, nil
	case sums.overflow:
		err = engine.ErrNotFinite
	case p.stage == searching:
		p.stage, p.scalings = rescaled, sums.scalings
		return 0, false, nil
	case len(p.Sides) == 1:
		value, err = p.finishDiscrepancy(sums)
		done = true
	case p.stage == quick:
		value, done, err = finishDependence[T](c, p, sums)
	default:
		value, done, err = finishDependence[float64](c, p, sums)
	}
	if needsCare(err) && (p.stage == quick || p.stage == careful && len(p.Sides) == 2) {
		p.stage, p.ladder, p.offsets = p.stage+1, ladder{}, [2][]float64{}
		return 0, false, nil
	}
	if err == nil && done {
		err = engine.Finite(value)
	}
	return value, done, err
}

func finishDependence[D, T dense.Float](c engine.Call, p *Plan[T], sums *Sums) (value float64, done bool, err error) {
	m, r := moments{products: sums.products, debiased: p.Debiased}, p.Request
	var sides [2]side[D]
	for s := range sides {
		if sides[s], err = planSide(c, p, s, converted[D](c.Arena, p.Sides[s].Data)); err != nil {
			return 0, false, err
		}
		if sides[s].n = p.Rows; p.offsets[s] != nil {
			sides[s].offsets = engine.Rounded[D](c.Arena, p.offsets[s])
		}
		rows, diagonal := engine.Zeros[float64](c.Arena, p.Rows), engine.Zeros[float64](c.Arena, p.Rows)
		for first, values := range sums.margins {
			count := len(values) / 4
			copy(rows[min(first, p.Rows):], values[s*count:][:count])
			copy(diagonal[min(first, p.Rows):], values[(2+s)*count:][:count])
		}
		m.sides[s] = margins{rows: rows, cols: rows, diagonal: diagonal}
	}
	m.finish(true)

	r.careful = p.stage != quick
	a, done, err := judge(c.Arena, &p.ladder, &m, &sides, r)
	for s, side := range sides {
		if p.stage == careful && err == nil && p.ladder.uncentered[s] < underflow[float64]() {
			err = errImprecise
		} else if p.stage == rescaled {
			a.exponent += p.scalings[s].exponent
		}
		if p.offsets[s] = nil; side.offsets != nil {
			p.offsets[s] = dense.Widen(dense.Of(1, p.Rows, side.offsets)).Data
		}
	}
	return a.statistic(p.Rows, p.Sides[0].Kernel, p.Sides[1].Kernel, r), done, err
}
