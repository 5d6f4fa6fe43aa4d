package statistic

import (
	"github.com/fairkl/fairkl-go/internal/compensated"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/lowrank"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// Where L is Σψψᵀ for a few columns ψ, as for the labels of two samples, ⟨K̃, L̃⟩
// is ΣψᵀK̃ψ. All orders of those columns then go through one product with K̃.

const columnBlock = 4 * engine.Unit

func planColumns[T dense.Float](n, depth, rank, count int) plan {
	const mostColumns = 1024
	orders := ordersThatFit(mostColumns/rank, engine.Unit, float64(n)*float64(4+2*rank*dense.SizeOf[T]()))
	cell := float64(rank) * (tileCycles[T](n, 0)/15 + 12*float64(n))
	return newPlan(n, count, [2]int{1, orders}, costs{order: [2]float64{tileCycles[T](n, depth+8)}, cell: cell})
}

// centeredFeatures returns the features of all n rows, one to a row.
func centeredFeatures[T dense.Float](a *engine.Arena, f *lowrank.Factor, n int) dense.Matrix[T] {
	wide, room := engine.TakeMatrix[float64](a, f.Rank, n), lowrank.NewBands(a, f.Height())
	for top := 0; top < n; top += lowrank.BandRows {
		rows := lowrank.Rows{First: top, Count: min(lowrank.BandRows, n-top)}
		engine.Copy(wide.View(0, top, f.Rank, rows.Count), lowrank.Features(f.Fill(room, rows, a)).View(0, 0, f.Rank, rows.Count))
	}
	means := engine.Take[float64](a, f.Rank)
	for k := range means {
		means[k] = compensated.Sum(wide.Row(k)) / float64(n)
	}
	simd.For[float64]().Offset(wide, wide, 0, 1, means, engine.Zeros[float64](a, n))
	return dense.Convert(engine.TakeMatrix[T](a, f.Rank, n), wide)
}

func permuteColumns[T dense.Float](c engine.Call, p plan, sample Sample[T], centered *side[T], features dense.Matrix[T], r Request) ([]float64, error) {
	columns := engine.TakeMatrix[T](c.Arena, p.orders[1]*features.Rows, p.n) // as rows
	how, zeros := engine.Plain[T](c.Arena, columnBlock), engine.Bias[T](c.Arena, max(columns.Rows, columnBlock), 0)
	how.Chunk = columnBlock
	grid := engine.NewGrid[T](p.n, p.n, 0, true)
	grid.Block = engine.Shape{Rows: columnBlock, Cols: columnBlock}
	grid.Tile, grid.Cycles = grid.Block, 2*p.cycles/float64(p.rounds)/(float64(p.n)*float64(p.n))

	return p.run(c, r, func(c engine.Call, orders [2][][]int32, cells []float64) error {
		k, err := reordered(c.Aside(), sample, centered, orders[0][0], r.careful)
		if err != nil {
			return err
		}
		err = engine.Each(c.Aside(), engine.Work{Tasks: columns.Rows, Cycles: 2 * float64(len(columns.Data))}, engine.Func(func(t engine.Task) {
			out, feature := columns.Row(t.Index), features.Row(t.Index%features.Rows)
			for place, i := range orders[1][t.Index/features.Rows] {
				out[place] = feature[i]
			}
		}))
		packed := make([]engine.Packed[T], engine.Pieces(p.n, columnBlock))
		for b := 0; b < len(packed) && err == nil; b++ {
			packed[b], err = engine.Pack(c, columns.View(0, b*columnBlock, columns.Rows, min(columnBlock, p.n-b*columnBlock)), how)
		}
		if err != nil {
			return err
		}
		return sumCells(c, grid.Work(), cells, func(t engine.Task) {
			block, scratch := grid.At(t.Index).Rect, engine.NewScratch[T](t.Arena, &grid)
			tile, weight := scratch.For(block), T(1)
			k.fillLessOffsets(tile, block, t.Arena)
			if block.I == block.J {
				weight = 0.5
				for i := 0; i < tile.Rows && r.Debiased; i++ {
					tile.Row(i)[i] = 0
				}
			}
			product := engine.Product[T]{A: packed[block.J/columnBlock], B: engine.PackHere(t, tile, how), Scale: weight, RowBias: zeros, ColBias: zeros}
			strips := engine.Scratch[T](engine.Take[T](t.Arena, engine.Unit*columnBlock))
			for top := 0; top < columns.Rows; top += engine.Unit {
				at := engine.Rect{I: top, Rows: min(engine.Unit, columns.Rows-top), Cols: block.Rows}
				strip := strips.For(at)
				product.Fill(strip, at, t.Arena)
				for i := range at.Rows {
					simd.For[T]().MatVec(t.Sums[(top+i)/features.Rows:], strip.View(i, 0, 1, at.Cols), columns.Row(top + i)[block.I:])
				}
			}
		})
	})
}
