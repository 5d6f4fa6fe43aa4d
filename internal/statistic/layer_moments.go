package statistic

import (
	"github.com/fairkl/fairkl-go/internal/compensated"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// measureLayers is measure for many symmetric sides. It returns their wanted inner
// products and their margins, having computed each tile of each side once.
func measureLayers[T dense.Float](c engine.Call, sides []side[T], plan layerPairs, debiased bool) (dense.Matrix[float64], []margins, error) {
	n, depth, deepest := sides[0].n, 0, 0
	job := &layersJob[T]{sources: sides, plan: plan, sides: make([]margins, len(sides)), products: make([]compensated.Total, len(sides)*len(sides))}
	for k, s := range sides {
		rows := engine.Zeros[float64](c.Arena, n)
		job.sides[k] = margins{rows: rows, cols: rows, diagonal: engine.Zeros[float64](c.Arena, n)}
		depth, deepest = depth+s.depth, max(deepest, s.depth)
	}
	job.grid = engine.NewGrid[T](n, n, depth+len(job.products)/2, true)
	job.grid.Tile = engine.NewGrid[T](n, n, deepest, true).Tile
	job.span = min(job.grid.Block.Rows, n)
	products := plan.newProducts(c.Arena)
	if err := engine.Reduce(c, job.grid.Work(), len(job.products)+2*len(sides)*job.span, job); err != nil {
		return products, nil, err
	}
	for k, l := range plan.all {
		if products.Row(k)[l] = 2 * job.products[k*plan.count+l].Value(); !debiased {
			products.Row(k)[l] += compensated.Dot(job.sides[k].diagonal, job.sides[l].diagonal)
		}
	}
	for k := range job.sides {
		job.sides[k].finish(true, debiased)
	}
	return products, job.sides, nil
}

type layersJob[T dense.Float] struct {
	sources  []side[T]
	plan     layerPairs
	grid     engine.Grid
	span     int // of a block
	sides    []margins
	products []compensated.Total // above the diagonal
}

// marginsIn returns where in a task's sums, after the products, one side's margins go.
func (job *layersJob[T]) marginsIn(sums []float64, side int) (rows, cols []float64) {
	sums = sums[len(job.products)+2*side*job.span:]
	return sums[:job.span], sums[job.span:][:job.span]
}

func (job *layersJob[T]) Do(t engine.Task) {
	routines, block := simd.For[T](), job.grid.At(t.Index)
	// Each side's tile is one row. An odd number of lines apart, they share no sets of the cache.
	room := engine.TileSize[T](engine.Rect{Rows: min(job.grid.Tile.Rows, block.Rows), Cols: min(job.grid.Tile.Cols, block.Cols)})
	tiles := engine.TakeMatrix[T](t.Arena, job.plan.count, (engine.Pieces(room, dense.CacheLine/dense.SizeOf[T]())|1)*dense.CacheLine/dense.SizeOf[T]())
	partial, products := engine.Take[T](t.Arena, job.grid.Tile.Cols), engine.Take[float64](t.Arena, len(job.products))

	for at := range block.Tiles {
		for k := range job.sources {
			tile := engine.Scratch[T](tiles.Row(k)).For(at)
			job.sources[k].fillLessOffsets(tile, at, t.Arena)
			takeDiagonal(job.sides[k].diagonal, tile, at, true)
			rows, cols := job.marginsIn(t.Sums, k)
			// A strip at a time keeps the column sums in T short.
			for i := 0; i < at.Rows; i += engine.Unit {
				clear(partial)
				routines.Margins(tile.View(i, 0, min(engine.Unit, at.Rows-i), at.Cols), rows[at.I-block.I+i:], partial)
				routines.Accumulate(cols[at.J-block.J:], dense.Of(1, at.Cols, partial))
			}
			for i := 0; i < at.Rows && at.Cols < tile.Stride; i++ {
				clear(tile.Data[i*tile.Stride:][at.Cols:tile.Stride])
			}
		}
		clear(products)
		const vectors = 32 // in a sum in T
		for from, entries := 0, at.Rows*engine.TileStride[T](at); from < entries; from += vectors * routines.Lanes {
			job.multiply(products, tiles.View(0, from, tiles.Rows, min(vectors*routines.Lanes, entries-from)))
		}
		engine.Add(t.Sums, products)
	}
}

// multiply adds the wanted inner products of the rows of pieces, and a few more.
func (job *layersJob[T]) multiply(products []float64, pieces dense.Matrix[T]) {
	inner, count, split := simd.For[T]().Inner, job.plan.count, job.plan.split
	rows := func(from, to int) dense.Matrix[T] { return pieces.View(from, 0, to-from, pieces.Cols) }
	if job.plan.within {
		const height = 3 // of the routine's tile
		for k := 0; k < count; k += height {
			inner(products[k*count+k:], count, rows(k, min(k+height, count)), rows(k, count))
		}
		return
	}
	if 0 < split && split < count {
		inner(products[split:], count, rows(0, split), rows(split, count))
	}
	for k := range count {
		inner(products[k*count+k:], count, rows(k, k+1), rows(k, k+1))
	}
}

func (job *layersJob[T]) Merge(t engine.Task) {
	for k, l := range job.plan.all {
		job.products[k*job.plan.count+l].Add(t.Sums[k*job.plan.count+l])
	}
	block := job.grid.At(t.Index)
	for k, side := range job.sides {
		rows, cols := job.marginsIn(t.Sums, k)
		engine.Add(side.rows[block.I:], rows[:block.Rows])
		engine.Add(side.rows[block.J:], cols[:block.Cols])
	}
}
