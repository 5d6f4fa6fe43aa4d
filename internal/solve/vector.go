package solve

import (
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// substituteVector is substitute for one column. That would leave all lanes of
// a tile but one idle, so here they run along the rows of U.
func (u *Triangle[T]) substituteVector(a *engine.Arena, dst, b dense.Matrix[T], backward bool) {
	x, sums := engine.Zeros[T](a, u.padded), engine.Zeros[float64](a, u.padded)
	column := dense.Of(b.Rows, 1, x)
	dense.Convert(column, b)
	if backward {
		u.backwardVector(x, sums)
	} else {
		u.forwardVector(x, sums, a)
	}
	dense.Convert(dst, column)
}

func (u *Triangle[T]) forwardVector(x []T, sums []float64, a *engine.Arena) {
	ops, room, upward := newRowOps[T](a), engine.Take[T](a, u.side), engine.Take[T](a, u.padded)
	for i := range u.blocks {
		x, sums := x[i*u.side:], sums[i*u.side:]
		product := dense.Of(1, u.size(i), room)
		for k := range i {
			ops.DotRow(product, upward[k*u.side:], u.columns(k, i), u.side, 1, ops.zeros, ops.zeros)
			ops.Accumulate(sums, product)
		}
		diagonal := u.block(i, i)
		for j := range diagonal.Rows {
			row := diagonal.Row(j)
			x[j] = T((float64(x[j]) - sums[j]) / float64(row[j]))
			upward[i*u.side+diagonal.Rows-1-j] = x[j]
			solved, later := float64(x[j]), sums[j+1:len(row)]
			for k, entry := range row[j+1:][:len(later)] {
				later[k] += float64(entry) * solved
			}
		}
	}
}

func (u *Triangle[T]) backwardVector(x []T, sums []float64) {
	routines, group := simd.For[T](), groupSize[T]()
	for i := u.blocks - 1; i >= 0; i-- {
		x, all, sums := x[i*u.side:], x, sums[i*u.side:]
		for k := i + 1; k < u.blocks; k++ {
			routines.MatVec(sums, u.block(i, k), all[k*u.side:])
		}
		diagonal := u.block(i, i)
		for j := diagonal.Rows - 1; j >= 0; j-- {
			x[j] = T((float64(x[j]) - sums[j]) / float64(diagonal.Row(j)[j]))
			top := j / group * group
			for k := top; k < j; k++ {
				sums[k] += float64(diagonal.Data[k*diagonal.Stride+j]) * float64(x[j])
			}
			if j == top && top > 0 {
				routines.MatVec(sums[top-group:], diagonal.View(top-group, top, group, diagonal.Cols-top), x[top:])
			}
		}
	}
}
