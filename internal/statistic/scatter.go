package statistic

import (
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// scatterNorms returns ‖XᵀY‖² for the centered sides and, if withNorms, ‖XᵀX‖²
// and ‖YᵀY‖². Each side's Shift is near its mean, and rests is what remains of that.
//
// All three are parts of ZᵀZ for Z = [X Y]. A task multiplies a band of rows for
// one block of it, and the block is squared once its last band has been merged.
func scatterNorms[T dense.Float](c engine.Call, sides [2]engine.Columns[T], withNorms bool) (norms [3]float64, rests [2][]float64, err error) {
	x, y := sides[0], sides[1]
	job := &scatterJob[T]{sides: sides, split: engine.RoundUp(x.Cols, simd.For[T]().Lanes), chunk: engine.Chunk}
	if x.Cols*y.Cols < 1024 {
		// Few sums, perhaps of tied values, have no others to average their errors with.
		job.chunk = 32
	}
	job.band = 8 * engine.Chunk
	job.bands = (x.Rows + job.band - 1) / job.band

	width := job.split + y.Cols
	job.grid = engine.NewGrid[T](width, width, job.band, true)
	if !withNorms {
		job.grid, job.left = engine.NewGrid[T](x.Cols, y.Cols, job.band, false), job.split
	}
	job.grid.Block = engine.Shape{Rows: blockSide(job.grid.Rows), Cols: blockSide(job.grid.Cols)}
	job.size = engine.Shape{Rows: min(job.grid.Block.Rows, job.grid.Rows), Cols: min(job.grid.Block.Cols, job.grid.Cols)}
	job.block = engine.Zeros[float64](c.Arena, job.size.Rows*job.size.Cols+job.size.Rows+job.size.Cols)
	job.rest = engine.Zeros[float64](c.Arena, width)

	work := job.grid.Work()
	work.Tasks *= job.bands
	work.Cycles = work.Cycles*float64(x.Rows)/float64(job.band) + 16*float64(x.Rows)
	err = engine.Reduce(c, work, len(job.block), job)
	for p := range norms {
		norms[p] = job.norms[p].value()
	}
	return norms, [2][]float64{job.rest[:x.Cols], job.rest[job.split:]}, err
}

// blockSide cuts columns into equal blocks, large enough to repay packing.
func blockSide(cols int) int {
	const most = 12 * engine.Unit
	blocks := (cols + most - 1) / most
	return engine.RoundUp((cols+blocks-1)/blocks, engine.Unit)
}

type scatterJob[T dense.Float] struct {
	sides              [2]engine.Columns[T]
	split              int // the column of Z at which Y starts, after zeros
	left               int // the column of Z at which the grid starts
	grid               engine.Grid
	size               engine.Shape // of the largest block
	chunk, band, bands int

	block []float64 // the sums of the present block's bands so far
	rest  []float64 // the mean of each shifted column of Z
	norms [3]total
}

// parts splits sums into the products and the sums of their two factors.
func (job *scatterJob[T]) parts(sums []float64) (products dense.Matrix[float64], ofRows, ofCols []float64) {
	products = dense.Of(job.size.Rows, job.size.Cols, sums)
	return products, sums[len(products.Data):][:products.Rows], sums[len(products.Data)+products.Rows:]
}

// pack packs count columns of Z, from the first, for a task's band.
func (job *scatterJob[T]) pack(t engine.Task, first, count int, sums []float64) engine.Packed[T] {
	top, parts := t.Index%job.bands*job.band, make([]engine.Columns[T], 0, 2)
	for s, side := range job.sides {
		if from, to := max(first-s*job.split, 0), min(first+count-s*job.split, side.Cols); from < to {
			view := side.View(top, from, min(job.band, side.Rows-top), to-from)
			parts = append(parts, engine.Columns[T]{Matrix: view, Shift: side.Shift[from:]})
		}
	}
	return engine.PackColumns(t.Arena, job.chunk, sums, parts...)
}

func (job *scatterJob[T]) Do(t engine.Task) {
	block := job.grid.At(t.Index / job.bands)
	products, ofRows, ofCols := job.parts(t.Sums)

	zeros := engine.Bias[T](t.Arena, max(block.Rows, block.Cols), 0)
	p := engine.Product[T]{A: job.pack(t, block.I, block.Rows, ofRows), Scale: 1, RowBias: zeros, ColBias: zeros}
	if job.grid.Upper && block.I == block.J {
		p.B = p.A
		copy(ofCols, ofRows)
	} else {
		p.B = job.pack(t, job.left+block.J, block.Cols, ofCols)
	}
	scratch := engine.NewScratch[T](t.Arena, &job.grid)
	for at := range block.Tiles {
		at.I, at.J = at.I-block.I, at.J-block.J
		p.Fill(scratch.For(at), at, t.Arena)
		engine.AddWide(engine.In(products, at), scratch.For(at))
	}
}

func (job *scatterJob[T]) Merge(t engine.Task) {
	if add(job.block, t.Sums); (t.Index+1)%job.bands != 0 {
		return
	}
	block, n := job.grid.At(t.Index/job.bands), float64(job.sides[0].Rows)
	products, ofRows, ofCols := job.parts(job.block)
	left := job.left + block.J
	for j, sum := range ofCols[:block.Cols] {
		job.rest[left+j] = sum / n
	}
	for i, sum := range ofRows[:block.Rows] {
		index, first := block.I+i, max(block.I+i-left, 0) // the part from the diagonal on
		row, rest := products.Row(i)[first:block.Cols], job.rest[left+first:]
		job.rest[index] = sum / n
		for j := range row {
			row[j] -= sum * rest[j]
		}
		own := &job.norms[2]
		if index < job.split {
			ofY := row[min(max(job.split-left-first, 0), len(row)):]
			job.norms[0].add(dot(ofY, ofY))
			own, row = &job.norms[1], row[:len(row)-len(ofY)]
		}
		if own.add(2 * dot(row, row)); index >= left {
			own.add(-row[0] * row[0]) // the diagonal has no mirror image
		}
	}
	clear(job.block)
}
