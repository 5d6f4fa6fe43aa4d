package learn

import (
	"cmp"
	"slices"
	"sync/atomic"

	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/kernel"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// Neighbors classifies a row by the training rows nearest to it in a kernel's
// feature space, where the squared distance is k(x, x) + k(y, y) − 2k(x, y).
type Neighbors[F fairkl.Float] struct {
	training sample[F]
	classes  classes
	codes    []int
	count    int
	// ranked is the kernel or, if plain, a distance that gives the same order with more digits.
	ranked kernel.Spec
	plain  bool
}

func newNeighbors[F fairkl.Float](s sample[F], labels []int, count int) *Neighbors[F] {
	m := &Neighbors[F]{training: s, count: count}
	m.classes, m.codes = encode(labels)
	if m.ranked, m.plain = kernel.PlainDistance(s.kernel.Spec(), s.rows); !m.plain {
		m.ranked = s.kernel.Spec()
	}
	return m
}

// FitNeighbors returns the classifier in which the count nearest rows of x vote with their labels.
func FitNeighbors[F fairkl.Float](k fairkl.Kernel, x fairkl.Matrix[F], labels []int, count int, opts ...fairkl.Option) (*Neighbors[F], error) {
	problems := cmp.Or(sameRows(x.Rows, "labels", len(labels)), atMostRows("count", count, x.Rows))
	return run(opts, inputs(x), problems, func(c call[F]) (*Neighbors[F], error) {
		s, err := newSample(c, k, x)
		return newNeighbors(s, labels, count), err
	})
}

// Classes returns the distinct training labels, in rising order.
func (m *Neighbors[F]) Classes() []int { return slices.Clone(m.classes) }

// Predict returns the most common label among each row's neighbours, the lowest in a tie.
func (m *Neighbors[F]) Predict(x fairkl.Matrix[F], opts ...fairkl.Option) ([]int, error) {
	nearest, err := m.Nearest(x, opts...)
	if err != nil {
		return nil, err
	}
	labels, votes := make([]int, x.Rows), make([]int, len(m.classes))
	for i, places := range nearest {
		winner := m.codes[places[0]]
		for _, place := range places {
			code := m.codes[place]
			if votes[code]++; cmp.Or(votes[code]-votes[winner], winner-code) > 0 {
				winner = code
			}
		}
		for _, place := range places {
			votes[m.codes[place]] = 0
		}
		labels[i] = m.classes[winner]
	}
	return labels, nil
}

// Nearest returns, for each row of x, the indices of its neighbours among the
// training rows. The nearest comes first, and in a tie the lower index.
func (m *Neighbors[F]) Nearest(x fairkl.Matrix[F], opts ...fairkl.Option) ([][]int, error) {
	return run(opts, inputs(x), m.training.accepts("x", x), func(c call[F]) ([][]int, error) {
		if err := c.Fits(x.Rows, m.count*dense.Pick[F](2, 1)); err != nil {
			return nil, err
		}
		nearest, queries := slices.Collect(slices.Chunk(make([]int, x.Rows*m.count), m.count)), dense.Matrix[F](x)
		if !kernel.NeedsDouble[F](m.ranked) {
			if err := search(c.Engine, nearest, m.ranked, m.plain, queries, m.training.rows); err != engine.ErrNotFinite || dense.SizeOf[F]() == 8 {
				return nearest, err
			}
		}
		return nearest, search(c.Engine, nearest, m.ranked, m.plain, engine.Widen(c.Engine.Arena, queries), engine.Widen(c.Engine.Arena, m.training.rows))
	})
}

// search ranks the rows y by a plain distance, or else by k(y, y)/2 − k(x, y), a tile at a time.
func search[F fairkl.Float](c engine.Call, nearest [][]int, spec kernel.Spec, plain bool, x, y dense.Matrix[F]) (err error) {
	var offsets []F
	if !plain {
		if offsets, err = halfDiagonal(c.Aside(), spec, y); err != nil {
			return err
		}
	}
	m, err := kernel.Prepare(c, spec, x, y)
	if err != nil {
		return err
	}
	grid := engine.NewGrid[F](x.Rows, y.Rows, spec.Depth(x.Cols), false)
	grid.Block = engine.Shape{Rows: grid.Tile.Rows, Cols: y.Rows}
	routines, zeros := simd.For[F](), engine.Zeros[F](c.Arena, grid.Tile.Rows)
	var overflowed atomic.Bool
	err = engine.Each(c, grid.Work(), engine.Func(func(t engine.Task) {
		band, scratch := grid.At(t.Index), engine.NewScratch[F](t.Arena, &grid)
		rankings := make([]ranking, band.Rows)
		for i := range rankings {
			rankings[i] = newRanking(t.Arena, nearest[band.I+i])
		}
		for at := range band.Tiles {
			tile := scratch.For(at)
			if m.Entries(tile, at, t.Arena); offsets != nil {
				routines.Offset(tile, tile, 0, -1, zeros, offsets[at.J:])
			}
			for i := range rankings {
				least, _ := routines.Extremes(tile.View(i, 0, 1, at.Cols))
				if r := &rankings[i]; -float64(least) > r.bar() {
					admit(r, tile.Row(i), at.J)
				} else if least != least {
					overflowed.Store(true)
				}
			}
		}
	}))
	if err = cmp.Or(err, m.Fault()); err == nil && overflowed.Load() {
		return engine.ErrNotFinite
	}
	return err
}

// admit offers r the distances to the rows from first on.
func admit[F fairkl.Float](r *ranking, distances []F, first int) {
	bar := F(-r.bar())
	for j, distance := range distances {
		if distance < bar {
			r.insert(-float64(distance), first+j)
			bar = F(-r.bar())
		}
	}
}

// halfDiagonal returns −k(y, y)/2 for each row, less the greatest of them. A
// constant diagonal then adds nothing to small entries, and takes none of their digits.
func halfDiagonal[F fairkl.Float](c engine.Call, spec kernel.Spec, y dense.Matrix[F]) ([]F, error) {
	const side = engine.Unit / 2
	diagonal, square := dense.Of(1, y.Rows, engine.Take[F](c.Arena, y.Rows)), engine.TakeMatrix[F](c.Arena, side, side)
	for top, mark := 0, c.Arena.Mark(); top < y.Rows; top += side {
		rows := y.View(top, 0, min(side, y.Rows-top), y.Cols)
		if err := kernel.Gram(c, square.View(0, 0, rows.Rows, rows.Rows), spec, rows, rows); err != nil {
			return nil, err
		}
		for i := range rows.Rows {
			diagonal.Data[top+i] = square.Row(i)[i]
		}
		c.Arena.Rewind(mark)
	}
	least, _ := engine.Extremes(diagonal.Data)
	zeros := engine.Zeros[F](c.Arena, y.Rows)
	simd.For[F]().Offset(diagonal, diagonal, least, -0.5, zeros, zeros)
	return diagonal.Data, nil
}
