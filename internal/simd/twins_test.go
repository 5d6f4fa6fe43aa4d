package simd

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/fairkl/fairkl-go/asm"
	"github.com/fairkl/fairkl-go/internal/dense"
)

// A tester calls one routine with arguments from the trial. Whatever it places
// as an output must then equal the twin's: exactly, unless it sets a tolerance.
type tester[T dense.Float] func(c *trial[T])

func testers[T dense.Float]() map[string]tester[T] {
	const scale, shift, floor = 0.5, 0.75, -40
	exponents, turns, positive, negative := between(-9, 0.5), between(-3, 3), between(1, 2), between(-2, -1)
	fractions := pool(func(u float64) float64 { return math.Floor(u*u*0x1p23) * 0x1p-23 })
	all := map[string]tester[T]{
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

		"Dot":             func(c *trial[T]) { c.pairs(c.Dot, c.packedInput(c.rows, c.depth), c.rows, c.Step) },
		"DotRow":          func(c *trial[T]) { c.pairs(c.DotRow, c.vector(c.depth, 1), 1, 1) },
		"SquaredDistance": func(c *trial[T]) { c.pairs(c.SquaredDistance, c.packedInput(c.rows, c.depth), c.rows, c.Step) },

		"Exp": func(c *trial[T]) {
			c.tolerance = 4 * epsilon[T]()
			c.maps(exponents, func(dst, src dense.Matrix[T]) { c.Exp(dst, src, floor, shift) })
		},
		"DistanceExp": func(c *trial[T]) {
			c.tolerance = 4 * epsilon[T]()
			depth := 1 + c.depth%4
			c.DistanceExp(c.output(c.rows, c.cols, integers), c.packedInput(c.rows, depth), c.packedInput(c.cols, depth), depth, -0x1p-5, floor, shift)
		},
		"Cos": func(c *trial[T]) {
			c.tolerance = 4 * epsilon[T]()
			c.maps(turns, func(dst, src dense.Matrix[T]) { c.returned(c.Cos(dst, src, scale)) })
		},
		"Power": func(c *trial[T]) {
			c.maps(integers, func(dst, src dense.Matrix[T]) { c.Power(dst, src, c.depth%8, -1) })
		},
		"Offset": func(c *trial[T]) {
			c.maps(integers, func(dst, src dense.Matrix[T]) {
				c.Offset(dst, src, shift, scale, c.vector(c.rows, 1), c.vector(c.cols, 1))
			})
		},
		"Copy": func(c *trial[T]) { c.maps(integers, c.Copy) },
		"Transpose": func(c *trial[T]) {
			c.Transpose(c.output(c.cols, c.panelRows, integers), c.input(c.panelRows, c.cols, integers))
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
		"Accumulate": func(c *trial[T]) { c.Accumulate(c.totals(c.cols), c.input(c.rows, c.cols, integers)) },
		"MatVec":     func(c *trial[T]) { c.MatVec(c.totals(c.rows), c.input(c.rows, c.cols, integers), c.vector(c.cols, 1)) },
		"VecMat": func(c *trial[T]) {
			c.VecMat(c.output(1, c.cols, integers).Data, c.vector(c.rows, 1), c.input(c.rows, c.cols, integers))
		},
		"Extremes": func(c *trial[T]) {
			// One sign at a time, so that a stray zero would win.
			c.returned(c.Extremes(c.input(c.rows+1, c.cols+1, positive)))
			c.returned(c.Extremes(c.input(c.rows+1, c.cols+1, negative)))
		},
	}
	maps.Copy(all, kernelTesters[T]())
	maps.Copy(all, featureTesters[T]())
	maps.Copy(all, statisticTesters[T]())
	maps.Copy(all, lowRankTesters[T]())
	return all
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

// shapes takes each dimension through every length, with the others at random.
func shapes(random *rand.Rand, lanes int) (all []shape) {
	const unrolling = 8 // the most rows, vectors or steps of depth in a turn of any loop
	const longest = 2*unrolling + 3
	add := func(rows, cols, depth int) { all = append(all, shape{rows, cols, depth, rows % 4 * lanes}) }
	for n := range longest + 1 {
		add(n, 1+random.IntN(longest*lanes), 1+random.IntN(longest))
		add(1+random.IntN(longest), 1+random.IntN(unrolling*lanes), n)
	}
	for cols := range longest*lanes + 1 {
		add([]int{1, 1, 2, 5}[random.IntN(4)], cols, 1+random.IntN(5))
	}
	return all
}

func TestRoutinesMatchTwins(t *testing.T) {
	onBackends(t, matchTwins[float32], matchTwins[float64])
}

func matchTwins[T dense.Float](t *testing.T, routines *asm.Routines[T]) {
	for name, test := range testers[T]() {
		t.Run(name, func(t *testing.T) {
			random := rand.New(rand.NewPCG(1, 2))
			var got, want []float64 // reused, because garbage is slow under emulation
			for _, placement := range placements {
				for _, shape := range shapes(random, routines.Lanes) {
					if err := compare(test, routines, shape, placement, &got, &want); err != nil {
						t.Fatalf("%+v, %s: %v", shape, placement, err)
					}
				}
			}
		})
	}
}

func compare[T dense.Float](test tester[T], routines *asm.Routines[T], shape shape, placement placement, got, want *[]float64) error {
	subject := trial[T]{Routines: routines, shape: shape, arena: arena{placement: placement}}
	twin := subject
	twin.Routines = Of[T](&generic)
	if err := twin.run(test, want); err != nil {
		return fmt.Errorf("twin: %w", err)
	}
	if err := subject.run(test, got); err != nil {
		return err
	}
	for i, x := range *want {
		if !(math.Abs((*got)[i]-x) <= subject.tolerance) {
			return fmt.Errorf("result %d of %d is %v, but the twin's is %v", i, len(*want), (*got)[i], x)
		}
	}
	return nil
}

func TestEveryRoutineHasTwinAndTester(t *testing.T) {
	for _, b := range append(slices.Clone(assembled), &generic) {
		checkComplete(t, b.Name, b.Float32)
		checkComplete(t, b.Name, b.Float64)
	}
}

func checkComplete[T dense.Float](t *testing.T, backend string, routines asm.Routines[T]) {
	tests := testers[T]()
	for field, value := range reflect.ValueOf(routines).Fields() {
		if value.IsZero() {
			t.Errorf("%s lacks %s for %T", backend, field.Name, T(0))
		}
		if value.Kind() == reflect.Func && tests[field.Name] == nil {
			t.Errorf("%s has no tester", field.Name)
		}
	}
}
