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
	return newPlan(n, count, most, cost)
}

// permuteFactors stacks the bands of all orders of a side, so that one product has the moments of every cell.
func permuteFactors(c engine.Call, p plan, factors [2]*lowrank.Factor, margins [2]lowrank.Margin, r Request) ([]float64, error) {
	h, w := factors[0].Height(), factors[1].Height()
	rowCycles := p.cycles / float64(p.rounds) / float64(p.n)
	return p.run(c, r, func(c engine.Call, orders [2][][]int32, cells []float64) error {
		total, err := lowrank.Sum(c, lowrank.NewRun(0, p.n), rowCycles, p.orders[0]*h, p.orders[1]*w,
			func(a *engine.Arena, sums dense.Matrix[float64]) func(lowrank.Rows) {
				stacks := [2]dense.Matrix[float64]{lowrank.NewBands(a, sums.Rows), lowrank.NewBands(a, sums.Cols)}
				return func(rows lowrank.Rows) {
					for s, f := range factors {
						for k, order := range orders[s] {
							rows.Order = order
							stacks[s].Cols = f.Fill(stacks[s].View(k*f.Height(), 0, f.Height(), rows.Count), rows, a).Cols
						}
					}
					engine.AddInner(sums, stacks[0], stacks[1])
				}
			})
		for k := range cells {
			moments := lowrank.Moments{Matrix: total.View(k/p.orders[1]*h, k%p.orders[1]*w, h, w)}
			cells[k] = factoredProduct(moments, margins[0], margins[1], r.Debiased)
		}
		return err
	})
}
