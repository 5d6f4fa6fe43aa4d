package simd

import "github.com/fairkl/fairkl-go/internal/dense"

func statisticTesters[T dense.Float]() map[string]tester[T] {
	return map[string]tester[T]{
		"Weigh": func(c *trial[T]) {
			k, slope := c.input(c.rows, c.cols, integers), c.input(c.rows, c.cols, integers)
			c.Weigh(c.output(c.rows, c.cols, integers), 0.5, k, -2, c.vector(c.rows, 1), c.vector(c.cols, 1), slope, 0.75, -3)
		},
		"Blend":   func(c *trial[T]) { c.pulls(c.Blend) },
		"Attract": func(c *trial[T]) { c.pulls(c.Attract) },
	}
}

// pulls calls a routine once for both ends of each pair and once for one. Back
// ends differ in their lanes, so each lane repeats one of the twin's, and must end as it does.
func (c *trial[T]) pulls(routine func(aSums, bSums []T, w dense.Matrix[T], a, b []T)) {
	const distinct = 2 // the fewest lanes of any back end
	panel := func(vectors int, writable bool) []T {
		data := place(&c.arena, 1, vectors*c.Lanes, writable, func(m dense.Matrix[T]) {
			values := c.draw(integers, 0, vectors*distinct)
			forEach(vectors, c.Lanes, func(i, lane int) { m.Data[i*c.Lanes+lane] = T(values[i*distinct+lane%distinct]) })
		}).Data[:vectors*c.Lanes]
		if writable {
			c.outputs = append(c.outputs, func(results []float64) []float64 {
				const mostLanes = 16
				forEach(vectors, mostLanes, func(i, lane int) { results = append(results, float64(data[i*c.Lanes+lane%c.Lanes])) })
				return results
			})
		}
		return data
	}
	cols := c.cols % 23 // columns are not vectors here
	w, a, b := c.input(c.rows, cols, integers), panel(c.rows, false), panel(cols, false)
	routine(panel(c.rows, true), panel(cols, true), w, a, b)
	routine(panel(c.rows, true), nil, w, a, b)
}
