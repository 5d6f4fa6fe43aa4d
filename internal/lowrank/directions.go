package lowrank

import (
	"math"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/kernel"
)

// Directions gives the rows coordinates whose differences stand in for xⱼ − xᵢ.
//
// A factor's error is as large between distant rows as between near ones, and
// their distance would multiply it. So a column that is many σ wide is wound
// round a circle, on which near rows keep their distance and others, whose kernel
// is 0, may have any. The circle is cut at opposite points to give two
// coordinates, and each row uses the one whose cut is farther from it.
type Directions struct {
	// Unit is the length of a step of 1 in the coordinates.
	Unit float64
	// Reach is the most that two coordinates differ, relative to the distance at
	// which the kernel is steepest on these rows.
	Reach float64

	axes   []axis
	count  int // of coordinates
	gather func(*engine.Arena, Rows) dense.Matrix[float64]
}

// axis is a column. It has two coordinates if it has a period, and otherwise one.
type axis struct{ origin, period float64 }

// NewDirections plans for a Gaussian or a linear kernel on all samples together.
func NewDirections[T dense.Float](c engine.Call, spec kernel.Spec, samples ...dense.Matrix[T]) (*Directions, error) {
	x := dense.Stack[T](samples)
	d := &Directions{Unit: 1, Reach: 1, axes: make([]axis, x.Cols()), count: x.Cols()}
	d.gather = func(a *engine.Arena, rows Rows) dense.Matrix[float64] { return gather(a, x, rows) }
	if spec.IsLinear() {
		for k, middle := range engine.Middle(c.Arena, x...) {
			d.axes[k].origin = float64(middle)
		}
		return d, nil
	}

	// Beyond a quarter of this, the kernel times Reach is under a twentieth of the contract.
	period := 4 * dense.Pick[T](6., 8.) * spec.Sigma
	var widest float64
	for k := range d.axes {
		least, greatest := math.Inf(1), math.Inf(-1)
		for _, sample := range x {
			low, high := engine.Bounds(sample.View(0, k, sample.Rows, 1))
			least, greatest = min(least, float64(low)), max(greatest, float64(high))
		}
		width := greatest - least
		if d.axes[k].origin = least/2 + greatest/2; width > 0.75*period {
			d.axes[k].period, width = period, 0.75*period
			d.count++
		}
		widest = max(widest, width)
	}
	d.Unit = min(widest, spec.Sigma)
	d.Reach = widest / d.Unit
	if engine.Finite(d.Reach, 1/d.Unit) != nil {
		return nil, ErrTooCostly
	}
	return d, nil
}

// coordinates returns a row for each coordinate, as wide as a band.
func (d *Directions) coordinates(a *engine.Arena, rows Rows) dense.Matrix[float64] {
	out, points := dense.Of(d.count, BandRows, engine.Zeros[float64](a, d.count*BandRows)), d.gather(a, rows)
	scale, next := 1/d.Unit, 0
	for k, axis := range d.axes {
		first := out.Row(next)[:rows.Count]
		if next++; axis.period == 0 {
			for i := range first {
				first[i] = (points.Data[i*points.Stride+k] - axis.origin) * scale
			}
			continue
		}
		second := out.Row(next)
		for i := range first {
			place := wind(points.Data[i*points.Stride+k], axis.period)
			first[i], second[i] = place*scale, (place-math.Copysign(axis.period/2, place))*scale
		}
		next++
	}
	return out
}

// wind is math.Remainder, which is slow, but for where it cuts the circle.
func wind(x, period float64) float64 {
	if turns := math.RoundToEven(x / period); math.Abs(turns) < 1<<30 {
		return math.FMA(-turns, period, x)
	}
	return math.Remainder(x, period)
}

// resolve turns sums of pulls towards 1, and then towards each coordinate, into
// the pulls on each row of a band, which it gives to store column by column.
func (d *Directions) resolve(sums, coordinates dense.Matrix[float64], count int, store func(col int, pulls []float64)) {
	total, next := sums.Row(0)[:count], 0
	for k, axis := range d.axes {
		pulls, own := sums.Row(1 + next)[:count], coordinates.Row(next)
		if axis.period != 0 {
			next++
		}
		// These are the same as pulls and own, if there is one coordinate.
		otherPulls, other := sums.Row(1+next), coordinates.Row(next)
		for i, weight := range total {
			if math.Abs(own[i]) <= math.Abs(other[i]) {
				pulls[i] -= own[i] * weight
			} else {
				pulls[i] = otherPulls[i] - other[i]*weight
			}
		}
		store(k, pulls)
		next++
	}
}
