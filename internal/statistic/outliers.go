package statistic

import (
	"math"
	"slices"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// apartOfEach is the fewest rows of each sample that stay out of feature space.
const apartOfEach = 8

// alignApart is the debiased alignFeatures for samples in which a few rows
// outweigh the rest, so that taking away the diagonal would cancel. Those rows
// stay out of feature space, and their entries are computed one by one.
// It overwrites x and y.
func alignApart(c engine.Call, x, y dense.Matrix[float64]) (alignment, error) {
	n, samples := x.Rows, [2]dense.Matrix[float64]{x, y}
	if n < 8*apartOfEach {
		return alignment{}, errImprecise
	}
	rest, err := moveFarthestLast(c, samples, 0, [2]int{apartOfEach, apartOfEach})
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
			mean, err := meanRow(c, sides[s].Matrix)
			if err != nil {
				return alignment{}, err
			}
			for i := range n {
				simd.For[float64]().Offset(sample.View(i, 0, 1, sample.Cols), sample.View(i, 0, 1, sample.Cols), 0, 1, zeros, mean)
			}
		}
		if diagonals[s], err = spreads(c, sides[s].Matrix, sides[s].Shift, sides[s].Shift); err != nil {
			return alignment{}, err
		}
		// Among the centered rest, a row's entries sum to 0 with the diagonal.
		rows := engine.Zeros[float64](c.Arena, n)
		for i, entry := range diagonals[s] {
			rows[i] = -entry
		}
		m.sides[s] = margins{rows: rows, cols: rows}
	}
	norms, _, err := scatterNorms(c, sides, true)
	if err != nil {
		return alignment{}, err
	}
	for p, pair := range pairs {
		m.products[p].add(norms[p] - dot(diagonals[pair[0]], diagonals[pair[1]]))
	}
	if err := m.addRows(c.Part(1, 1), samples, rest); err != nil {
		return alignment{}, err
	}
	m.finish(false)

	a := alignment{kl: m.centered(0), kk: m.centered(1), ll: m.centered(2)}
	for s, norm := range [2]float64{a.kk, a.ll} {
		if before := norms[1+s] + m.products[1+s].value(); onlyRounding(before, norm) {
			return alignment{}, nil
		} else if before > harmlessDiagonal[float64]()*norm {
			return a, errImprecise
		}
	}
	return a, nil
}

// moveFarthestLast moves, in both samples, the rows of each that lie farthest out to
// the end, and returns how many rows come before them. After apartOfEach, it goes on up
// to most while their squared distance is above ordinary times that of the nearest.
func moveFarthestLast[T dense.Float](c engine.Call, samples [2]dense.Matrix[T], ordinary float64, most [2]int) (rest int, err error) {
	rest = samples[0].Rows
	for s, sample := range samples {
		largest, err := engine.Largest(sample)
		if err != nil {
			return 0, err
		}
		scale := T(math.Ldexp(1, -engine.Exponent[T](largest)))
		norms, err := scaledSpreads(c, sample, medianRow(c.Arena, sample), engine.Zeros[float64](c.Arena, sample.Cols), scale)
		if err != nil {
			return 0, err
		}
		nearest, _ := engine.Extremes(norms)
		for moved := range min(most[s], rest) {
			farthest := max(slices.Index(norms, engine.Greatest(norms[:rest])), 0) // none is if a difference overflows
			if moved >= apartOfEach && norms[farthest] <= ordinary*nearest {
				break
			}
			rest--
			norms[farthest] = norms[rest]
			for _, m := range samples {
				from, to := m.Row(farthest), m.Row(rest)
				for j := range from {
					from[j], to[j] = to[j], from[j]
				}
			}
		}
	}
	return rest, nil
}

// addRows adds the linear kernels' entries between each row from first on and all earlier rows.
func (m *moments) addRows(c engine.Call, samples [2]dense.Matrix[float64], first int) error {
	for row := first; row < samples[0].Rows; row++ {
		mark := c.Arena.Mark()
		var entries [2][]float64
		for s, sample := range samples {
			entries[s] = engine.Zeros[float64](c.Arena, row)
			earlier := newBands(sample.View(0, 0, row, sample.Cols))
			err := engine.Each(c, earlier.work(), engine.Func(func(t engine.Task) {
				top, band := earlier.at(t.Index)
				simd.For[float64]().MatVec(entries[s][top:], band, sample.Row(row))
			}))
			if err != nil {
				return err
			}
			add(m.sides[s].rows, entries[s])
			m.sides[s].rows[row] += sum(entries[s])
		}
		for p, pair := range pairs {
			m.products[p].add(2 * dot(entries[pair[0]], entries[pair[1]]))
		}
		c.Arena.Rewind(mark)
	}
	return nil
}
