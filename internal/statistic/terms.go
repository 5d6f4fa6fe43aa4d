package statistic

import (
	"cmp"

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
func combine[T dense.Float](c engine.Call, terms [3]term[T], debiased bool) (value float64, err error) {
	sums, err := totals(c, debiased, terms[:]...)
	for i, weight := range termWeights {
		value += weight * (sums[i] / pairCount(terms[i].grid.Shape, debiased && i < 2))
	}
	return value, cmp.Or(err, engine.Finite(value))
}

func (m *term[T]) mean(c engine.Call, lessDiagonal bool) (float64, error) {
	sum, err := m.total(c, lessDiagonal)
	return sum / pairCount(m.grid.Shape, lessDiagonal), err
}

func (m *term[T]) total(c engine.Call, lessDiagonal bool) (float64, error) {
	sums, err := totals(c, lessDiagonal, *m)
	return sums[0], err
}

// totals sums Kxx and, if they are given, Kyy and Kxy. As one job, they repay a
// second thread sooner.
func totals[T dense.Float](c engine.Call, debiased bool, terms ...term[T]) (values [3]float64, err error) {
	job := &termsJob[T]{debiased: debiased}
	var work engine.Work
	for i := range terms {
		own := terms[i].grid.Work()
		job.terms[i], job.tasks[i] = terms[i], own.Tasks
		work.Tasks, work.Cycles = work.Tasks+own.Tasks, work.Cycles+own.Cycles
	}
	err = engine.Reduce(c, work, 1, job)
	for i := range terms {
		if values[i] = job.sums[i].Value(); terms[i].grid.Upper {
			values[i] *= 2
		}
	}
	return values, err
}

type termsJob[T dense.Float] struct {
	terms    [3]term[T]
	tasks    [3]int
	sums     [3]compensated.Total
	debiased bool
}

// locate returns the term of a task, and its place among that term's tasks.
func (job *termsJob[T]) locate(task int) (i, place int) {
	for ; task >= job.tasks[i]; i++ {
		task -= job.tasks[i]
	}
	return i, task
}

func (job *termsJob[T]) Do(t engine.Task) {
	i, place := job.locate(t.Index)
	m := &job.terms[i]
	scratch, tileSum := engine.NewScratch[T](t.Arena, &m.grid), engine.Take[float64](t.Arena, 1)
	for at := range m.grid.At(place).Tiles {
		tileSum[0] = 0
		m.addTile(tileSum, scratch.For(at), at, job.debiased && i < 2, t.Arena)
		t.Sums[0] += tileSum[0]
	}
}

func (job *termsJob[T]) Merge(t engine.Task) {
	i, _ := job.locate(t.Index)
	job.sums[i].Add(t.Sums[0])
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
