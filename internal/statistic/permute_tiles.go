package statistic

import (
	"github.com/fairkl/fairkl-go/internal/compensated"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
)

func planTiles[T dense.Float](n int, depths [2]int, count int) plan {
	const tilesInCache = 48
	var most [2]int
	cost := costs{cell: tileCycles[T](n, 0) / 14}
	for s, depth := range depths {
		most[s] = ordersThatFit(tilesInCache, 4, float64(n)*float64(depth*dense.SizeOf[T]()+32))
		cost.order[s] = tileCycles[T](n, depth) + 20*float64(n)*float64(depth+4)
	}
	return newPlan(n, count, most, cost)
}

// reordered is a centered side, with its rows in another order.
func reordered[T dense.Float](c engine.Call, sample Sample[T], centered *side[T], order []int32, careful bool) (side[T], error) {
	s, err := kernelSide(c, sample.Kernel, inOrder(c.Arena, sample.Data, order), sample.Data, careful)
	s.offsets = engine.Take[T](c.Arena, len(order))
	for k, i := range order {
		s.offsets[k] = centered.offsets[i]
	}
	return s, err
}

// permuteTiles lays one tile of each order of a side out as a row, so that one
// product of such rows adds to every cell.
func permuteTiles[T dense.Float](c engine.Call, p plan, samples [2]Sample[T], centered *[2]side[T], r Request) ([]float64, error) {
	grid := engine.NewGrid[T](p.n, p.n, 0, true)
	grid.Tile = engine.Shape{Rows: grid.Strip, Cols: 2 * engine.Unit}
	grid.Block = engine.Shape{Rows: 2 * engine.Unit, Cols: 2 * engine.Unit}
	grid.Cycles = 2 * p.cycles / float64(p.rounds) / (float64(p.n) * float64(p.n))
	return p.run(c, r, func(c engine.Call, orders [2][][]int32, cells []float64) error {
		var sides [2][]side[T]
		for s, sample := range samples {
			for _, order := range orders[s] {
				next, err := reordered(c.Aside(), sample, &centered[s], order, r.careful)
				if err != nil {
					return err
				}
				sides[s] = append(sides[s], next)
			}
		}
		return sumCells(c, grid.Work(), cells, func(t engine.Task) {
			var stacks [2]dense.Matrix[T]
			for s := range stacks {
				size := engine.TileSize[T](engine.Rect{Rows: grid.Tile.Rows, Cols: grid.Tile.Cols})
				stacks[s] = engine.TakeMatrix[T](t.Arena, len(sides[s]), size+dense.CacheLine/dense.SizeOf[T]())
			}
			for at := range grid.At(t.Index).Tiles {
				for s := range stacks {
					stacks[s].Cols = at.Rows * engine.TileStride[T](at)
					for k := range sides[s] {
						tile := engine.Scratch[T](stacks[s].Data[k*stacks[s].Stride:]).For(at)
						sides[s][k].fillLessOffsets(tile, at, t.Arena)
						keepHalf(tile, at, r.Debiased, s == 0)
					}
				}
				engine.AddInner(dense.Of(p.orders[0], p.orders[1], t.Sums), stacks[0], stacks[1])
			}
		})
	})
}

// keepHalf clears a tile's padding, and what mirrors other entries. The diagonal
// goes too if debiased, and is otherwise halved if asked.
func keepHalf[T dense.Float](tile dense.Matrix[T], at engine.Rect, debiased, halve bool) {
	for i := 0; i < tile.Rows && tile.Cols < tile.Stride; i++ {
		clear(tile.Data[i*tile.Stride:][tile.Cols:tile.Stride])
	}
	for i := 0; i < tile.Rows && at.I == at.J; i++ {
		row := tile.Row(i)
		if clear(row[:i]); debiased {
			row[i] = 0
		} else if halve {
			row[i] /= 2
		}
	}
}

// sumCells adds up what tasks find in half of a symmetric matrix.
func sumCells(c engine.Call, work engine.Work, cells []float64, task engine.Func) error {
	totals := make([]compensated.Total, len(cells))
	err := engine.Reduce(c, work, len(cells), engine.Funcs{Func: task, Then: func(t engine.Task) {
		for k, sum := range t.Sums {
			totals[k].Add(sum)
		}
	}})
	for k := range cells {
		cells[k] = 2 * totals[k].Value()
	}
	return err
}
