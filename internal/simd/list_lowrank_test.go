package simd

import "github.com/fairkl/fairkl-go/internal/dense"

func lowRankTesters[T dense.Float]() map[string]tester[T] {
	return map[string]tester[T]{
		"Recurrence": func(c *trial[T]) {
			steps := c.rows % 4 // few enough to stay exact
			c.Recurrence(c.output(steps+2, c.cols, integers), c.vector(c.cols, 1), c.vector(steps, 1)[:steps], c.vector(steps, 1))
		},
		"SubtractSquares": func(c *trial[T]) {
			c.SubtractSquares(c.output(1, c.cols, integers).Data, c.input(c.rows, c.cols, integers))
		},
		"Spread": func(c *trial[T]) {
			c.returned(c.Spread(c.vector(c.cols, 1)[:c.cols], c.vector(c.cols, 1), c.vector(c.cols, 1), 0.5))
		},
		"Inner": func(c *trial[T]) {
			length := c.panelRows
			c.Inner(c.totals(c.rows*(c.depth+1)), c.depth+1, c.input(c.rows, length, integers), c.input(c.depth, length, integers))
		},
	}
}
