package statistic

import (
	"math"
	"slices"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/kernel"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// side is an n × n matrix that is the same as a Gram matrix once centered.
type side[T dense.Float] struct {
	n, depth  int
	symmetric bool
	fill      func(tile dense.Matrix[T], at engine.Rect, a *engine.Arena)

	// An entry's rounding error is relative to its own size plus baseline.
	baseline float64
	// A centered matrix whose squared norm is below faint has lost digits.
	faint float64
	// offsets, if any, are taken from each row and each column.
	offsets []T
}

func (s *side[T]) fillLessOffsets(tile dense.Matrix[T], at engine.Rect, a *engine.Arena) {
	s.fill(tile, at, a)
	if s.offsets != nil {
		simd.For[T]().Offset(tile, tile, 0, 1, s.offsets[at.I:], s.offsets[at.J:])
	}
}

// underflow returns a squared norm at which no square that matters has underflowed.
func underflow[T dense.Float]() float64 { return dense.Pick[T](0x1p-60, 0x1p-700) }

// kernelSide is the Gram matrix of x.
func kernelSide[T dense.Float](c engine.Call, spec kernel.Spec, x dense.Matrix[T], careful bool) (side[T], error) {
	s := side[T]{n: x.Rows, depth: x.Cols, symmetric: true, faint: underflow[T]()}
	if spec.IsLinear() {
		origin := engine.Middle(c.Arena, x)
		if careful {
			origin = medianRow(c.Arena, x) // which no outlier drags away
		}
		product, err := engine.NewProduct(c, x, x, engine.Packing[T]{Shift: origin, Scale: 1, Chunk: engine.Chunk})
		s.fill = product.Fill
		return s, err
	}

	m, err := kernel.Prepare(c, spec, x, x)
	if err != nil {
		return s, err
	}
	typical := m.Subtract(kernel.Typical(spec, x, x))
	s.baseline = math.Abs(typical) * float64(spec.Degree)
	if spec.Kind == kernel.Gaussian {
		s.baseline = min(typical, 1-typical)
		// The smaller an entry, the more the rounding of its exponent changes it.
		if typical < 0.5 && dense.SizeOf[T]() == 4 {
			s.faint = 0x1p-16
		}
	}
	s.fill = m.Entries
	return s, nil
}

// storedSide is k·scale, computed in T. It need not be symmetric.
func storedSide[T, S dense.Float](c engine.Call, k dense.Matrix[S], scale float64) side[T] {
	var sample [7]S
	for i := range sample {
		sample[i] = k.Row(engine.Scatter(i, k.Rows))[engine.Scatter(3*i+len(sample), k.Rows)]
	}
	slices.Sort(sample[:])
	typical, zeros := T(sample[len(sample)/2]), engine.Zeros[T](c.Arena, k.Rows)

	fill := func(tile dense.Matrix[T], at engine.Rect, _ *engine.Arena) {
		stored, direct := any(engine.In(k, at)).(dense.Matrix[T])
		if !direct {
			stored = dense.Convert(tile, engine.In(k, at))
		}
		simd.For[T]().Offset(tile, stored, typical, T(scale), zeros, zeros)
	}
	return side[T]{n: k.Rows, fill: fill, faint: underflow[T]()}
}
