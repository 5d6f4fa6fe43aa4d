package statistic

import (
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/lowrank"
)

func planFactors(n int, factors [2]*lowrank.Factor, count int) plan {
	const tallestStack, drawCycles = 256, 16 // rows of bands that stay in cache; shuffling a row and fetching it
	var most [2]int
	cost := costs{cell: float64(n) * lowrank.ProductCycles(factors[0], factors[1])}
	for s, f := range factors {
		most[s] = ordersThatFit(tallestStack/f.Height(), 1, 4*float64(n))
		cost.order[s] = float64(n) * (f.Cycles + drawCycles)
	}
	if s, ok := talliedSide(n, factors); ok {
		most[s] = ordersThatFit(tallestStack/len(factors[s].Levels.First), 1, 4*float64(n))
		cost.cell, cost.order[s] = tallyCycles(n, factors[s], factors[1-s]), float64(n)*drawCycles
	}
	return newPlan(n, count, most, cost)
}

func permuteFactors(c engine.Call, p plan, factors [2]*lowrank.Factor, margins [2]lowrank.Margin, r Request) ([]float64, error) {
	h, w := factors[0].Height(), factors[1].Height()
	rowCycles := p.cycles / float64(p.rounds) / float64(p.n)
	return p.run(c, r, func(c engine.Call, orders [2][][]int32, cells []float64) (err error) {
		var total dense.Matrix[float64]
		if s, ok := talliedSide(p.n, factors); ok {
			total, err = tallyOrders(c, rowCycles, factors, orders, s)
		} else {
			total, err = multiplyOrders(c, rowCycles, factors, orders)
		}
		for k := range cells {
			moments := lowrank.Moments{Matrix: total.View(k/p.orders[1]*h, k%p.orders[1]*w, h, w)}
			cells[k] = factoredProduct(moments, margins[0], margins[1], r.Debiased)
		}
		return err
	})
}

// multiplyOrders stacks the bands of all orders of a side, so that one product has the moments of every cell.
func multiplyOrders(c engine.Call, rowCycles float64, factors [2]*lowrank.Factor, orders [2][][]int32) (dense.Matrix[float64], error) {
	return lowrank.Sum(c, lowrank.NewRun(0, len(orders[0][0])), rowCycles, len(orders[0])*factors[0].Height(), len(orders[1])*factors[1].Height(),
		func(a *engine.Arena, sums dense.Matrix[float64]) func(lowrank.Rows) {
			first, second := lowrank.NewBands(a, sums.Rows), lowrank.NewBands(a, sums.Cols)
			return func(rows lowrank.Rows) {
				engine.AddInner(sums, stackOrders(a, first, factors[0], orders[0], rows), stackOrders(a, second, factors[1], orders[1], rows))
			}
		})
}

// stackOrders fills room with the band of each order, one below the other.
func stackOrders(a *engine.Arena, room dense.Matrix[float64], f *lowrank.Factor, orders [][]int32, rows lowrank.Rows) dense.Matrix[float64] {
	for k, order := range orders {
		rows.Order = order
		room.Cols = f.Fill(room.View(k*f.Height(), 0, f.Height(), rows.Count), rows, a).Cols
	}
	return room
}
