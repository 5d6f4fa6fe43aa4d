package median

import (
	"math/rand/v2"
	"slices"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// Above ExactRows, the pairs are those within random groups of rows, which unlike
// single pairs can use the micro-kernel. The seed is fixed for good.
const (
	groups, groupRows = 1024, 24
	groupSeed         = 0x6d656469616e
)

// allPairs lists the pairs i < j, block by block.
func (m search[T]) allPairs(c engine.Call, how engine.Packing[T]) ([]T, error) {
	n, x := m.rows.Rows(), m.rows[0]
	if len(m.rows) > 1 {
		x = engine.Gather(c.Arena, m.rows, n, func(k int) int { return k })
	}
	product, err := engine.NewProduct(c, x, x, how)
	if err != nil {
		return nil, err
	}
	product.Pairing = engine.Pairing(m.Metric)
	grid := engine.NewGrid[T](n, n, x.Cols, true)
	work := grid.Work()
	sums, starts := engine.Take[T](c.Arena, n*(n-1)/2), engine.Indices(c.Arena, work.Tasks)
	for task, start := 0, 0; task < work.Tasks; task++ {
		block := grid.At(task)
		if starts[task] = int32(start); block.I == block.J {
			start += block.Rows * (block.Rows - 1) / 2
		} else {
			start += block.Rows * block.Cols
		}
	}
	return sums, engine.Each(c, work, engine.Func(func(t engine.Task) {
		scratch, list := engine.NewScratch[T](t.Arena, &grid), sums[:starts[t.Index]]
		for at := range grid.At(t.Index).Tiles {
			list = appendPairs(list, &product, scratch.For(at), at, t.Arena)
		}
	}))
}

// appendPairs appends the entries of a tile that lie above the diagonal.
func appendPairs[T dense.Float](list []T, p *engine.Product[T], tile dense.Matrix[T], at engine.Rect, a *engine.Arena) []T {
	p.Fill(tile, at, a)
	if at.I != at.J && tile.Cols == tile.Stride {
		return append(list, tile.Data[:tile.Rows*tile.Cols]...)
	}
	for i := range at.Rows {
		list = append(list, tile.Row(i)[max(at.I+i+1-at.J, 0):]...)
	}
	return list
}

// group returns the rows, out of n, of a group.
func group(g, n int) (chosen [groupRows]int) {
	random := rand.NewPCG(groupSeed, uint64(g))
	var seen [16]uint64 // by the last bits of a row, which spares nearly all the searches
	for k := 0; k < groupRows; {
		row := random.Uint64() % uint64(n)
		word, bit := &seen[row/64%uint64(len(seen))], uint64(1)<<(row%64)
		if chosen[k] = int(row); *word&bit == 0 || !slices.Contains(chosen[:k], chosen[k]) {
			*word |= bit
			k++
		}
	}
	return chosen
}

// sampledPairs lists the pairs of each group. A task packs several, each from a new panel.
func (m search[T]) sampledPairs(c engine.Call, how engine.Packing[T]) ([]T, error) {
	const perGroup, taskEntries = groupRows * (groupRows - 1) / 2, 1 << 14
	sums, height := engine.Take[T](c.Arena, groups*perGroup), engine.RoundUp(groupRows, simd.For[T]().Lanes)
	perTask := min(engine.Pieces(taskEntries, groupRows*m.rows.Cols()), 32)
	work := engine.Work{Tasks: engine.Pieces(groups, perTask), Cycles: groups * float64(1000+64*m.rows.Cols())}
	return sums, engine.Each(c, work, engine.Func(func(t engine.Task) {
		first := t.Index * perTask
		x := engine.TakeMatrix[T](t.Arena, min(perTask, groups-first)*height, m.rows.Cols())
		for top := 0; top < x.Rows; top += height {
			chosen := m.rowsOf(first + top/height)
			for k := range height {
				copy(x.Row(top+k), m.rows.Row(chosen[min(k, groupRows-1)]))
			}
		}
		product, _ := engine.NewProduct(engine.Within(t), x, x, how) // it has no context to fail by
		product.Pairing = engine.Pairing(m.Metric)
		square, list := engine.Rect{Rows: groupRows, Cols: groupRows}, sums[:first*perGroup]
		tile := engine.Scratch[T](engine.Take[T](t.Arena, engine.TileSize[T](square))).For(square)
		for ; square.I < x.Rows; square.I, square.J = square.I+height, square.J+height {
			list = appendPairs(list, &product, tile, square, t.Arena)
		}
	}))
}

// rowsOf returns where in m.rows those of a group are.
func (m search[T]) rowsOf(g int) (chosen [groupRows]int) {
	if !m.listed {
		return group(g, m.rows.Rows())
	}
	for k := range chosen {
		chosen[k] = g*groupRows + k
	}
	return chosen
}
