package solve

import (
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// tiled is a matrix that can be read a tile at a time.
type tiled[T dense.Float] interface {
	tile(at engine.Rect, a *engine.Arena) dense.Matrix[T]
}

// From this many vectors on, it pays to pack the matrix as it is read.
const leastPackedVectors = 8

// multiply sets each row of dst to m times that row of vectors. A task is a
// whole row of grid's tiles, whose products it adds up in float64.
func multiply[T dense.Float, M tiled[T]](c engine.Call, dst, vectors dense.Matrix[T], m M, grid engine.Grid, upward bool) (err error) {
	defer c.Arena.Rewind(c.Arena.Mark())
	grid.Block = engine.Shape{Rows: grid.Tile.Rows, Cols: grid.Cols}
	grid.Cycles += float64(vectors.Rows) / 2 / float64(simd.For[T]().Lanes)
	job := multiplyJob[T, M]{m: m, grid: grid, dst: dst, vectors: vectors, upward: upward}
	if vectors.Rows >= leastPackedVectors {
		job.how, job.zeros = engine.Plain[T](c.Arena, grid.Cols), engine.Bias[T](c.Arena, max(vectors.Rows, grid.Tile.Rows), 0)
		job.how.Chunk = 2 * engine.Unit // which divides the width of a tile
		if job.packed, err = engine.Pack(c, vectors, job.how); err != nil {
			return err
		}
	}
	return engine.Each(c, grid.Work(), job)
}

type multiplyJob[T dense.Float, M tiled[T]] struct {
	m            M
	grid         engine.Grid
	dst, vectors dense.Matrix[T]
	upward       bool
	how          engine.Packing[T]
	packed       engine.Packed[T]
	zeros        []T
}

func (job multiplyJob[T, M]) Do(t engine.Task) {
	if job.upward {
		t.Index = job.grid.Work().Tasks - 1 - t.Index
	}
	band, count := job.grid.At(t.Index), job.vectors.Rows
	dst := job.dst.View(0, band.I, count, band.Rows)
	if count >= leastPackedVectors && band.Cols <= job.grid.Tile.Cols { // there is nothing to add up
		engine.Copy(dst, job.product(t, band.Rect))
		return
	}
	sums := dense.Of(count, band.Rows, engine.Zeros[float64](t.Arena, count*band.Rows))
	mark := t.Arena.Mark()
	for at := range band.Tiles {
		if count < leastPackedVectors {
			addEach(sums, job.m.tile(at, t.Arena), job.vectors.View(0, at.J, count, at.Cols))
		} else {
			engine.AddWide(sums, job.product(t, at))
		}
		t.Arena.Rewind(mark)
	}
	dense.Convert(dst, sums)
}

// addEach takes the vectors one by one, over as many rows as stay in cache.
func addEach[T dense.Float](sums dense.Matrix[float64], tile, vectors dense.Matrix[T]) {
	const cachedEntries, rowsAtOnce = 2048, 4
	height := engine.RoundUp(engine.Pieces(cachedEntries, tile.Cols), rowsAtOnce)
	for i := 0; i < tile.Rows; i += height {
		for v := range vectors.Rows {
			simd.For[T]().MatVec(sums.Row(v)[i:], tile.View(i, 0, min(height, tile.Rows-i), tile.Cols), vectors.Row(v))
		}
	}
}

// product returns the products of one tile with all the vectors at once.
func (job *multiplyJob[T, M]) product(t engine.Task, at engine.Rect) dense.Matrix[T] {
	product := engine.Product[T]{
		A: job.packed.Chunks(at.J, at.Cols), B: engine.PackHere(t, job.m.tile(at, t.Arena), job.how),
		Scale: 1, RowBias: job.zeros, ColBias: job.zeros,
	}
	all := engine.Rect{Rows: job.vectors.Rows, Cols: at.Rows}
	result := newTile[T](t.Arena, all)
	product.Fill(result, all, t.Arena)
	return result
}

func newTile[T dense.Float](a *engine.Arena, at engine.Rect) dense.Matrix[T] {
	return engine.Scratch[T](engine.Take[T](a, engine.TileSize[T](at))).For(at)
}

// combine sets dst to the product of factors and rows.
func combine(c engine.Call, dst, factors, rows dense.Matrix[float64]) error {
	return multiply(c, dst, factors, transposed(rows), engine.NewGrid[float64](rows.Cols, rows.Rows, 0, false), false)
}

type transposed dense.Matrix[float64]

func (m transposed) tile(at engine.Rect, a *engine.Arena) dense.Matrix[float64] {
	tile := engine.TakeMatrix[float64](a, at.Rows, at.Cols)
	Transpose(tile, dense.Matrix[float64](m).View(at.J, at.I, at.Cols, at.Rows))
	return tile
}
