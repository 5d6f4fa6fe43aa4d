package simd

import (
	"math"
	"math/rand/v2"

	"github.com/fairkl/fairkl-go/asm"
	"github.com/fairkl/fairkl-go/internal/dense"
)

// shape is the size of a trial. A routine uses the parts that it needs.
type shape struct {
	rows, cols, depth int
	panelRows         int // a multiple of the Lanes of the back end under test
}

// trial makes the arguments for one back end's routine and collects its
// results. The values do not depend on the back end; padding and packing do.
type trial[T dense.Float] struct {
	*asm.Routines[T]
	shape
	arena
	outputs   []func(results []float64) []float64 // append theirs once the routine has run
	tolerance float64                             // absolute
}

// values is a pool that entries are drawn from, which emulators do faster than computing them.
type values []float64

const poolSize = 4093

func pool(value func(uniform float64) float64) values {
	random, drawn := rand.New(rand.NewPCG(7, 8)), make(values, 2*poolSize)
	for i := range drawn {
		drawn[i] = value(random.Float64())
	}
	return drawn
}

func between(low, high float64) values {
	return pool(func(u float64) float64 { return low + (high-low)*u })
}

var (
	// integers keep every sum and product exact, so the order of the arithmetic cannot matter.
	integers = pool(func(u float64) float64 { return math.Floor(15*u) - 7 })
	// precise would not survive a detour through float32.
	precise = pool(func(u float64) float64 { return math.Floor(15*u) + 0x1p-26 })
)

// draw returns the n values for row i of the argument that is being placed.
func (c *trial[T]) draw(of values, i, n int) []float64 {
	return of[(1009*len(c.checks)+331*i+17*c.cols+c.rows)%poolSize:][:n]
}

func roundUp(n, step int) int { return (n + step - 1) / step * step }

// matrix places rows × cols values, padded with guards to multiples of rowStep
// and colStep. If it is writable, they are among the results.
func matrix[E, T dense.Float](c *trial[T], rows, cols, rowStep, colStep int, writable bool, of values) dense.Matrix[E] {
	m := place(&c.arena, roundUp(rows, rowStep), roundUp(cols, colStep), writable, func(m dense.Matrix[E]) {
		for i := range rows {
			dense.Convert(m.View(i, 0, 1, cols), row(c.draw(of, i, cols)))
		}
	})
	m.Rows, m.Cols = rows, cols
	if writable {
		c.outputs = append(c.outputs, func(results []float64) []float64 {
			for i := range rows {
				for _, x := range m.Row(i) {
					results = append(results, float64(x))
				}
			}
			return results
		})
	}
	return m
}

func forEach(rows, cols int, visit func(i, j int)) {
	for i := range rows {
		for j := range cols {
			visit(i, j)
		}
	}
}

func (c *trial[T]) input(rows, cols int, of values) dense.Matrix[T] {
	return matrix[T](c, rows, cols, 1, 1, false, of)
}

func (c *trial[T]) output(rows, cols int, of values) dense.Matrix[T] {
	return matrix[T](c, rows, cols, 1, 1, true, of)
}

// vector returns n inputs, padded to a multiple of step.
func (c *trial[T]) vector(n, step int) []T { return matrix[T](c, 1, n, 1, step, false, integers).Data }

// sums returns n outputs, padded to whole vectors.
func (c *trial[T]) sums(n int) []T { return matrix[T](c, 1, n, 1, c.Lanes, true, integers).Data }

// totals returns n outputs in float64.
func (c *trial[T]) totals(n int) []float64 { return matrix[float64](c, 1, n, 1, 1, true, precise).Data }

// packedIndex is the layout that PackRows documents.
func packedIndex(lanes, depth, i, k int) int { return (i/lanes*depth+k)*lanes + i%lanes }

// packedInput returns rows × depth inputs as panels, padded to Step rows.
func (c *trial[T]) packedInput(rows, depth int) []T {
	return place(&c.arena, 1, roundUp(rows, c.Step)*depth, false, func(m dense.Matrix[T]) {
		for k := range depth {
			for i, x := range c.draw(integers, k, rows) {
				m.Data[packedIndex(c.Lanes, depth, i, k)] = T(x)
			}
		}
	}).Data
}

// packedOutput returns room for rows × depth outputs as panels.
func (c *trial[T]) packedOutput(rows, depth int) []T {
	packed := place(&c.arena, 1, roundUp(rows, c.Lanes)*depth, true, func(dense.Matrix[T]) {}).Data
	c.outputs = append(c.outputs, func(results []float64) []float64 {
		forEach(rows, depth, func(i, k int) { results = append(results, float64(packed[packedIndex(c.Lanes, depth, i, k)])) })
		return results
	})
	return packed
}

// bits returns room for n outputs that are bits rather than numbers.
func (c *trial[T]) bits(n int) []T {
	words := place(&c.arena, 1, n, true, func(dense.Matrix[T]) {}).Data[:n]
	c.outputs = append(c.outputs, func(results []float64) []float64 {
		for _, word := range words {
			results = append(results, float64(dense.Bits(word)>>32), float64(uint32(dense.Bits(word))))
		}
		return results
	})
	return words
}

// returned adds scalars to the results.
func (c *trial[T]) returned(scalars ...T) {
	for _, x := range scalars {
		c.outputs = append(c.outputs, func(results []float64) []float64 { return append(results, float64(x)) })
	}
}

// run replaces results with those of a tester, in the order that it placed them.
func (c *trial[T]) run(test tester[T], results *[]float64) error {
	err := c.watch(func() { test(c) })
	*results = (*results)[:0]
	for _, appendTo := range c.outputs {
		*results = appendTo(*results)
	}
	return err
}
