package kernel

import (
	"math"
	"slices"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
)

// Where most rows huddle around a point o, a kernel is nearly all f(x) + f(y), which no
// statistic sees, and the rounding of its entries buries the rest. That rest, the interaction
// k(x, y) − k(x, o) − k(o, y) + k(o, o), is here computed from x − o and y − o instead.

// Interaction returns a kernel that differs from s by f(x) + f(y), and whose entries are
// computed in float64 whatever they are stored in. It finds none unless that f keeps
// more digits than a constant would, on the rows of like.
func Interaction[T dense.Float](a *engine.Arena, s Spec, like ...dense.Matrix[T]) (_ Spec, found bool) {
	defer a.Rewind(a.Mark())
	rows, _ := stacked(a, 1, like...)
	var separate separator
	if s.IsLinear() { // even near the origin, where an outlier would drag a mean away
		separate = s.polynomialOf(identity.separatorAbout(slices.Clone(engine.MedianRow(a, rows))))
	} else if separate = s.separator(rows); separate == nil {
		return Spec{}, false
	}
	const passCost = 24
	return form{
		gain: 1, bound: math.Inf(1), pairings: s.Depth(1) - s.Depth(0), cost: s.Depth(0) + passCost,
		// No entry is typical but 0, and each is accurate to its own size.
		between: func(_, _ []float64) value { return value{} }, settle: func(*Survey, []float64) {},
		single: interactions[float32](s, separate), double: interactions[float64](s, separate),
	}.spec(), true
}

// stacked returns the samples in float64, each from a multiple of step on, and where the last starts.
func stacked[T dense.Float](a *engine.Arena, step int, samples ...dense.Matrix[T]) (all dense.Matrix[float64], last int) {
	if wide, ok := any(samples[0]).(dense.Matrix[float64]); ok && len(samples) == 1 {
		return wide, 0
	}
	for _, x := range samples[:len(samples)-1] {
		last += engine.RoundUp(x.Rows, step)
	}
	rows, cols, top := last+samples[len(samples)-1].Rows, samples[0].Cols, 0
	all = dense.Of(rows, cols, engine.Zeros[float64](a, rows*cols))
	for _, x := range samples {
		engine.AddWide(all.View(top, 0, x.Rows, cols), x)
		for top += x.Rows; top < last && top%step != 0; top++ {
			copy(all.Row(top), all.Row(0))
		}
	}
	return all, last
}

// interacting are the tiles of an interaction, which start at a corner of the stacked samples' matrix.
type interacting[T dense.Float] struct {
	effects
	top, left int
}

func interactions[T dense.Float](s Spec, separate separator) builder[T] {
	return func(r request[T]) (tiles[T], error) {
		samples := []dense.Matrix[T]{r.x, r.y}
		if r.x.Same(r.y) {
			samples = samples[:1]
		}
		rows, left := stacked(r.Arena, engine.Unit, samples...)
		found, err := separate(request[float64]{r.Call, s, rows, rows, r.fault})
		return interacting[T]{found, 0, left}, err
	}
}

func (k interacting[T]) Store(dst, _ dense.Matrix[T], at engine.Rect, a *engine.Arena) {
	defer a.Rewind(a.Mark())
	at.I, at.J = at.I+k.top, at.J+k.left
	wide := secondTile[float64](a, at)
	k.interaction(wide, at, a)
	dense.Convert(dst, wide)
}

func (interacting[T]) SubtractTypical(*engine.Arena, Survey) {}

func (k interacting[T]) within() (tiles[T], tiles[T]) {
	return interacting[T]{k.effects, k.top, k.top}, interacting[T]{k.effects, k.left, k.left}
}
