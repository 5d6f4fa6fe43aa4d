package solve

import (
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// Each strip of right-hand sides reads all of U, and packs it to go backward.
const widestStrip = 3 * blockSide

// sweeps says which of the two substitutions to make.
type sweeps struct{ forward, backward bool }

// Solve writes (UᵀU)⁻¹b to dst. Here and below, dst may be b.
func (u Triangle[T]) Solve(c engine.Call, dst, b dense.Matrix[T]) error {
	if u.blocks == 1 {
		return u.substitute(c, dst, b, sweeps{forward: true, backward: true})
	}
	if err := u.Forward(c.Part(0, 0.5), dst, b); err != nil {
		return err
	}
	return u.Backward(c.Part(0.5, 1), dst, dst)
}

// Forward writes U⁻ᵀb to dst.
func (u Triangle[T]) Forward(c engine.Call, dst, b dense.Matrix[T]) error {
	return u.substitute(c, dst, b, sweeps{forward: true})
}

// Backward writes U⁻¹b to dst.
func (u Triangle[T]) Backward(c engine.Call, dst, b dense.Matrix[T]) error {
	return u.substitute(c, dst, b, sweeps{backward: true})
}

// substitute can make both sweeps only if U is one block.
func (u *Triangle[T]) substitute(c engine.Call, dst, b dense.Matrix[T], s sweeps) error {
	defer c.Arena.Rewind(c.Arena.Mark())
	if b.Cols == 1 && u.blocks > 1 {
		u.substituteVector(c.Arena, dst, b, s)
		return c.Checkpoint(1)
	}
	lanes := simd.For[T]().Lanes
	strips := engine.Pieces(b.Cols, widestStrip)
	job := substitutionJob[T]{u: *u, dst: dst, b: b, sweeps: s, width: engine.RoundUp(engine.Pieces(b.Cols, strips), lanes)}
	job.solved, job.finished = engine.Take[T](c.Arena, strips*job.width*(u.blocks-1)*u.side), newCounters(c.Arena, strips)
	cycles := float64(strips*job.width) * float64(u.padded) * float64(u.padded+blockSide/2) / 4 / float64(lanes)
	return engine.Each(c, engine.Work{Tasks: u.blocks * strips, Cycles: cycles, Ordered: true}, job)
}

// substitutionJob cuts b into strips of columns, and has a task for each block of each.
type substitutionJob[T dense.Float] struct {
	u      Triangle[T]
	dst, b dense.Matrix[T]
	sweeps
	width    int
	solved   []T      // the tiles of all steps but the last, with their columns packed
	finished counters // of blocks, in each strip
}

func (job substitutionJob[T]) Do(t engine.Task) {
	u := &job.u
	step, strip := t.Index/len(job.finished), t.Index%len(job.finished)
	solved := func(step int) []T { return job.solved[(strip*(u.blocks-1)+step)*u.side*job.width:] }

	i := u.blockAt(step, job.sweeps)
	at := engine.Rect{I: i * u.side, J: strip * job.width}
	at.Rows, at.Cols = min(u.side, job.b.Rows-at.I), min(job.width, job.b.Cols-at.J)
	tile := engine.TakeMatrix[T](t.Arena, u.size(i), engine.TileStride[T](at))
	load(tile, engine.In(job.b, at))
	for earlier := range step {
		job.finished.await(strip, earlier)
		if k := u.blockAt(earlier, job.sweeps); job.backward {
			subtractRows(tile, u.block(i, k), solved(earlier), t.Arena)
		} else {
			subtractProduct(tile, u.columns(k, i), solved(earlier), u.side)
		}
	}
	u.finish(tile.View(0, 0, at.Rows, tile.Cols), i, job.sweeps)
	if last := step == u.blocks-1; !last && job.backward {
		packColumns(solved(step), tile, t.Arena)
	} else if !last {
		packUpward(solved(step), tile, t.Arena)
	}
	job.finished[strip].Add(1)
	engine.Copy(engine.In(job.dst, at), tile.View(0, 0, at.Rows, at.Cols))
}

// blockAt returns the row of blocks that a step of a sweep solves for.
func (u *Triangle[T]) blockAt(step int, s sweeps) int {
	if s.backward {
		return u.blocks - 1 - step
	}
	return step
}

// finish substitutes with block i of the diagonal. Zeros pad the tile as they do that block.
func (u *Triangle[T]) finish(tile dense.Matrix[T], i int, s sweeps) {
	routines := simd.For[T]()
	tile.Rows = engine.RoundUp(tile.Rows, groupRows)
	if s.forward {
		routines.Forward(tile, u.block(i, i))
	}
	if s.backward {
		routines.Backward(tile, u.block(i, i))
	}
}
