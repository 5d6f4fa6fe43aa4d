package solve

import (
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// Each strip of right-hand sides reads all of U, and packs it to go backward.
const widestStrip = 3 * blockSide

// Solve writes (UᵀU)⁻¹b to dst. Here and below, dst may be b.
func (u Triangle[T]) Solve(c engine.Call, dst, b dense.Matrix[T]) error {
	if err := u.Forward(c.Part(0, 0.5), dst, b); err != nil {
		return err
	}
	return u.Backward(c.Part(0.5, 1), dst, dst)
}

// Forward writes U⁻ᵀb to dst.
func (u Triangle[T]) Forward(c engine.Call, dst, b dense.Matrix[T]) error {
	return u.substitute(c, dst, b, false)
}

// Backward writes U⁻¹b to dst.
func (u Triangle[T]) Backward(c engine.Call, dst, b dense.Matrix[T]) error {
	return u.substitute(c, dst, b, true)
}

func (u Triangle[T]) substitute(c engine.Call, dst, b dense.Matrix[T], backward bool) error {
	defer c.Arena.Rewind(c.Arena.Mark())
	// A tile takes two calls for each row, however narrow. Few columns do not repay those.
	const fewColumns = 3
	if b.Cols == 1 || b.Cols <= fewColumns && u.blocks == 1 {
		for j := range b.Cols {
			u.substituteVector(c.Arena, dst.View(0, j, b.Rows, 1), b.View(0, j, b.Rows, 1), backward)
		}
		return c.Checkpoint(1)
	}
	lanes := simd.For[T]().Lanes
	strips := engine.Pieces(b.Cols, widestStrip)
	job := substitutionJob[T]{u: u, dst: dst, b: b, backward: backward, width: engine.RoundUp(engine.Pieces(b.Cols, strips), lanes)}
	job.solved, job.finished = engine.Take[T](c.Arena, strips*job.width*u.padded), newCounters(c.Arena, strips)
	cycles := float64(len(job.solved)) * float64(u.padded+blockSide) / 4 / float64(lanes)
	return engine.Each(c, engine.Work{Tasks: u.blocks * strips, Cycles: cycles, Ordered: true}, job)
}

// substitutionJob cuts b into strips of columns, and has a task for each block of each.
type substitutionJob[T dense.Float] struct {
	u        Triangle[T]
	dst, b   dense.Matrix[T]
	backward bool
	width    int
	solved   []T      // dst with its columns packed
	finished counters // of blocks, in each strip
}

func (job substitutionJob[T]) Do(t engine.Task) {
	u, ops := &job.u, newRowOps[T](t.Arena)
	step, strip := t.Index/len(job.finished), t.Index%len(job.finished)
	blockAt := func(step int) int {
		if job.backward {
			return u.blocks - 1 - step
		}
		return step
	}
	solved := func(i int) []T { return job.solved[(strip*u.padded+i*u.side)*job.width:] }

	i := blockAt(step)
	at := engine.Rect{I: i * u.side, J: strip * job.width}
	at.Rows, at.Cols = min(u.side, job.b.Rows-at.I), min(job.width, job.b.Cols-at.J)
	tile := engine.TakeMatrix[T](t.Arena, u.size(i), engine.RoundUp(at.Cols, ops.Lanes))
	load(tile, job.b, at.I, at.J)
	packedRows := engine.Take[T](t.Arena, u.side*u.side)
	for earlier := range step {
		job.finished.await(strip, earlier)
		if k := blockAt(earlier); job.backward {
			ops.subtractProduct(tile, ops.packRows(packedRows, u.block(i, k)), solved(k), u.size(k))
		} else {
			ops.subtractProduct(tile, u.columns(k, i), solved(k), u.side)
		}
	}
	if job.backward {
		ops.substituteBackward(tile, u.block(i, i), t.Arena)
		ops.packColumns(solved(i), tile)
	} else {
		ops.substituteForward(tile, u.block(i, i), t.Arena)
		ops.packUpward(solved(i), tile, t.Arena)
	}
	job.finished[strip].Add(1)
	engine.Copy(engine.In(job.dst, at), tile.View(0, 0, at.Rows, at.Cols))
}

// substituteForward turns tile into u⁻ᵀ·tile, for a block u on the diagonal.
func (o *rowOps[T]) substituteForward(tile, u dense.Matrix[T], a *engine.Arena) {
	group := groupSize[T]()
	factors, solved := engine.Take[T](a, group*u.Rows), engine.Take[T](a, group*tile.Cols)
	for top := 0; top < tile.Rows; top += group {
		bottom := top + group
		for j := top; j < bottom; j++ {
			o.subtract(tile.Row(j), tile.View(top, 0, j-top, tile.Cols), u.Data[top*u.Stride+j:], u.Stride)
			o.scale(tile.Row(j), 1/u.Row(j)[j])
		}
		if rest := tile.Rows - bottom; rest > 0 {
			o.packColumns(factors, u.View(top, bottom, group, rest))
			o.packColumns(solved, tile.View(top, 0, group, tile.Cols))
			o.subtractProduct(tile.View(bottom, 0, rest, tile.Cols), factors, solved, group)
		}
	}
}

// substituteBackward turns tile into u⁻¹·tile.
func (o *rowOps[T]) substituteBackward(tile, u dense.Matrix[T], a *engine.Arena) {
	group := groupSize[T]()
	factors, solved := engine.Take[T](a, group*u.Rows), engine.Take[T](a, group*tile.Cols)
	for bottom := tile.Rows; bottom > 0; bottom -= group {
		top := bottom - group
		for j := bottom - 1; j >= top; j-- {
			o.subtract(tile.Row(j), tile.View(j+1, 0, bottom-j-1, tile.Cols), u.Row(j)[j+1:], 1)
			o.scale(tile.Row(j), 1/u.Row(j)[j])
		}
		if top > 0 {
			o.packRows(factors, u.View(0, top, top, group))
			o.packColumns(solved, tile.View(top, 0, group, tile.Cols))
			o.subtractProduct(tile.View(0, 0, top, tile.Cols), factors, solved, group)
		}
	}
}
