package statistic

import (
	"slices"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/kernel"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// A filler computes one tile of a matrix.
type filler[T dense.Float] func(tile dense.Matrix[T], at engine.Rect, a *engine.Arena)

// side is an n × n matrix that is the same as a Gram matrix once centered.
type side[T dense.Float] struct {
	n, depth  int
	symmetric bool
	fill      filler[T]

	// An entry's rounding error is relative to its own size plus baseline.
	baseline float64
	// A centered matrix whose squared norm is below faint has lost digits.
	faint float64
	// steep says that entries may underflow however the kernel is scaled.
	steep bool
	// lessMargins says that more than a constant has been taken from the kernel.
	lessMargins bool
	// offsets, if any, are taken from each row and each column.
	offsets []T

	// stored, if it has rows, is the matrix but for shift, and can be read in place.
	stored dense.Matrix[T]
	shift  T
}

func (s *side[T]) fillLessOffsets(tile dense.Matrix[T], at engine.Rect, a *engine.Arena) {
	s.fill(tile, at, a)
	if s.offsets != nil {
		simd.For[T]().Offset(tile, tile, 0, 1, s.offsets[at.I:], s.offsets[at.J:])
	}
}

func (s *side[T]) readsInPlace() bool { return s.stored.Rows > 0 && s.offsets == nil }

// underflow returns a squared norm at which no square that matters has underflowed.
func underflow[T dense.Float]() float64 { return dense.Pick[T](0x1p-60, 0x1p-700) }

// kernelSide is the Gram matrix of x. What is taken from it depends only on like,
// so sides whose x are the rows of like in different orders have the same entries.
func kernelSide[T dense.Float](c engine.Call, spec kernel.Spec, x, like dense.Matrix[T], careful bool) (side[T], error) {
	s := side[T]{n: x.Rows, depth: x.Cols, symmetric: true, faint: underflow[T]()}
	if spec.IsLinear() {
		origin := engine.Middle(c.Arena, like)
		if careful {
			origin = engine.MedianRow(c.Arena, like) // which no outlier drags away
		}
		product, err := engine.NewProduct(c, x, x, engine.Packing[T]{Shift: origin, Scale: 1, Chunk: engine.Chunk})
		s.fill = product.Fill
		return s, err
	}

	s.steep = spec.Kind == kernel.Polynomial && kernel.NeedsDouble[float32](spec)
	if careful {
		if interaction, found := kernel.Interaction(c.Arena, spec, like); found {
			spec, s.lessMargins = interaction, true
		}
	}
	m, survey, err := lessTypical(c, spec, x, like)
	s.depth, s.fill, s.baseline = spec.Depth(x.Cols), m.Entries, survey.Baseline
	if dense.SizeOf[T]() == 4 {
		s.faint = max(s.faint, 0x1p-16*survey.Peak*survey.Peak)
	}
	return s, err
}

// lessTypical is the Gram matrix of x, less what the rows of like show to be common to its entries.
func lessTypical[T dense.Float](c engine.Call, spec kernel.Spec, x, like dense.Matrix[T]) (*kernel.Matrix[T], kernel.Survey, error) {
	spec = kernel.UpToMargins(spec, like)
	m, err := kernel.Prepare(c, spec, x, x)
	if err != nil {
		return &m, kernel.Survey{}, err
	}
	survey := kernel.NewSurvey(spec, like, like)
	m.SubtractTypical(c.Arena, survey)
	return &m, survey, nil
}

// storedSide is k·scale, computed in T. It need not be symmetric.
func storedSide[T, S dense.Float](c engine.Call, k dense.Matrix[S], scale float64) side[T] {
	s := side[T]{n: k.Rows, shift: T(typicalEntry(k)), faint: underflow[T]()}
	if s.fill = storedLess(c.Arena, k, s.shift, T(scale)); scale == 1 {
		s.stored, _ = any(k).(dense.Matrix[T])
	}
	return s
}

// storedLess returns the tiles of (k − shift)·scale.
func storedLess[T, S dense.Float](a *engine.Arena, k dense.Matrix[S], shift, scale T) filler[T] {
	zeros := engine.Zeros[T](a, max(k.Rows, k.Cols))
	return func(tile dense.Matrix[T], at engine.Rect, _ *engine.Arena) {
		stored, direct := any(engine.In(k, at)).(dense.Matrix[T])
		if !direct {
			stored = dense.Convert(tile, engine.In(k, at))
		}
		simd.For[T]().Offset(tile, stored, shift, scale, zeros, zeros)
	}
}

func typicalEntry[T dense.Float](k dense.Matrix[T]) T {
	var sample [engine.SamplePairs]T
	for s := range sample {
		i, j := engine.SamplePair(s, k.Rows, k.Cols)
		sample[s] = k.Row(i)[j]
	}
	slices.Sort(sample[:])
	return sample[len(sample)/2]
}
