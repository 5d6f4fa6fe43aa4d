package statistic

import (
	"github.com/fairkl/fairkl-go/internal/compensated"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/scatter"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// alignApart is the debiased alignFeatures for samples in which a few rows
// outweigh the rest, so that taking away the diagonal would cancel. Those rows
// stay out of feature space, and their entries are computed one by one.
// It overwrites x and y.
func alignApart(c engine.Call, x, y dense.Matrix[float64]) (alignment, error) {
	n, samples := x.Rows, [2]dense.Matrix[float64]{x, y}
	if n < 8*scatter.ApartOfEach {
		return alignment{}, errImprecise
	}
	rest, err := scatter.MoveFarthestLast(c, samples, 0, [2]int{scatter.ApartOfEach, scatter.ApartOfEach})
	if err != nil {
		return alignment{}, err
	}

	m := moments{debiased: true}
	var sides [2]engine.Columns[float64]
	var diagonals [2][]float64
	for s, sample := range samples {
		zeros := engine.Zeros[float64](c.Arena, max(n, sample.Cols))
		sides[s] = engine.Columns[float64]{Matrix: sample.View(0, 0, rest, sample.Cols), Shift: zeros[:sample.Cols]}
		for range 2 { // the second mean is what rounding left of the first
			mean, err := scatter.Mean(c, sides[s].Matrix)
			if err != nil {
				return alignment{}, err
			}
			for i := range n {
				simd.For[float64]().Offset(sample.View(i, 0, 1, sample.Cols), sample.View(i, 0, 1, sample.Cols), 0, 1, zeros, mean)
			}
		}
		if diagonals[s], err = scatter.Spreads(c, sides[s].Matrix, sides[s].Shift, sides[s].Shift); err != nil {
			return alignment{}, err
		}
		// Among the centered rest, a row's entries sum to 0 with the diagonal.
		rows := engine.Zeros[float64](c.Arena, n)
		for i, entry := range diagonals[s] {
			rows[i] = -entry
		}
		m.sides[s] = margins{rows: rows, cols: rows}
	}
	norms, _, err := scatter.Norms(c, sides, true)
	if err != nil {
		return alignment{}, err
	}
	for p, pair := range Pairs {
		m.products[p].Add(norms[p] - compensated.Dot(diagonals[pair[0]], diagonals[pair[1]]))
	}
	if err := m.addRows(c.Part(1, 1), samples, rest); err != nil {
		return alignment{}, err
	}
	m.finish(false)

	a := alignment{kl: m.centered(0), kk: m.centered(1), ll: m.centered(2)}
	for s, norm := range [2]float64{a.kk, a.ll} {
		if before := norms[1+s] + m.products[1+s].Value(); onlyRounding(before, norm) {
			return alignment{}, nil
		} else if before > HarmlessDiagonal[float64]()*norm {
			return a, errImprecise
		}
	}
	return a, nil
}

// addRows adds the linear kernels' entries between each row from first on and all earlier rows.
func (m *moments) addRows(c engine.Call, samples [2]dense.Matrix[float64], first int) error {
	for row := first; row < samples[0].Rows; row++ {
		mark := c.Arena.Mark()
		var entries [2][]float64
		for s, sample := range samples {
			entries[s] = engine.Zeros[float64](c.Arena, row)
			earlier := engine.NewBands(sample.View(0, 0, row, sample.Cols))
			err := engine.Each(c, earlier.Work(), engine.Func(func(t engine.Task) {
				top, band := earlier.At(t.Index)
				simd.For[float64]().MatVec(entries[s][top:], band, sample.Row(row))
			}))
			if err != nil {
				return err
			}
			engine.Add(m.sides[s].rows, entries[s])
			m.sides[s].rows[row] += compensated.Sum(entries[s])
		}
		for p, pair := range Pairs {
			m.products[p].Add(2 * compensated.Dot(entries[pair[0]], entries[pair[1]]))
		}
		c.Arena.Rewind(mark)
	}
	return nil
}
