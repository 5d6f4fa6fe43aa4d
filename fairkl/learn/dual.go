package learn

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/internal/check"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/kernel"
	"github.com/fairkl/fairkl-go/internal/simd"
	"github.com/fairkl/fairkl-go/internal/solve"
)

// dual is the SVM's problem for two classes: to maximise sᵀw − ½wᵀKw, with Σw = 0
// and each weight between 0 and sᵢ·cost.
type dual struct {
	weights, floors []float64
	// slopes is the gradient s − Kw. At the optimum, no weight that can rise has
	// a greater slope than one that can fall.
	slopes []float64
	cost   float64
}

// newDual starts n weights at 0. The first negatives rows have s = −1.
func newDual(a *engine.Arena, negatives, n int, cost float64) dual {
	d := dual{engine.Zeros[float64](a, n), engine.Zeros[float64](a, n), engine.Bias(a, n, 1.0)[:n], cost}
	for i := range negatives {
		d.floors[i], d.slopes[i] = -cost, -1
	}
	return d
}

func (d *dual) canRise(i int) bool { return d.weights[i] < d.floors[i]+d.cost }
func (d *dual) canFall(i int) bool { return d.weights[i] > d.floors[i] }

// workingRows is the most rows that are optimised at once. More take fewer products, and longer steps.
const workingRows = 8 * engine.Unit

// solve optimises the rows that are furthest from the optimum, on their own Gram
// matrix, and then updates all slopes with one product.
func (d *dual) solve(c engine.Call, spec kernel.Spec, x dense.Matrix[float64], stop solve.Stop) error {
	var working []int
	for iteration, done, mark := 0, 0.0, c.Arena.Mark(); ; iteration++ {
		c.Arena.Rewind(mark)
		var gap float64
		if working, gap = d.choose(c.Arena, working); gap <= stop.Tolerance {
			return nil
		}
		if iteration == stop.Iterations {
			return check.Fail(fairkl.ErrNotConverged, "the optimum is missed by %.3g after %d iterations, above the tolerance of %g", gap, iteration, stop.Tolerance)
		}
		done = max(done, stop.Done(gap))
		c, size := c.Part(done, done), len(working)
		rows := gather(engine.TakeMatrix[float64](c.Arena, size, x.Cols), x, working)
		gram, err := store(c, spec, rows)
		if err != nil {
			return err
		}
		part := newDual(c.Arena, 0, size, d.cost)
		for k, i := range working {
			part.weights[k], part.floors[k], part.slopes[k] = d.weights[i], d.floors[i], d.slopes[i]
		}
		part.exchange(c.Arena, gram, max(stop.Tolerance/2, gap/10))

		moved, moves := make([]int, 0, size), engine.Take[float64](c.Arena, size)[:0]
		for k, i := range working {
			if move := part.weights[k] - d.weights[i]; move != 0 {
				moved, moves, d.weights[i] = append(moved, i), append(moves, move), part.weights[k]
			}
		}
		if len(moved) == 0 {
			stop.Iterations = iteration + 1 // rounding allows no better
			continue
		}
		changes := engine.TakeMatrix[float64](c.Arena, 1, x.Rows)
		if err := (solve.Gram[float64]{Kernel: spec, X: x, Y: gather(rows, x, moved)}).Apply(c, changes, dense.Of(1, len(moves), moves), 0); err != nil {
			return err
		}
		floats.Sub(d.slopes, changes.Data)
	}
}

