package stream

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/fairkl/fairkl-go/internal/compensated"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/scatter"
	"github.com/fairkl/fairkl-go/internal/statistic"
)

// summary is the central moments of paired rows. Below, zₛ is a row of side s less
// the mean, and aₛ = ‖zₛ‖² its entry on the diagonal of the centered Gram matrix.
type summary struct {
	n float64
	// Side s is in units of 2^exponent[s].
	exponent [2]int
	// The mean is origin + rest, which has the digits that data far from 0 needs.
	origin, rest [2][]float64
	// scatters has Σ zₖzₗᵀ for the first of the pairs, or for all.
	scatters []scatterMatrix

	// Only the debiased estimator needs the others.
	debiased bool
	trace    [2]float64      // Σ aₛ
	third    [2][2][]float64 // Σ aₛzₜ
	fourth   [3]float64      // Σ aₖaₗ, for each pair
}

// extend returns the summary of the rows of old, which may be nil, and of batch, whose sides reach these magnitudes.
func extend[T dense.Float](c engine.Call, old *summary, batch [2]dense.Matrix[T], magnitudes [2]float64, r statistic.Request) (*summary, error) {
	var exponent [2]int
	quick := true
	for side, largest := range magnitudes {
		// Cubes must fit float32, and fourth powers float64.
		limit, step := dense.Pick[T](0x1p30, 0x1p100), firstStep(batch[side])
		if largest > limit || step > 0 && step < 1/limit {
			quick = false
		}
		if largest > 0x1p100 || largest < 0x1p-100 && dense.SizeOf[T]() == 8 {
			exponent[side] = engine.Exponent[float64](largest + 0x1p-1022)
		}
	}
	// float32 has too few digits to take a heavy diagonal away.
	guarded := r.Debiased && dense.SizeOf[T]() == 4
	if guarded && old != nil {
		quick = quick && old.hasLightDiagonal(old.n+float64(batch[0].Rows))
	} else if guarded {
		quick = quick && 3*batch[0].Rows > 4*max(batch[0].Cols, batch[1].Cols)
	}
	if quick && exponent == [2]int{} {
		s, err := summarize(c, old, batch, exponent, r)
		if err != nil || !guarded || s.hasLightDiagonal(s.n) {
			return s, err
		}
	}
	var wide [2]dense.Matrix[float64]
	for side, m := range batch {
		wide[side] = engine.Widen(c.Arena, m)
		floats.Scale(math.Ldexp(1, -exponent[side]), wide[side].Data)
	}
	return summarize(c, old, wide, exponent, r)
}

// firstStep returns the first difference between a row of m and the top one, or 0 if there is none.
func firstStep[T dense.Float](m dense.Matrix[T]) (step float64) {
	for i := 1; i < m.Rows && step == 0; i++ {
		for j, value := range m.Row(i) {
			step = max(step, math.Abs(float64(value)-float64(m.Data[j])))
		}
	}
	return step
}

// hasLightDiagonal reports whether, with so many rows like those of s, each Gram matrix
// keeps enough of its squared norm, which is at least trace²/columns, without its diagonal.
func (s *summary) hasLightDiagonal(rows float64) bool {
	for side, trace := range s.trace {
		if s.fourth[1+side]*s.n/rows > (1-1/statistic.HarmlessDiagonal[float32]())*trace*trace/float64(len(s.origin[side])) {
			return false
		}
	}
	return true
}

// summarize is extend in T, for a batch that is in the units of exponent.
func summarize[T dense.Float](c engine.Call, old *summary, batch [2]dense.Matrix[T], exponent [2]int, r statistic.Request) (*summary, error) {
	s := &summary{n: float64(batch[0].Rows), exponent: exponent, debiased: r.Debiased}
	var sides [2]engine.Columns[T]
	for side, m := range batch {
		sides[side] = engine.Columns[T]{Matrix: m, Shift: m.Row(0)} // which centers a constant side exactly
		if firstStep(m) > 0 {
			mean, err := scatter.Mean(c, m)
			if err != nil {
				return nil, err
			}
			sides[side].Shift = engine.Rounded[T](c.Arena, mean)
		}
		s.origin[side] = dense.Widen(dense.Of(1, m.Cols, sides[side].Shift)).Data
	}
	for p, pair := range statistic.Pairs {
		if p == 0 || r.Normalized {
			s.scatters = append(s.scatters, newScatterMatrix(batch[pair[0]].Cols, batch[pair[1]].Cols, p > 0))
		}
	}
	rests, err := scatter.VisitPairs(c.Part(0, 0.95), sides, r.Normalized, func(p, i, j int, row []float64) {
		stored, first := s.scatters[p].row(i)
		copy(stored[j-first:], row)
	})
	if err != nil {
		return nil, err
	}
	s.rest = [2][]float64{slices.Clone(rests[0]), slices.Clone(rests[1])}
	if r.Debiased {
		if err := measureDiagonals(c.Part(0.95, 0.95), s, sides); err != nil {
			return nil, err
		}
	}
	return s, s.absorb(c.Part(0.95, 1), old)
}

// measureDiagonals sets the moments of s that involve aₛ.
func measureDiagonals[T dense.Float](c engine.Call, s *summary, sides [2]engine.Columns[T]) error {
	var diagonals [2][]float64
	both := engine.Columns[T]{Matrix: engine.TakeMatrix[T](c.Arena, sides[0].Rows, 2), Shift: engine.Zeros[T](c.Arena, 2)}
	for side, m := range sides {
		diagonal, err := scatter.Spreads(c, m.Matrix, m.Shift, s.rest[side])
		if err != nil {
			return err
		}
		diagonals[side], s.trace[side] = diagonal, compensated.Sum(diagonal)
		for i, a := range diagonal {
			both.Data[2*i+side] = T(a)
		}
	}
	for p, pair := range statistic.Pairs {
		s.fourth[p] = compensated.Dot(diagonals[pair[0]], diagonals[pair[1]])
	}
	// The third moments are the scatter of the diagonals with each side.
	for t, m := range sides {
		s.third[0][t], s.third[1][t] = make([]float64, m.Cols), make([]float64, m.Cols)
		_, err := scatter.VisitPairs(c, [2]engine.Columns[T]{both, m}, false, func(_, side, j int, row []float64) { copy(s.third[side][t][j:], row) })
		if err != nil {
			return err
		}
	}
	return nil
}
