package simd

import (
	"math"

	"github.com/fairkl/fairkl-go/internal/dense"
)

func featureTesters[T dense.Float]() map[string]tester[T] {
	reals, short := between(-3, 3), pool(func(u float64) float64 { return math.Floor(512*u) / 128 })
	return map[string]tester[T]{
		"Hadamard": func(c *trial[T]) {
			// Sums of reals are equal only if they are taken in the same order.
			rows, width := c.rows%3, 128<<(c.depth%6)
			if c.cols%8 != 0 {
				width = 128 // few trials are wide, for the sake of emulators
			}
			c.Hadamard(c.output(rows, width, reals), c.input(rows, width, reals), c.input(rows, width, integers))
			both := c.output(rows, width, reals)
			c.Hadamard(both, both, c.input(rows, width, integers))
		},
		"Wave": func(c *trial[T]) {
			c.tolerance = 4 * epsilon[T]()
			c.returned(c.Wave(c.output(1, c.cols, reals).Data[:c.cols], c.input(1, c.cols, short).Data, c.vector(c.cols, 1), 0.125, 0.5))
		},
		"Sign": func(c *trial[T]) {
			c.maps(integers, func(dst, src dense.Matrix[T]) { c.returned(c.Sign(dst, src, 0.5)) })
		},
	}
}
