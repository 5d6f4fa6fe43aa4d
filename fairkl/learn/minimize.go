package learn

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/internal/check"
	"github.com/fairkl/fairkl-go/internal/solve"
)

// problem is to minimise ½aᵀMa + loss(Ma), for a positive semi-definite M.
type problem struct {
	size int
	// rounding is the relative error of the objective.
	rounding float64
	// metric sets dst to Ma.
	metric func(done float64, dst, a []float64, pass int) error
	// objective returns the value at p, and writes the g for which Mg is the gradient.
	objective func(g []float64, p vector) (float64, error)
}

// vector is some a followed by Ma, so that sums of vectors need no product with M.
type vector []float64

func (v vector) a() []float64     { return v[:len(v)/2] }
func (v vector) image() []float64 { return v[len(v)/2:] }

// inner returns vᵀMw. It does not read v's image.
func (v vector) inner(w vector) float64 { return floats.Dot(v.a(), w.image()) }

// remembered is how many steps L-BFGS keeps, and minimizeWorkspace how many times size it takes in all.
const remembered, minimizeWorkspace = 16, 2 * (2*remembered + 7)

// minimize is L-BFGS from 0 in M's inner product, which is that of the feature
// space and spares it M's condition number. An iteration takes one product with M.
//
// It ends when the gradient is within the tolerance of the solution's length. For
// a convex loss, that bounds the solution's relative error.
func (p problem) minimize(stop solve.Stop) (solution vector, unconverged, err error) {
	fresh := func() vector { return make(vector, 2*p.size) }
	at, gradient, direction, next, nextGradient := fresh(), fresh(), fresh(), fresh(), fresh()
	value, err := p.objective(gradient.a(), at)
	if err == nil {
		err = p.metric(0, gradient.image(), gradient.a(), 0)
	}
	var history []step
	for iteration, done := 0, 0.0; err == nil; iteration++ {
		square := math.Abs(gradient.inner(gradient))
		residual := math.Sqrt(square / math.Abs(at.inner(at)))
		if residual <= stop.Tolerance || square <= 0x1p-80*value {
			return at, nil, nil
		}
		done = max(done, stop.Done(residual))
		found := false
		if iteration < stop.Iterations {
			descend(direction, gradient, history)
			value, found, err = p.search(next, nextGradient, at, direction, value, gradient.inner(direction))
		}
		if !found {
			return at, check.Fail(fairkl.ErrNotConverged, "the gradient is %.3g of the solution's length after %d iterations, above the tolerance of %g", residual, iteration, stop.Tolerance), err
		}
		err = p.metric(done, nextGradient.image(), nextGradient.a(), iteration+1)
		var last step
		if len(history) < remembered {
			last = step{move: fresh(), change: fresh()}
		} else {
			last, history = history[0], history[1:]
		}
		floats.SubTo(last.move, next, at)
		floats.SubTo(last.change, nextGradient, gradient)
		last.curvature = last.change.inner(last.move)
		history, at, next, gradient, nextGradient = append(history, last), next, at, nextGradient, gradient
	}
	return nil, nil, err
}

// step is a move, the change in the gradient that it made, and their inner product.
type step struct {
	move, change vector
	curvature    float64
}

// descend sets direction to minus the gradient, times the inverse Hessian that history suggests.
func descend(direction, gradient vector, history []step) {
	floats.ScaleTo(direction, -1, gradient)
	var shares [remembered]float64
	for i, s := range slices.Backward(history) {
		shares[i] = s.move.inner(direction) / s.curvature
		floats.AddScaled(direction, -shares[i], s.change)
	}
	for i, s := range history {
		if last := history[len(history)-1]; i == 0 {
			floats.Scale(last.curvature/max(last.change.inner(last.change), last.curvature), direction)
		}
		floats.AddScaled(direction, shares[i]-s.change.inner(direction)/s.curvature, s.move)
	}
}

// search looks along direction for a point that is no higher than value, but for
// rounding, and where most of the slope is gone. It writes that and its gradient.
func (p problem) search(point, gradient, from, direction vector, value, slope float64) (reached float64, found bool, err error) {
	const mostTrials, flat = 60, 0.5
	low, lowSlope, high, highSlope := 0.0, slope, math.Inf(1), 0.0
	for trial, length := 0, 1.0; trial < mostTrials && slope < 0; trial++ {
		floats.AddScaledTo(point, from, length, direction)
		if reached, err = p.objective(gradient.a(), point); err != nil {
			return 0, false, err
		}
		switch here := gradient.inner(direction); {
		case !(reached <= value+p.rounding*math.Abs(value)) || here > -flat*slope:
			high, highSlope = length, here
		case here < flat*slope:
			low, lowSlope = length, here
		default:
			return reached, true, nil
		}
		share := 0.5
		if highSlope > 0 {
			share = min(max(lowSlope/(lowSlope-highSlope), 0.1), 0.9)
		}
		if length = low + share*(high-low); math.IsInf(high, 1) {
			length = 3 * low
		}
	}
	return 0, false, nil
}
