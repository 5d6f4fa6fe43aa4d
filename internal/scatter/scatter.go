// Package scatter measures rows about their mean, in feature space: their distances
// from it, and the scatter matrices XᵀY of their centered columns.
package scatter

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/fairkl/fairkl-go/internal/compensated"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// Norms returns ‖XᵀY‖² for the centered sides and, if withNorms, ‖XᵀX‖²
// and ‖YᵀY‖². Each side's Shift is near its mean, and rests is what remains of that.
func Norms[T dense.Float](c engine.Call, sides [2]engine.Columns[T], withNorms bool) (norms [3]float64, rests [2][]float64, err error) {
	var totals [3]compensated.Total
	rests, err = VisitPairs(c, sides, withNorms, func(p, i, j int, row []float64) { totals[p].Add(Squares(row, p > 0, i == j)) })
	for p := range norms {
		norms[p] = totals[p].Value()
	}
	return norms, rests, err
}

// VisitPairs is Visit for two sides. It numbers XᵀY, XᵀX and YᵀY from 0.
func VisitPairs[T dense.Float](c engine.Call, sides [2]engine.Columns[T], withNorms bool, visit func(p, i, j int, row []float64)) ([2][]float64, error) {
	if sides[0].Cols+sides[1].Cols <= narrowColumns {
		return visitNarrowPairs(c, sides, withNorms, visit)
	}
	split := 1
	if withNorms {
		split = 0
	}
	rests, err := Visit(c, sides[:], split, func(k, l, i, j int, row []float64) {
		visit([2][2]int{{1, 0}, {0, 2}}[k][l], i, j, row)
	})
	return [2][]float64(rests), err
}

// A rowVisitor gets the entries from column j on of row i of XₖᵀXₗ, where k ≤ l.
// Where they are equal, it gets only the upper triangle.
type rowVisitor func(k, l, i, j int, row []float64)

// Squares returns what a part of a row adds to the squared norm of its matrix.
func Squares(row []float64, mirrored, startsOnDiagonal bool) float64 {
	switch sum := compensated.Dot(row, row); {
	case !mirrored:
		return sum
	case startsOnDiagonal:
		return 2*sum - row[0]*row[0] // the diagonal has no mirror image
	default:
		return 2 * sum
	}
}

// Visit visits XₖᵀXₗ for the centered sides with k < split ≤ l or, if split is 0,
// for all. It does so on one goroutine at a time, and in a fixed order.
//
// These are parts of ZᵀZ for Z = [X₀ X₁ …]. A task multiplies a band of rows for
// one block of it, and the block is visited once its last band has been merged.
func Visit[T dense.Float](c engine.Call, sides []engine.Columns[T], split int, visit rowVisitor) (rests [][]float64, err error) {
	job := &scatterJob[T]{sides: sides, visit: visit, chunk: engine.Chunk, band: 8 * engine.Chunk}
	n, width, narrowest := sides[0].Rows, 0, [2]int{1024, 1024}
	for k, side := range sides {
		job.starts = append(job.starts, engine.RoundUp(width, simd.For[T]().Lanes))
		width = job.starts[k] + side.Cols
		narrowest = [2]int{min(narrowest[0], side.Cols), min(narrowest[1], max(narrowest[0], side.Cols))}
	}
	if narrowest[0]*narrowest[min(1, len(sides)-1)] < 1024 {
		// Few sums, perhaps of tied values, have no others to average their errors with.
		job.chunk = 32
	}

	job.grid = engine.NewGrid[T](width, width, job.band, true)
	if split > 0 {
		job.left = job.starts[split]
		job.grid = engine.NewGrid[T](job.starts[split-1]+sides[split-1].Cols, width-job.left, job.band, false)
	}
	job.grid.Block = engine.Shape{Rows: blockSide(job.grid.Rows), Cols: blockSide(job.grid.Cols)}
	job.span = job.grid.Block.Rows + job.grid.Block.Cols
	job.grid.Strip = max(simd.For[T]().Lanes, 8)      // narrow blocks have much diagonal
	for task := range min(job.grid.Work().Tasks, 2) { // no later block is larger
		job.entries = max(job.entries, job.eachTile(job.grid.At(task), func(engine.Rect, int) {}))
	}
	job.factors, job.products = engine.Zeros[float64](c.Arena, job.span), engine.Zeros[float64](c.Arena, job.entries)
	job.rest = engine.Zeros[float64](c.Arena, width)

	work := job.grid.Work()
	work.Cycles = work.Cycles*float64(n)/float64(job.band) + 16*float64(n)
	const enoughTasks = 4
	for job.band > 2*engine.Chunk && work.Tasks*engine.Pieces(n, job.band) < enoughTasks {
		job.band /= 2
	}
	job.bands = engine.Pieces(n, job.band)
	work.Tasks *= job.bands
	err = engine.Reduce(c, work, job.span+job.entries*dense.SizeOf[T]()/8, job)
	for k, side := range sides {
		rests = append(rests, job.rest[job.starts[k]:][:side.Cols])
	}
	return rests, err
}

