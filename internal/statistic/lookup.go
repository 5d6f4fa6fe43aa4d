package statistic

import (
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/lowrank"
)

// kernelSides returns both Gram matrices. If a sample has few distinct rows, it
// sorts both samples by those, and looks that side's entries up.
func kernelSides[T dense.Float](c engine.Call, samples *[2]Sample[T], careful bool) (sides [2]side[T], err error) {
	for _, s := range widerFirst(samples) {
		x := samples[s].Data
		if tileCycles[T](x.Rows, samples[s].depth()) < leastFactoredCycles {
			continue
		}
		if levels, few := lowrank.FewLevels(c.Arena, dense.Stack[T]{x}); few {
			distinct, order := inOrder(c.Arena, x, levels.First), levels.Sorted(c.Arena)
			for i := range samples {
				samples[i].Data = inOrder(c.Arena, samples[i].Data, order)
			}
			sides[s], err = lookupSide(c, samples[s], distinct, levels.Counts, careful)
			break
		}
	}
	for s, sample := range samples {
		if sides[s].fill == nil && err == nil {
			sides[s], err = kernelSide(c, sample.Kernel, sample.Data, sample.Data, careful)
		}
	}
	return sides, err
}

func widerFirst[T dense.Float](samples *[2]Sample[T]) [2]int {
	if samples[1].depth() > samples[0].depth() {
		return [2]int{1, 0}
	}
	return [2]int{0, 1}
}

func inOrder[T dense.Float](a *engine.Arena, x dense.Matrix[T], order []int32) dense.Matrix[T] {
	return engine.Gather(a, dense.Stack[T]{x}, len(order), func(k int) int { return int(order[k]) })
}

// lookupSide is kernelSide for a sample that has each distinct row counts times running.
func lookupSide[T dense.Float](c engine.Call, sample Sample[T], distinct dense.Matrix[T], counts []float64, careful bool) (side[T], error) {
	s, err := kernelSide(c, sample.Kernel, distinct, sample.Data, careful)
	if err != nil {
		return s, err
	}
	table, grid := engine.TakeMatrix[T](c.Arena, s.n, s.n), engine.NewGrid[T](s.n, s.n, s.depth, false)
	err = engine.Each(c.Aside(), grid.Work(), engine.Func(func(t engine.Task) {
		scratch := engine.NewScratch[T](t.Arena, &grid)
		for at := range grid.At(t.Index).Tiles {
			s.fill(scratch.For(at), at, t.Arena)
			engine.Copy(engine.In(table, at), scratch.For(at))
		}
	}))
	sorted := engine.Indices(c.Arena, sample.Data.Rows)[:0]
	for level, count := range counts {
		for range int(count) {
			sorted = append(sorted, int32(level))
		}
	}
	s.n, s.depth = len(sorted), 0
	s.fill = func(tile dense.Matrix[T], at engine.Rect, _ *engine.Arena) {
		for i, repeats := 0, 0; i < at.Rows; i += 1 + repeats {
			level, row := sorted[at.I+i], tile.Row(i)
			entries := table.Row(int(level))
			for j, other := range sorted[at.J:][:len(row)] {
				row[j] = entries[other]
			}
			for repeats = 0; i+1+repeats < at.Rows && sorted[at.I+i+1+repeats] == level; {
				repeats++
			}
			if repeats > 0 {
				engine.Copy(tile.View(i+1, 0, repeats, at.Cols), dense.Matrix[T]{Rows: repeats, Cols: at.Cols, Data: row})
			}
		}
	}
	return s, err
}
