package simd

import (
	"math"

	"github.com/fairkl/fairkl-go/internal/dense"
)

// A tester calls one routine with arguments from the trial. Whatever it places
// as an output must then equal the twin's: exactly, unless it sets a tolerance.
type tester[T dense.Float] func(c *trial[T])

// mostLanes is the width of the widest back end.
const mostLanes = 16

func testers[T dense.Float]() map[string]tester[T] {
	const scale, shift, floor = 0.5, 0.75, -40
	exponents, turns, positive, negative := between(-9, 0.5), between(-3, 3), between(1, 2), between(-2, -1)
	fractions := pool(func(u float64) float64 { return math.Floor(u*u*0x1p23) * 0x1p-23 })
	squares, chords, opposites, growing := between(0, 40), between(0, 4), between(0.125, 0.5), between(-9, 2)
	reals, short := between(-3, 3), pool(func(u float64) float64 { return math.Floor(512*u) / 128 })
	return map[string]tester[T]{
		"PackRows": func(c *trial[T]) {
			c.PackRows(c.packedOutput(c.panelRows, c.cols), c.input(c.panelRows, c.cols, integers), c.vector(c.cols, 1), scale, c.sums(c.panelRows))
		},
		"PackColumns": func(c *trial[T]) {
			dst := c.packedOutput(c.cols, c.rows)
			c.PackColumns(dst, c.input(c.rows, c.cols, integers), c.vector(c.cols, 1), scale, c.sums(c.cols))
			var padding T
			forEach(roundUp(c.cols, c.Lanes)-c.cols, c.rows, func(i, k int) { padding += square(dst[packedIndex(c.Lanes, c.rows, c.cols+i, k)]) })
			c.returned(padding)
		},

		"Dot":              func(c *trial[T]) { c.pairs(c.Dot, c.packedInput(c.rows, c.depth), c.rows, c.Step) },
		"DotRow":           func(c *trial[T]) { c.pairs(c.DotRow, c.vector(c.depth, 1), 1, 1) },
		"SquaredDistance":  func(c *trial[T]) { c.pairs(c.SquaredDistance, c.packedInput(c.rows, c.depth), c.rows, c.Step) },
		"AbsoluteDistance": func(c *trial[T]) { c.pairs(c.AbsoluteDistance, c.packedInput(c.rows, c.depth), c.rows, c.Step) },
		"Inner": func(c *trial[T]) {
			length := 2 * c.panelRows // whole vectors of the twin too
			c.Inner(c.totals(c.rows*(c.depth+1)), c.depth+1, c.input(c.rows, length, integers), c.input(c.depth, length, integers))
		},
		"Spread": func(c *trial[T]) {
			c.returned(c.Spread(c.vector(c.cols, 1)[:c.cols], c.vector(c.cols, 1), c.vector(c.cols, 1), 0.5))
		},

		"Exp": func(c *trial[T]) {
			c.tolerance = 4 * epsilon[T]()
			c.maps(exponents, func(dst, src dense.Matrix[T]) { c.Exp(dst, src, floor, shift) })
		},
		"DistanceExp": func(c *trial[T]) {
			c.tolerance = 4 * epsilon[T]()
			depth := 1 + c.depth%4
			c.DistanceExp(c.output(c.rows, c.cols, integers), c.packedInput(c.rows, depth), c.packedInput(c.cols, depth), depth, -0x1p-5, floor, shift)
		},
		"Exponential": func(c *trial[T]) {
			c.tolerance = 4 * epsilon[T]()
			c.maps(growing, func(dst, src dense.Matrix[T]) { c.Exponential(dst, src, scale, scale, floor, shift) })
		},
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
		"Cos": func(c *trial[T]) {
			c.tolerance = 4 * epsilon[T]()
			c.maps(turns, func(dst, src dense.Matrix[T]) { c.returned(c.Cos(dst, src, scale)) })
		},
		"Wave": func(c *trial[T]) {
			c.tolerance = 4 * epsilon[T]()
			c.returned(c.Wave(c.output(1, c.cols, reals).Data[:c.cols], c.input(1, c.cols, short).Data, c.vector(c.cols, 1), 0.125, 0.5))
		},
		"Sign": func(c *trial[T]) {
			c.maps(integers, func(dst, src dense.Matrix[T]) { c.returned(c.Sign(dst, src, 0.5)) })
		},
		"Power": func(c *trial[T]) {
			c.maps(integers, func(dst, src dense.Matrix[T]) { c.Power(dst, src, c.depth%8, -1) })
		},
		"Bilinear": func(c *trial[T]) {
			c.maps(integers, func(dst, k dense.Matrix[T]) {
				c.Bilinear(dst, k, c.input(c.rows, c.cols, integers), scale, 2, -3, shift)
			})
		},
		"Offset": func(c *trial[T]) {
			c.maps(integers, func(dst, src dense.Matrix[T]) {
				c.Offset(dst, src, shift, scale, c.vector(c.rows, 1), c.vector(c.cols, 1))
			})
		},
		"StreamOffset": func(c *trial[T]) {
			cols := c.cols + mostLanes
			c.StreamOffset(c.output(c.rows, cols, integers), c.input(c.rows, cols, integers), shift, scale, c.vector(c.rows, 1), c.vector(cols, 1))
		},
		"Weigh": func(c *trial[T]) {
			k, slope := c.input(c.rows, c.cols, integers), c.input(c.rows, c.cols, integers)
			c.Weigh(c.output(c.rows, c.cols, integers), 0.5, k, -2, c.vector(c.rows, 1), c.vector(c.cols, 1), slope, 0.75, -3)
		},

		"Copy": func(c *trial[T]) { c.maps(integers, c.Copy) },
		"Transpose": func(c *trial[T]) {
			c.Transpose(c.output(c.cols, c.panelRows, integers), c.input(c.panelRows, c.cols, integers))
		},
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
		"Recurrence": func(c *trial[T]) {
			steps := c.rows % 4 // few enough to stay exact
			c.Recurrence(c.output(steps+2, c.cols, integers), c.vector(c.cols, 1), c.vector(steps, 1)[:steps], c.vector(steps, 1))
		},

		"Uniform": func(c *trial[T]) {
			// The last words wrap around within the run of elements.
			schedule := []uint32{uint32(c.depth), ^uint32(c.cols), 3, 1 << 31, 5, 6, 7e8, 8, 9, 10, 4e9, 12}
			c.Uniform(c.output(1, 16*c.rows, integers).Data[:16*c.rows], schedule)
		},
		"Normal": func(c *trial[T]) {
			c.tolerance = 16 * epsilon[T]()
			c.maps(fractions, func(dst, src dense.Matrix[T]) { c.Normal(dst, src, scale) })
		},

		"Sum": func(c *trial[T]) { c.Sum(c.totals(1), c.input(c.rows, c.cols, integers)) },
		"ExpSum": func(c *trial[T]) {
			c.tolerance = 4 * epsilon[T]() * float64(c.rows*c.cols)
			c.ExpSum(c.totals(1), c.input(c.rows, c.cols, exponents), floor, shift)
		},
		"Margins": func(c *trial[T]) { c.Margins(c.input(c.rows, c.cols, integers), c.totals(c.rows), c.sums(c.cols)) },
		"Moments": func(c *trial[T]) {
			k, l := c.input(c.rows, c.cols, integers), c.input(c.rows, c.cols, integers)
			c.Moments(k, c.totals(c.rows), c.sums(c.cols), l, c.totals(c.rows), c.sums(c.cols), c.totals(3))
		},
		"ShiftedMoments": func(c *trial[T]) {
			k, l := c.input(c.rows, c.cols, integers), c.input(c.rows, c.cols, integers)
			c.ShiftedMoments(k, c.totals(c.rows), c.sums(c.cols), l, c.totals(c.rows), c.sums(c.cols), c.totals(3), 2, -3)
		},
		"Accumulate": func(c *trial[T]) { c.Accumulate(c.totals(c.cols), c.input(c.rows, c.cols, integers)) },
		"SubtractSquares": func(c *trial[T]) {
			c.SubtractSquares(c.output(1, c.cols, integers).Data, c.input(c.rows, c.cols, integers))
		},
		"MatVec": func(c *trial[T]) { c.MatVec(c.totals(c.rows), c.input(c.rows, c.cols, integers), c.vector(c.cols, 1)) },
		"VecMat": func(c *trial[T]) {
			c.VecMat(c.output(1, c.cols, integers).Data, c.vector(c.rows, 1), c.input(c.rows, c.cols, integers))
		},
		"Blend":   func(c *trial[T]) { c.pulls(c.Blend) },
		"Attract": func(c *trial[T]) { c.pulls(c.Attract) },
		"Compare": func(c *trial[T]) {
			c.Compare(c.bits(c.cols), c.bits(c.cols), c.input(8*dense.SizeOf[T](), c.cols, integers), T(c.depth%5-2))
		},
		"Extremes": func(c *trial[T]) {
			// One sign at a time, so that a stray zero would win.
			c.returned(c.Extremes(c.input(c.rows+1, c.cols+1, positive)))
			c.returned(c.Extremes(c.input(c.rows+1, c.cols+1, negative)))
		},

		"MatMul": func(c *trial[T]) {
			c.MatMul(c.output(c.rows, c.cols, integers), c.input(c.rows, c.depth, integers), c.input(c.depth, c.cols, integers))
		},
		"MatVecMat": func(c *trial[T]) {
			c.MatVecMat(c.totals(c.rows), c.output(1, c.cols, integers).Data, c.vector(c.rows, 1), c.input(c.rows, c.cols, integers), c.vector(c.cols, 1))
		},
		"RowDots": func(c *trial[T]) {
			c.RowDots(c.output(1, c.rows, integers).Data, c.input(c.rows, c.cols, integers), c.input(c.rows, c.cols, integers))
		},
		"MixRows": func(c *trial[T]) {
			c.maps(integers, func(dst, src dense.Matrix[T]) { c.MixRows(dst, c.vector(c.rows, 1), src, c.vector(c.rows, 1)) })
		},
		"Asymmetry": func(c *trial[T]) {
			c.returned(c.Asymmetry(c.input(c.depth, c.panelRows, reals), c.input(c.panelRows, c.depth, reals)))
		},

		"Forward":  func(c *trial[T]) { c.substitutes(c.Forward, true) },
		"Backward": func(c *trial[T]) { c.substitutes(c.Backward, false) },
		"Factor":   (*trial[T]).factors,
	}
}

type pairRoutine[T dense.Float] func(tile dense.Matrix[T], a, b []T, depth int, scale T, rowBias, colBias []T)

// pairs calls a micro-kernel once to set a tile and once to add to one.
func (c *trial[T]) pairs(routine pairRoutine[T], a []T, rows, rowStep int) {
	tile := func() dense.Matrix[T] { return matrix[T](c, rows, c.cols, rowStep, c.Step, true, integers) }
	b := c.packedInput(c.cols, c.depth)
	routine(tile(), a, b, c.depth, -0.5, c.vector(rows, rowStep), c.vector(c.cols, c.Step))
	routine(tile(), a, b, c.depth, -0.5, nil, nil)
}

// maps calls a map once into another matrix and once in place.
func (c *trial[T]) maps(of values, routine func(dst, src dense.Matrix[T])) {
	routine(c.output(c.rows, c.cols, of), c.input(c.rows, c.cols, of))
	both := c.output(c.rows, c.cols, of)
	routine(both, both)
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
