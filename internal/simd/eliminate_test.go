package simd

import "github.com/fairkl/fairkl-go/internal/dense"

const groupRows = 4 // that the routines of elimination take at once

// triangle returns an upper triangle of integers, with powers of two on its
// diagonal. Elimination then undoes a product with it exactly.
func (c *trial[T]) triangle(n int) dense.Matrix[T] {
	u := dense.Of(n, n, make([]T, n*n))
	for i := range n {
		dense.Convert(u.View(i, i, 1, n-i), row(c.draw(integers, i, n-i)))
		u.Row(i)[i] = T(int(1) << (i % 3))
	}
	return u
}

// upper places the upper triangle of m, with guards below it and as padding.
func (c *trial[T]) upper(m dense.Matrix[T], colStep int, writable bool) dense.Matrix[T] {
	placed := place(&c.arena, m.Rows, roundUp(m.Cols, colStep), writable, func(dst dense.Matrix[T]) {
		for i := range m.Rows {
			copy(dst.Row(i)[i:], m.Row(i)[i:])
		}
	})
	placed.Cols = m.Cols
	return placed
}

// substitutes calls a routine on the product of a triangle, or its transpose, and integers.
func (c *trial[T]) substitutes(routine func(tile, u dense.Matrix[T]), transposed bool) {
	n := roundUp(c.rows, groupRows)
	u, solution := c.triangle(n), c.input(n, c.cols, integers)
	tile := matrix[T](c, n, c.cols, 1, c.Lanes, true, integers)
	for i := range n {
		out := tile.Row(i)
		clear(out)
		for k := range n {
			entry := u.Row(i)[k]
			if transposed {
				entry = u.Row(k)[i]
			}
			for j, x := range solution.Row(k) {
				out[j] += entry * x
			}
		}
	}
	routine(tile, c.upper(u, 1, false))
}

// factors calls Factor on the product of a triangle's transpose and itself.
func (c *trial[T]) factors() {
	n := groupRows * (c.rows + c.depth/2) // up to two whole strips of the widest back end, and more
	u, product := c.triangle(n), dense.Of(n, n, make([]T, n*n))
	for k := range n {
		for i, entry := range u.Row(k)[k:] {
			out := product.Row(k + i)[k+i:]
			for j, x := range u.Row(k)[k+i:] {
				out[j] += entry * x
			}
		}
	}
	a := c.upper(product, c.Lanes, true)
	c.Factor(a, c.output(1, n, integers).Data)
	c.outputs = append(c.outputs, func(results []float64) []float64 {
		for i := range n {
			for _, x := range a.Row(i)[i+1:] {
				results = append(results, float64(x))
			}
		}
		return results
	})
}
