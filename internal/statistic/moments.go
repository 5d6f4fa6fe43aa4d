package statistic

import (
	"github.com/fairkl/fairkl-go/internal/centering"
	"github.com/fairkl/fairkl-go/internal/compensated"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// margins is what centering needs to know of a square matrix.
type margins struct {
	rows, cols []float64 // sums; one slice if the matrix is symmetric
	diagonal   []float64
	total      float64
}

// moments is all that the statistics need of two square matrices. Each task
// finds them for its block, and they merge by addition.
type moments struct {
	sides    [2]margins
	products [3]compensated.Total // of the Pairs
	debiased bool                 // the diagonals are left out of every sum
}

// Pairs are the sides whose entries are multiplied, in the order of the Moments routine.
var Pairs = [3][2]int{{0, 1}, {0, 0}, {1, 1}}

// measure walks both matrices once.
func measure[T dense.Float](c engine.Call, sides *[2]side[T], debiased bool) (*moments, error) {
	n, symmetric := sides[0].n, sides[0].symmetric
	grid := engine.NewGrid[T](n, n, sides[0].depth+sides[1].depth, symmetric)
	if !symmetric {
		// Both are read from memory, so cheaply that small blocks would not repay their margins.
		grid.Widen()
		grid.Block = engine.Shape{Rows: 2 * grid.Block.Rows, Cols: 2 * grid.Block.Cols}
	}
	m, err := measurePart(c, sides, grid, debiased)
	if err == nil {
		m.finish(symmetric)
	}
	return m, err
}

// measurePart walks what a grid covers of both matrices, and leaves the moments unfinished.
func measurePart[T dense.Float](c engine.Call, sides *[2]side[T], grid engine.Grid, debiased bool) (*moments, error) {
	n, job := sides[0].n, &momentsJob[T]{moments: moments{debiased: debiased}, sources: sides, grid: grid}
	job.grid.Cycles *= 2
	for i := range job.sides {
		m := &job.sides[i]
		m.rows, m.diagonal = engine.Zeros[float64](c.Arena, n), engine.Zeros[float64](c.Arena, n)
		if m.cols = m.rows; !sides[0].symmetric {
			m.cols = engine.Zeros[float64](c.Arena, n)
		}
	}
	job.block = engine.Shape{Rows: min(grid.Block.Rows, n), Cols: min(grid.Block.Cols, n)}
	return &job.moments, engine.Reduce(c, job.grid.Work(), len(Pairs)+2*(job.block.Rows+job.block.Cols), job)
}

type momentsJob[T dense.Float] struct {
	moments
	sources *[2]side[T]
	grid    engine.Grid
	block   engine.Shape // the largest
}

// marginsIn returns where in a task's sums, after the products, one side's margins go.
func (job *momentsJob[T]) marginsIn(sums []float64, side int) (rows, cols []float64) {
	sums = sums[len(Pairs)+side*(job.block.Rows+job.block.Cols):]
	return sums[:job.block.Rows], sums[job.block.Rows:][:job.block.Cols]
}

func (job *momentsJob[T]) Do(t engine.Task) {
	routines, block := simd.For[T](), job.grid.At(t.Index)
	var scratch [2]engine.Scratch[T]
	var rows, cols [2][]float64
	var partial [2][]T
	for s := range scratch {
		scratch[s], partial[s] = engine.NewScratch[T](t.Arena, &job.grid), engine.Take[T](t.Arena, job.grid.Tile.Cols)
		rows[s], cols[s] = job.marginsIn(t.Sums, s)
	}
	products := engine.Take[float64](t.Arena, len(Pairs))

	for at := range block.Tiles {
		first, last := at.Diagonal()
		inPlace := first >= last && job.sources[0].readsInPlace() && job.sources[1].readsInPlace()
		var tiles [2]dense.Matrix[T]
		for s := range tiles {
			if source := &job.sources[s]; inPlace {
				tiles[s] = engine.In(source.stored, at)
			} else {
				tiles[s] = scratch[s].For(at)
				source.fillLessOffsets(tiles[s], at, t.Arena)
				takeDiagonal(job.sides[s].diagonal, tiles[s], at, job.grid.Upper)
			}
		}
		// A strip at a time keeps the column sums in T short.
		for i := 0; i < at.Rows; i += engine.Unit {
			strip, top := engine.Rect{I: i, Rows: min(engine.Unit, at.Rows-i), Cols: at.Cols}, at.I-block.I+i
			clear(products)
			clear(partial[0])
			clear(partial[1])
			if k, l := engine.In(tiles[0], strip), engine.In(tiles[1], strip); inPlace {
				routines.ShiftedMoments(k, rows[0][top:], partial[0], l, rows[1][top:], partial[1], products, job.sources[0].shift, job.sources[1].shift)
			} else {
				routines.Moments(k, rows[0][top:], partial[0], l, rows[1][top:], partial[1], products)
			}
			for s := range scratch {
				routines.Accumulate(cols[s][at.J-block.J:], dense.Of(1, at.Cols, partial[s]))
			}
			engine.Add(t.Sums, products)
		}
	}
}

// takeDiagonal moves the diagonal out of a tile, and drops what mirrors entries above it.
func takeDiagonal[T dense.Float](diagonal []float64, tile dense.Matrix[T], at engine.Rect, upper bool) {
	for i, last := at.Diagonal(); i < last; i++ {
		entry := &tile.Row(i - at.I)[i-at.J]
		diagonal[i], *entry = float64(*entry), *entry*0 // NaN stays, to be noticed
	}
	if upper && at.I == at.J {
		engine.ClearLower(tile)
	}
}

func (job *momentsJob[T]) Merge(t engine.Task) {
	block := job.grid.At(t.Index)
	for p := range Pairs {
		job.products[p].Add(t.Sums[p])
	}
	for s, side := range job.sides {
		rows, cols := job.marginsIn(t.Sums, s)
		engine.Add(side.rows[block.I:], rows[:block.Rows])
		engine.Add(side.cols[block.J:], cols[:block.Cols])
	}
}

// finish counts the half that symmetry skipped, and the diagonals if they belong.
func (m *moments) finish(symmetric bool) {
	for p, pair := range Pairs {
		if symmetric {
			m.products[p].Add(m.products[p].Value())
		}
		if !m.debiased {
			m.products[p].Add(compensated.Dot(m.sides[pair[0]].diagonal, m.sides[pair[1]].diagonal))
		}
	}
	for s := range m.sides {
		m.sides[s].finish(symmetric, m.debiased)
	}
}

func (m *margins) finish(symmetric, debiased bool) {
	if !debiased {
		if engine.Add(m.rows, m.diagonal); !symmetric {
			engine.Add(m.cols, m.diagonal)
		}
	}
	m.total = compensated.Sum(m.rows)
}

// centered returns the inner product of a pair of sides after centering both.
func (m *moments) centered(p int) float64 {
	return centeredProduct(m.products[p].Value(), m.sides[Pairs[p][0]], m.sides[Pairs[p][1]], m.debiased)
}

// centeredProduct turns the inner product of two matrices into that of their centered forms.
func centeredProduct(raw float64, k, l margins, debiased bool) float64 {
	n := float64(len(k.rows))
	along := compensated.Dot(k.rows, l.rows)
	across := along
	if &k.rows[0] != &k.cols[0] {
		along, across = (along+compensated.Dot(k.cols, l.cols))/2, (compensated.Dot(k.rows, l.cols)+compensated.Dot(k.cols, l.rows))/2
	}
	if !debiased {
		return raw - 2*along/n + k.total*l.total/(n*n)
	}
	// The last term is there because U-centering is a projection only of symmetric matrices.
	return centering.UProduct(n, raw, along, k.total*l.total) + 2*(along-across)/((n-2)*(n-2))
}
