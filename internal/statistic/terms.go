package statistic

import (
	"github.com/fairkl/fairkl-go/internal/compensated"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// term is one of the matrices Kxx, Kyy and Kxy.
type term[T dense.Float] struct {
	grid engine.Grid
	fill filler[T]
	// sum, if not nil, adds up a tile faster than filling it.
	sum func(total []float64, tile dense.Matrix[T], at engine.Rect, a *engine.Arena)
}

var termWeights = [3]float64{1, 1, -2}

// combine returns mean Kxx + mean Kyy − 2·mean Kxy.
func combine[T dense.Float](c engine.Call, terms [3]term[T], debiased bool) (float64, error) {
	var value, done, all float64
	for i := range terms {
		all += terms[i].grid.Work().Cycles
	}
	for i, weight := range termWeights {
		share := terms[i].grid.Work().Cycles / all
		part := c.Part(done, done+share)
		if done += share; i == 2 {
			part = c.Part(done-share, 1)
		}
		mean, err := terms[i].mean(part, debiased && i < 2)
		if err != nil {
			return 0, err
		}
		value += weight * mean
	}
	return value, engine.Finite(value)
}

func (m *term[T]) mean(c engine.Call, lessDiagonal bool) (float64, error) {
	sum, err := m.total(c, lessDiagonal)
	return sum / pairCount(m.grid.Shape, lessDiagonal), err
}

func (m *term[T]) total(c engine.Call, lessDiagonal bool) (float64, error) {
	var sum compensated.Total
	err := engine.Reduce(c, m.grid.Work(), 1, engine.Funcs{
		Func: func(t engine.Task) {
			scratch, tileSum := engine.NewScratch[T](t.Arena, &m.grid), engine.Take[float64](t.Arena, 1)
			for at := range m.grid.At(t.Index).Tiles {
				tileSum[0] = 0
				m.addTile(tileSum, scratch.For(at), at, lessDiagonal, t.Arena)
				t.Sums[0] += tileSum[0]
			}
		},
		Then: func(t engine.Task) { sum.Add(t.Sums[0]) },
	})
	if m.grid.Upper {
		sum.Add(sum.Value())
	}
	return sum.Value(), err
}

// addTile adds a tile's entries to total. In an upper grid the diagonal counts half.
func (m *term[T]) addTile(total []float64, tile dense.Matrix[T], at engine.Rect, lessDiagonal bool, a *engine.Arena) {
	first, last := at.Diagonal()
	if !lessDiagonal && !m.grid.Upper {
		last = first
	}
	if first >= last && m.sum != nil {
		m.sum(total, tile, at, a)
		return
	}
	m.fill(tile, at, a)
	for i := first; i < last; i++ {
		entry := &tile.Row(i - at.I)[i-at.J]
		if !lessDiagonal {
			total[0] += float64(*entry) / 2
		}
		*entry *= 0 // NaN stays, to be noticed
	}
	if m.grid.Upper && first < last {
		engine.ClearLower(tile)
	}
	simd.For[T]().Sum(total, tile)
}

func pairCount(s engine.Shape, lessDiagonal bool) float64 {
	if lessDiagonal {
		s.Cols--
	}
	return float64(s.Rows) * float64(s.Cols)
}
