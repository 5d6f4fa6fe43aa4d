package solve

import (
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// substituteVector is substitute for one column. That would leave all lanes of
// a tile but one idle, so beside the diagonal they run along U instead.
func (u *Triangle[T]) substituteVector(a *engine.Arena, dst, b dense.Matrix[T], s sweeps) {
	routines := simd.For[T]()
	// solved is in the order that the products read it: forward, each block is upside down.
	solved, sums := engine.Zeros[T](a, u.padded), engine.Take[float64](a, u.side)
	tile, product, zeros := engine.TakeMatrix[T](a, u.side, routines.Lanes), engine.Take[T](a, u.side), engine.Zeros[T](a, u.side)
	for step := range u.blocks {
		i := u.blockAt(step, s)
		clear(sums)
		for earlier := range step {
			if k := u.blockAt(earlier, s); s.backward {
				routines.MatVec(sums, u.block(i, k), solved[k*u.side:])
			} else {
				row := dense.Of(1, u.size(i), product)
				routines.DotRow(row, solved[k*u.side:], u.columns(k, i), u.side, 1, zeros, zeros)
				routines.Accumulate(sums, row)
			}
		}
		top := i * u.side
		tile.Rows = min(u.side, b.Rows-top)
		clear(tile.Data)
		for j := range tile.Rows {
			tile.Row(j)[0] = T(float64(b.Row(top + j)[0]) - sums[j])
		}
		u.finish(tile, i, s)
		for j := range tile.Rows {
			place := j
			if s.forward {
				place = u.size(i) - 1 - j
			}
			dst.Row(top + j)[0], solved[top+place] = tile.Row(j)[0], tile.Row(j)[0]
		}
	}
}
