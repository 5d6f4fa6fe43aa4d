package simd

import "github.com/fairkl/fairkl-go/internal/dense"

func kernelTesters[T dense.Float]() map[string]tester[T] {
	const scale, shift, floor = 0.5, 0.75, -40
	squares, chords, opposites, exponents := between(0, 40), between(0, 4), between(0.125, 0.5), between(-9, 2)
	return map[string]tester[T]{
		"AbsoluteDistance": func(c *trial[T]) { c.pairs(c.AbsoluteDistance, c.packedInput(c.rows, c.depth), c.rows, c.Step) },
		"Matern": func(c *trial[T]) {
			c.tolerance = 4 * epsilon[T]()
			linear, quadratic := T(min(c.depth%3, 1)), T(c.depth%3/2)/4
			c.maps(squares, func(dst, src dense.Matrix[T]) { c.Matern(dst, src, scale, linear, quadratic, floor, shift) })
		},
		"Arcsine": func(c *trial[T]) {
			c.tolerance = 4 * epsilon[T]()
			c.maps(chords, func(dst, near dense.Matrix[T]) { c.Arcsine(dst, near, c.input(c.rows, c.cols, opposites), shift) })
		},
		"ReluLayer": func(c *trial[T]) {
			c.tolerance = 16 * epsilon[T]()
			c.ReluLayer(c.output(c.rows, c.cols, chords), c.output(c.rows, c.cols, chords), c.input(c.rows, c.cols, opposites))
		},
		"Exponential": func(c *trial[T]) {
			c.tolerance = 4 * epsilon[T]()
			c.maps(exponents, func(dst, src dense.Matrix[T]) { c.Exponential(dst, src, scale, scale, floor, shift) })
		},
		"Bilinear": func(c *trial[T]) {
			c.maps(integers, func(dst, k dense.Matrix[T]) {
				c.Bilinear(dst, k, c.input(c.rows, c.cols, integers), scale, 2, -3, shift)
			})
		},
	}
}
