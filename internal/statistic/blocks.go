package statistic

import (
	"cmp"
	"errors"
	"math"

	"github.com/fairkl/fairkl-go/internal/compensated"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/kernel"
)

// ErrFaint says that a kernel's entries are too small for sums in float64.
var ErrFaint = errors.New("faint")

// Plan is a statistic that is summed a pair of row blocks at a time, perhaps on
// many machines. It holds what all pairs must agree on.
type Plan[T dense.Float] struct {
	Request
	// Sides has each kernel, with a few rows that stand for all. MMD has one side, the pooled samples.
	Sides []Sample[T]
	// Rows counts all rows, and Split those of MMD's first sample.
	Rows, Split int

	// What earlier passes have found.
	double  bool
	ladder  ladder
	offsets [2][]float64
}

// Block is a run of rows, with a matrix for each side.
type Block[T dense.Float] struct {
	First int
	Sides []dense.Matrix[T]
}

// Sums is what some pairs of blocks add to a statistic.
type Sums struct {
	// Pairs counts the pairs i ≤ j of rows that went in.
	Pairs float64
	// products is as in moments or, for MMD, the sums of Kxx, Kyy and Kxy.
	products [3]compensated.Total
	// margins has for each block, by its first row, both sides' row sums and then their diagonals.
	margins  map[int][]float64
	overflow bool
}

// Merge adds other to s. It fails if they cut the rows differently.
func (s *Sums) Merge(other *Sums) (ok bool) {
	for first, values := range other.margins {
		if own, found := s.margins[first]; found && len(own) != len(values) {
			return false
		}
	}
	s.Pairs, s.overflow = s.Pairs+other.Pairs, s.overflow || other.overflow
	for p, product := range other.products {
		s.products[p].Add(product.Value())
	}
	for first, values := range other.margins {
		s.addMargins(first, values)
	}
	return true
}

func (s *Sums) addMargins(first int, values []float64) {
	if s.margins == nil {
		s.margins = map[int][]float64{}
	}
	if s.margins[first] == nil {
		s.margins[first] = make([]float64, len(values))
	}
	engine.Add(s.margins[first], values)
}

// Sum returns the sums between two finite blocks, which are the same or do not overlap.
func (p *Plan[T]) Sum(c engine.Call, a, b Block[T]) (*Sums, error) {
	blocks, rows := []Block[T]{a, b}, float64(a.Sides[0].Rows)
	s := &Sums{Pairs: rows * float64(b.Sides[0].Rows)}
	if a.First == b.First {
		blocks, s.Pairs = blocks[:1], rows*(rows+1)/2
	}
	sumIn := sumBlocks[T, T]
	if p.inDouble() {
		sumIn = sumBlocks[float64, T]
	}
	err := sumIn(c, s, p, blocks)
	if err == engine.ErrNotFinite {
		return &Sums{Pairs: s.Pairs, overflow: true}, nil
	}
	return s, err
}

func (p *Plan[T]) inDouble() bool {
	return p.double || kernel.NeedsDouble[T](p.Sides[0].Kernel) || kernel.NeedsDouble[T](p.Sides[len(p.Sides)-1].Kernel)
}

// planSide is the Gram matrix of some rows of side s, computed in D.
func planSide[D, T dense.Float](c engine.Call, p *Plan[T], s int, rows dense.Matrix[D]) (side[D], error) {
	return kernelSide(c, p.Sides[s].Kernel, rows, converted[D](c.Arena, p.Sides[s].Data), p.inDouble())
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
		if sample := p.sampleOf(blocks[0]); sample != p.sampleOf(blocks[len(blocks)-1]) {
			sums.products[2].Add(total)
		} else {
			sums.products[sample].Add(total * float64(len(blocks)))
		}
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

func (p *Plan[T]) sampleOf(block Block[T]) int {
	if block.First < p.Split {
		return 0
	}
	return 1
}

// Finish returns the statistic from the sums of all pairs of blocks. If they are
// not accurate enough it changes p instead, and all must be summed again.
func (p *Plan[T]) Finish(c engine.Call, sums *Sums) (value float64, done bool, err error) {
	switch {
	case sums.overflow:
		err = engine.ErrNotFinite
	case len(p.Sides) == 1:
		value, err = p.finishDiscrepancy(sums)
		done = true
	case p.inDouble():
		value, done, err = finishDependence[float64](c, p, sums)
	default:
		value, done, err = finishDependence[T](c, p, sums)
	}
	if needsCare(err) && !p.inDouble() {
		p.double, p.ladder, p.offsets = true, ladder{}, [2][]float64{}
		return 0, false, nil
	}
	return value, done && err == nil, err
}

func (p *Plan[T]) finishDiscrepancy(sums *Sums) (value float64, err error) {
	spec, like, n, m := p.Sides[0].Kernel, p.Sides[0].Data, p.Split, p.Rows-p.Split
	for i, shape := range [3]engine.Shape{{Rows: n, Cols: n}, {Rows: m, Cols: m}, {Rows: n, Cols: m}} {
		value += termWeights[i] * sums.products[i].Value() / pairCount(shape, p.Debiased && i < 2)
	}
	if spec.IsLinear() {
		value *= spec.Scale
	}
	if survey := kernel.NewSurvey(kernel.UpToMargins(spec, like), like, like); !p.inDouble() && (lacksDigits[T](survey) || errorsAgree(value, survey, like, like)) {
		return 0, errImprecise
	}
	if !p.Debiased && spec.IsPositive() {
		value = max(value, 0)
	}
	return value, engine.Finite(value)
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

	r.careful = p.inDouble()
	a, done, err := judge(c.Arena, &p.ladder, &m, &sides, r)
	for s, side := range sides {
		// One machine would rescale such a kernel, which takes a search of all pairs.
		if r.careful && err == nil && p.ladder.uncentered[s] < underflow[float64]() && !p.Sides[s].constant() {
			err = ErrFaint
		}
		if p.offsets[s] = nil; side.offsets != nil {
			p.offsets[s] = dense.Widen(dense.Of(1, p.Rows, side.offsets)).Data
		}
	}
	if value = a.statistic(p.Rows, p.Sides[0].Kernel, p.Sides[1].Kernel, r); err == nil && math.IsInf(value, 0) {
		err = engine.ErrNotFinite
	}
	return value, done, err
}