// choose returns the next working rows, and by how much the optimum is missed.
// The worst rows come first. Free ones of the last set follow, or the sets would undo each other's work.
func (d *dual) choose(a *engine.Arena, last []int) (working []int, gap float64) {
	each := workingRows / 4
	working = make([]int, 2*each, workingRows)
	rising, falling := newRanking(a, working[:each]), newRanking(a, working[each:])
	for i, slope := range d.slopes {
		if slope > rising.bar() && d.canRise(i) {
			rising.insert(slope, i)
		}
		if -slope > falling.bar() && d.canFall(i) {
			falling.insert(-slope, i)
		}
	}
	candidates, working := slices.Concat(working, last), working[:0]
	top, bottom := rising.scores[0], -falling.scores[0]
	for k, i := range candidates {
		if i < 0 || len(working) == workingRows || slices.Contains(working, i) {
			continue
		}
		// A row at its bound that no other can trade with would only slow each step.
		if d.canRise(i) && d.canFall(i) || k < 2*each && bottom <= d.slopes[i] && d.slopes[i] <= top {
			working = append(working, i)
		}
	}
	return working, top - bottom
}

// exchange moves weight within one pair of rows after another, which it picks by
// the gain that the second order promises (Fan, Chen and Lin, 2005).
func (d *dual) exchange(a *engine.Arena, gram dense.Matrix[float64], tolerance float64) {
	const mostSteps, leastCurvature, barred = 50 * workingRows, 1e-12, 1e150
	// Two copies of the slopes, each out of reach where a weight cannot move that way, spare the loops their branches.
	n := gram.Rows
	rising, falling, diagonal := engine.Take[float64](a, n), engine.Take[float64](a, n), engine.Take[float64](a, n)
	place := func(i int, slope float64) {
		if rising[i], falling[i] = -barred, barred; d.canRise(i) {
			rising[i] = slope
		}
		if d.canFall(i) {
			falling[i] = slope
		}
	}
	for i, slope := range d.slopes {
		diagonal[i] = gram.Row(i)[i]
		place(i, slope)
	}
	routines, factors := simd.For[float64](), engine.Take[float64](a, 2)
	for range mostSteps {
		_, top := routines.Extremes(dense.Of(1, n, rising))
		bottom, _ := routines.Extremes(dense.Of(1, n, falling))
		if !(top-bottom > tolerance) {
			return
		}
		up := slices.Index(rising, top)
		down, gain, move, own, row := -1, 0.0, 0.0, diagonal[up], gram.Row(up)[:len(falling)]
		for i, slope := range falling {
			fall, curvature := top-slope, own+diagonal[i]-2*row[i]
			if fall*math.Abs(fall) <= gain*curvature {
				continue // nearly always, and without a division
			}
			if best := fall / max(curvature, leastCurvature*math.Abs(own)); fall > 0 && fall*best > gain {
				down, gain, move = i, fall*best, best
			}
		}
		if down < 0 {
			return
		}
		ceiling, floor := d.floors[up]+d.cost, d.floors[down]
		move = min(move, ceiling-d.weights[up], d.weights[down]-floor)
		d.weights[up], d.weights[down] = toward(d.weights[up], move, ceiling), toward(d.weights[down], -move, floor)
		place(up, top)
		place(down, falling[down])
		first, second := min(up, down), max(up, down)
		if factors[0], factors[1] = -move, move; down < up {
			factors[0], factors[1] = move, -move
		}
		pair := dense.Matrix[float64]{Rows: 2, Cols: n, Data: gram.Data[first*gram.Stride:], Stride: (second - first) * gram.Stride}
		routines.VecMat(rising, factors, pair)
		routines.VecMat(falling, factors, pair)
	}
}

// toward adds move to weight, and lands on the bound exactly if it gets there.
func toward(weight, move, bound float64) float64 {
	if math.Abs(move) >= math.Abs(bound-weight) {
		return bound
	}
	return weight + move
}

// bias is the mean slope of the free weights, or else the middle of the range that the others leave.
func (d *dual) bias() float64 {
	sum, free, top, bottom := 0.0, 0.0, math.Inf(-1), math.Inf(1)
	for i, slope := range d.slopes {
		switch {
		case d.canRise(i) && d.canFall(i):
			sum, free = sum+slope, free+1
		case d.canRise(i):
			top = max(top, slope)
		default:
			bottom = min(bottom, slope)
		}
	}
	if free > 0 {
		return sum / free
	}
	return (top + bottom) / 2
}