// blockSide cuts columns into equal blocks, large enough to repay packing.
func blockSide(cols int) int {
	const most = 12 * engine.Unit
	blocks := (cols + most - 1) / most
	return engine.RoundUp((cols+blocks-1)/blocks, engine.Unit)
}

type scatterJob[T dense.Float] struct {
	sides              []engine.Columns[T]
	starts             []int // the column of Z at which each side starts, after zeros
	left               int   // the column of Z at which the grid starts
	grid               engine.Grid
	chunk, band, bands int

	// A task leaves span sums of factors, then a block's tiles as entries of T.
	span, entries     int
	factors, products []float64 // the same, over the present block's bands so far

	rest  []float64 // the mean of each shifted column of Z
	visit rowVisitor
}

// eachTile lays the tiles of a block one after another, and returns their size.
func (job *scatterJob[T]) eachTile(block engine.Block, visit func(at engine.Rect, offset int)) (size int) {
	for at := range block.Tiles {
		visit(at, size)
		size += engine.TileSize[T](at)
	}
	return size
}

// pack packs count columns of Z, from the first, for a task's band.
func (job *scatterJob[T]) pack(t engine.Task, first, count int, sums []float64) engine.Packed[T] {
	top, parts := t.Index%job.bands*job.band, make([]engine.Columns[T], 0, 2)
	for s, side := range job.sides {
		if from, to := max(first-job.starts[s], 0), min(first+count-job.starts[s], side.Cols); from < to {
			view := side.View(top, from, min(job.band, side.Rows-top), to-from)
			parts = append(parts, engine.Columns[T]{Matrix: view, Shift: side.Shift[from:]})
		}
	}
	return engine.PackColumns(t.Arena, job.chunk, sums, parts...)
}

func (job *scatterJob[T]) Do(t engine.Task) {
	block, products := job.grid.At(t.Index/job.bands), engine.Recast[T](t.Sums[job.span:])
	ofRows, ofCols := t.Sums[:block.Rows], t.Sums[block.Rows:job.span]

	zeros := engine.Bias[T](t.Arena, max(block.Rows, block.Cols), 0)
	p := engine.Product[T]{A: job.pack(t, block.I, block.Rows, ofRows), Scale: 1, RowBias: zeros, ColBias: zeros}
	if job.grid.Upper && block.I == block.J {
		p.B = p.A
		copy(ofCols, ofRows)
	} else {
		p.B = job.pack(t, job.left+block.J, block.Cols, ofCols)
	}
	job.eachTile(block, func(at engine.Rect, offset int) {
		at.I, at.J = at.I-block.I, at.J-block.J
		p.Fill(engine.Scratch[T](products[offset:]).For(at), at, t.Arena)
	})
}

func (job *scatterJob[T]) Merge(t engine.Task) {
	engine.Add(job.factors, t.Sums[:job.span])
	simd.For[T]().Accumulate(job.products, dense.Of(1, job.entries, engine.Recast[T](t.Sums[job.span:])))
	if (t.Index+1)%job.bands != 0 {
		return
	}
	block, n := job.grid.At(t.Index/job.bands), float64(job.sides[0].Rows)
	for i, sum := range job.factors[:block.Rows] {
		job.rest[block.I+i] = sum / n
	}
	for j, sum := range job.factors[block.Rows:][:block.Cols] {
		job.rest[job.left+block.J+j] = sum / n
	}
	job.eachTile(block, func(at engine.Rect, offset int) {
		stride := engine.TileStride[T](at)
		for i := range at.Rows {
			job.deliver(job.products[offset+i*stride:][:at.Cols], at.I+i, job.left+at.J, n)
		}
	})
	clear(job.factors)
	clear(job.products)
}

// deliver centers the entries of row i of ZᵀZ that start at column j, and visits them.
func (job *scatterJob[T]) deliver(row []float64, i, j int, n float64) {
	if j < i {
		row, j = row[i-j:], i
	}
	floats.AddScaled(row, -n*job.rest[i], job.rest[j:][:len(row)])
	k := job.sideAt(i)
	if i -= job.starts[k]; i >= job.sides[k].Cols {
		return // padding
	}
	for l := job.sideAt(j); l < len(job.sides) && job.starts[l] < j+len(row); l++ {
		if from, to := max(job.starts[l], j), min(job.starts[l]+job.sides[l].Cols, j+len(row)); from < to {
			job.visit(k, l, i, from-job.starts[l], row[from-j:to-j])
		}
	}
}

// sideAt returns the side that a column of Z belongs to, or pads.
func (job *scatterJob[T]) sideAt(col int) int {
	next, _ := slices.BinarySearch(job.starts, col+1)
	return next - 1
}
