package statistic

import (
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
)

// scatterNorm returns ‖XᵀY‖² for centered x and y. A task multiplies a band of
// rows for one block of XᵀY, and the block is squared after its last band.
func scatterNorm[T dense.Float](c engine.Call, x, y *features[T]) (float64, error) {
	job := &scatterJob[T]{x: x, y: y, chunk: engine.Chunk, band: 8 * engine.Chunk}
	job.grid = engine.NewGrid[T](x.Cols, y.Cols, job.band, x == y)
	job.grid.Block = engine.Shape{Rows: blockSide(x.Cols), Cols: blockSide(y.Cols)}
	job.size = engine.Shape{Rows: min(job.grid.Block.Rows, x.Cols), Cols: min(job.grid.Block.Cols, y.Cols)}
	if x.Cols*y.Cols < 1024 {
		// Few sums, perhaps of tied values, have no others to average their errors with.
		job.chunk = 32
	}
	job.bands = (x.Rows + job.band - 1) / job.band
	job.block = engine.Zeros[float64](c.Arena, job.size.Rows*job.size.Cols+job.size.Rows+job.size.Cols)

	work := job.grid.Work()
	work.Tasks *= job.bands
	work.Cycles = max(work.Cycles, 8*float64(job.band)) * float64(x.Rows) / float64(job.band)
	err := engine.Reduce(c, work, len(job.block), job)
	return job.norm.value(), err
}

// blockSide cuts columns into equal blocks, large enough to repay packing.
func blockSide(cols int) int {
	const most = 8 * engine.Unit
	blocks := (cols + most - 1) / most
	return engine.RoundUp((cols+blocks-1)/blocks, engine.Unit)
}

type scatterJob[T dense.Float] struct {
	x, y               *features[T]
	grid               engine.Grid
	size               engine.Shape // of the largest block
	chunk, band, bands int

	block []float64 // the sums of the present block's bands so far
	norm  total
}

// parts splits sums into products and the column sums of each side.
func (job *scatterJob[T]) parts(sums []float64) (products dense.Matrix[float64], x, y []float64) {
	products = dense.Of(job.size.Rows, job.size.Cols, sums)
	return products, sums[len(products.Data):][:products.Rows], sums[len(products.Data)+products.Rows:]
}

func (job *scatterJob[T]) Do(t engine.Task) {
	block, top := job.grid.At(t.Index/job.bands), t.Index%job.bands*job.band
	rows := min(job.band, job.x.Rows-top)
	products, xSums, ySums := job.parts(t.Sums)

	zeros := engine.Bias[T](t.Arena, max(block.Rows, block.Cols), 0)
	p := engine.Product[T]{Scale: 1, RowBias: zeros, ColBias: zeros}
	p.A = engine.PackColumns(t.Arena, job.x.View(top, block.I, rows, block.Rows), job.x.origin[block.I:], job.chunk, xSums)
	if job.grid.Upper && block.I == block.J {
		p.B = p.A
		copy(ySums, xSums)
	} else {
		p.B = engine.PackColumns(t.Arena, job.y.View(top, block.J, rows, block.Cols), job.y.origin[block.J:], job.chunk, ySums)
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
	block, n := job.grid.At(t.Index/job.bands), float64(job.x.Rows)
	products, xSums, ySums := job.parts(job.block)
	for j, sum := range ySums[:block.Cols] {
		job.y.rest[block.J+j] = sum / n
	}
	for i, sum := range xSums[:block.Rows] {
		job.x.rest[block.I+i] = sum / n
		row, rest := products.Row(i)[:block.Cols], job.y.rest[block.J:]
		for j := range row {
			row[j] -= sum * rest[j]
		}
		switch {
		case !job.grid.Upper:
			job.norm.add(dot(row, row))
		case block.I == block.J:
			job.norm.add(row[i]*row[i] + 2*dot(row[i+1:], row[i+1:]))
		default:
			job.norm.add(2 * dot(row, row))
		}
	}
	clear(job.block)
}
