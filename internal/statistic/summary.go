package statistic

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/simd"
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

// extend returns the summary of the rows of old, which may be nil, and of batch.
func extend[T dense.Float](c engine.Call, old *summary, batch [2]dense.Matrix[T], r Request) (*summary, error) {
	var exponent [2]int
	quick := true
	for side, m := range batch {
		largest, err := engine.Largest(m)
		if err != nil {
			return nil, err
		}
		// Cubes must fit float32, and fourth powers float64.
		limit, step := dense.Pick[T](0x1p30, 0x1p100), firstStep(m)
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
		quick = quick && old.hasLightDiagonal()
	} else if guarded {
		quick = quick && batch[0].Rows > max(batch[0].Cols, batch[1].Cols)
	}
	if quick && exponent == [2]int{} {
		s, err := summarize(c, old, batch, exponent, r)
		if err != nil || !guarded || s.hasLightDiagonal() {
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

// hasLightDiagonal reports whether each Gram matrix surely keeps enough of its
// squared norm, which is at least trace²/columns, without its diagonal.
func (s *summary) hasLightDiagonal() bool {
	for side, trace := range s.trace {
		if s.fourth[1+side] > (1-1/harmlessDiagonal[float32]())*trace*trace/float64(len(s.origin[side])) {
			return false
		}
	}
	return true
}

// summarize is extend in T, for a batch that is in the units of exponent.
func summarize[T dense.Float](c engine.Call, old *summary, batch [2]dense.Matrix[T], exponent [2]int, r Request) (*summary, error) {
	s := &summary{n: float64(batch[0].Rows), exponent: exponent, debiased: r.Debiased}
	var sides [2]engine.Columns[T]
	for side, m := range batch {
		sides[side] = engine.Columns[T]{Matrix: m, Shift: m.Row(0)} // which centers a constant side exactly
		if firstStep(m) > 0 {
			mean, err := meanRow(c, m)
			if err != nil {
				return nil, err
			}
			sides[side].Shift = rounded[T](c.Arena, mean)
		}
		s.origin[side] = dense.Widen(dense.Of(1, m.Cols, sides[side].Shift)).Data
	}
	for p, pair := range pairs {
		if p == 0 || r.Normalized {
			s.scatters = append(s.scatters, newScatterMatrix(batch[pair[0]].Cols, batch[pair[1]].Cols, p > 0))
		}
	}
	rests, err := scatter(c.Part(0, 0.95), sides, r.Normalized, func(p, i, j int, row []float64) {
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
	var weights [2][]T
	for side, m := range sides {
		diagonal, err := spreads(c, m.Matrix, m.Shift, s.rest[side])
		if err != nil {
			return err
		}
		diagonals[side], weights[side], s.trace[side] = diagonal, rounded[T](c.Arena, diagonal), sum(diagonal)
	}
	for p, pair := range pairs {
		s.fourth[p] = dot(diagonals[pair[0]], diagonals[pair[1]])
	}
	for t, m := range sides {
		third, bands := dense.Of(2, m.Cols, make([]float64, 2*m.Cols)), newBands(m.Matrix)
		const height = 64 // of a sum in T
		routines, zeros := simd.For[T](), engine.Zeros[T](c.Arena, height)
		err := engine.Reduce(c, bands.work(), len(third.Data), engine.Funcs{
			Func: func(task engine.Task) {
				top, rows := bands.at(task.Index)
				shifted, partial := engine.TakeMatrix[T](task.Arena, min(height, rows.Rows), m.Cols), engine.TakeMatrix[T](task.Arena, 2, m.Cols)
				for i := 0; i < rows.Rows; i += height {
					shifted.Rows = min(height, rows.Rows-i)
					routines.Offset(shifted, rows.View(i, 0, shifted.Rows, m.Cols), 0, 1, zeros, m.Shift)
					clear(partial.Data)
					routines.VecMat(partial.Row(0), weights[0][top+i:], shifted)
					routines.VecMat(partial.Row(1), weights[1][top+i:], shifted)
					engine.AddWide(dense.Of(2, m.Cols, task.Sums), partial)
				}
			},
			Then: func(task engine.Task) { add(third.Data, task.Sums) },
		})
		if err != nil {
			return err
		}
		for side, trace := range s.trace {
			s.third[side][t] = third.Row(side)
			floats.AddScaled(s.third[side][t], -trace, s.rest[t])
		}
	}
	return nil
}

// cloneVectors returns a copy of s that shares only its scatter matrices.
func (s summary) cloneVectors() *summary {
	for side := range s.origin {
		s.origin[side], s.rest[side] = slices.Clone(s.origin[side]), slices.Clone(s.rest[side])
		s.third[side] = [2][]float64{slices.Clone(s.third[side][0]), slices.Clone(s.third[side][1])}
	}
	return &s
}

func (s *summary) clone() *summary {
	s = s.cloneVectors()
	s.scatters = slices.Clone(s.scatters)
	for p := range s.scatters {
		s.scatters[p].data = slices.Clone(s.scatters[p].data)
	}
	return s
}

// inUnits returns s, or a copy of it, in units that are no smaller.
func (s *summary) inUnits(exponent [2]int) *summary {
	if exponent == s.exponent {
		return s
	}
	factor := [2]float64{math.Ldexp(1, s.exponent[0]-exponent[0]), math.Ldexp(1, s.exponent[1]-exponent[1])}
	s = s.clone()
	s.exponent = exponent
	for side, f := range factor {
		floats.Scale(f, s.origin[side])
		floats.Scale(f, s.rest[side])
		s.trace[side] *= f * f
		for t, g := range factor {
			floats.Scale(f*f*g, s.third[side][t])
		}
	}
	for p, pair := range pairs {
		both := factor[pair[0]] * factor[pair[1]]
		if s.fourth[p] *= both * both; p < len(s.scatters) {
			floats.Scale(both, s.scatters[p].data)
		}
	}
	return s
}

// absorb adds the rows of other, which may be nil. Both are moved to their joint
// mean, which only adds to their scatter: nothing cancels, however far apart they are.
func (s *summary) absorb(c engine.Call, other *summary) error {
	if other == nil {
		return c.Checkpoint(1)
	}
	exponent := [2]int{max(s.exponent[0], other.exponent[0]), max(s.exponent[1], other.exponent[1])}
	*s, other = *s.inUnits(exponent), other.inUnits(exponent).cloneVectors()

	n := s.n + other.n
	var gap [2][]float64 // from the mean of s to that of other
	for side, origin := range s.origin {
		gap[side] = engine.Take[float64](c.Arena, len(origin))
		for j := range origin {
			gap[side][j] = (other.origin[side][j] - origin[j]) + (other.rest[side][j] - s.rest[side][j])
			// The step from the heavier mean is the shorter, and so is its rounding error.
			mean, step := total{origin[j], s.rest[side][j]}, gap[side][j]*(other.n/n)
			if other.n > s.n {
				mean, step = total{other.origin[side][j], other.rest[side][j]}, -gap[side][j]*(s.n/n)
			}
			mean.add(step)
			origin[j], s.rest[side][j] = mean.sum, mean.dropped
		}
	}
	if s.debiased {
		if err := cmp.Or(s.moveDiagonals(c.Aside(), gap, -other.n/n), other.moveDiagonals(c.Aside(), gap, s.n/n)); err != nil {
			return err
		}
		floats.Add(s.trace[:], other.trace[:])
		floats.Add(s.fourth[:], other.fourth[:])
		for side, third := range other.third {
			add(s.third[side][0], third[0])
			add(s.third[side][1], third[1])
		}
	}
	weight := s.n * other.n / n
	s.n = n
	for p, m := range s.scatters {
		_, err := m.sumRows(c.Aside(), 0, func(_ []float64, i, first int, row []float64) {
			added, _ := other.scatters[p].row(i)
			add(row, added)
			floats.AddScaled(row, weight*gap[pairs[p][0]][i], gap[pairs[p][1]][first:])
		})
		if err != nil {
			return err
		}
	}
	return c.Checkpoint(1)
}

// moveDiagonals changes the moments that involve aₛ to those of the rows zₛ + δₛ,
// with δ = share·gap. Then aₛ becomes aₛ + 2δₛ·zₛ + ‖δₛ‖², and Σ zₛ is 0.
func (s *summary) moveDiagonals(c engine.Call, gap [2][]float64, share float64) error {
	var delta [2][]float64
	var square [2]float64
	for side := range gap {
		delta[side] = floats.ScaleTo(engine.Take[float64](c.Arena, len(gap[side])), share, gap[side])
		square[side] = dot(delta[side], delta[side])
	}
	var moved [2][2][]float64 // Σ (δₛ·zₛ)zₜ, where there is a scatter matrix to tell it
	for p, pair := range pairs {
		k, l := pair[0], pair[1]
		s.fourth[p] += 2*dot(s.third[k][l], delta[l]) + 2*dot(s.third[l][k], delta[k]) +
			square[l]*s.trace[k] + square[k]*s.trace[l] + s.n*square[k]*square[l]
		if p < len(s.scatters) {
			var err error
			if moved[k][l], moved[l][k], err = s.scatters[p].times(c, delta[k], delta[l]); err != nil {
				return err
			}
			s.fourth[p] += 4 * dot(moved[k][l], delta[l])
		}
	}
	for side := range s.trace {
		s.trace[side] += s.n * square[side]
		for t, third := range s.third[side] {
			if floats.AddScaled(third, s.trace[side], delta[t]); moved[side][t] != nil {
				floats.AddScaled(third, 2, moved[side][t])
			}
		}
	}
	return nil
}

// align returns the inner products for the rows of s and, if it is debiased, those
// of apart, which it overwrites. Entries between those and the rest come from the
// scatter matrices, and entries among them are computed one by one.
func (s *summary) align(c engine.Call, apart [2]dense.Matrix[float64]) (a alignment, err error) {
	exponent, count := s.exponent, apart[0].Rows
	for side, m := range apart {
		if largest, _ := engine.Largest(m); largest > 0 && (largest > 0x1p100 || exponent[side] < 0) {
			exponent[side] = max(exponent[side], engine.Exponent[float64](largest))
		}
	}
	s = s.inUnits(exponent)

	var sums [2][]float64 // of the rows apart, once centered
	var grams [2]dense.Matrix[float64]
	var rowSums [2][]float64
	for side, m := range apart {
		floats.Scale(math.Ldexp(1, -exponent[side]), m.Data)
		sums[side], rowSums[side] = engine.Zeros[float64](c.Arena, m.Cols), engine.Zeros[float64](c.Arena, count)
		grams[side] = dense.Of(count, count, engine.Zeros[float64](c.Arena, count*count))
		for i := range count {
			floats.Sub(m.Row(i), s.origin[side])
			floats.Sub(m.Row(i), s.rest[side])
			add(sums[side], m.Row(i))
			for j := range i {
				entry := dot(m.Row(i), m.Row(j))
				grams[side].Row(i)[j] = entry
				rowSums[side][i] += entry
				rowSums[side][j] += entry
			}
		}
	}

	var products [3]float64
	for p, m := range s.scatters {
		k, l := pairs[p][0], pairs[p][1]
		norm, err := m.squaredNorm(c.Aside())
		if products[p] = norm; err != nil {
			return a, err
		}
		if !s.debiased {
			continue
		}
		across, err := m.forms(c.Aside(), apart[k], apart[l])
		if err != nil {
			return a, err
		}
		ofSums, err := m.forms(c.Aside(), dense.Of(1, m.rows, sums[k]), dense.Of(1, m.cols, sums[l]))
		if err != nil {
			return a, err
		}
		// Off the diagonal, one of the rest has the row sum zₛ·sumsₛ − aₛ.
		withDiagonal := norm + 2*across + 2*dot(grams[k].Data, grams[l].Data)
		along := s.fourth[p] - dot(s.third[k][l], sums[l]) - dot(s.third[l][k], sums[k]) + ofSums + dot(rowSums[k], rowSums[l])
		totals := (sum(rowSums[k]) - s.trace[k]) * (sum(rowSums[l]) - s.trace[l])
		products[p] = uCentered(s.n+float64(count), withDiagonal-s.fourth[p], along, totals)
		if p > 0 && products[p] <= 0x1p-44*withDiagonal {
			return alignment{}, c.Checkpoint(1) // only rounding is left
		}
	}
	a = alignment{kl: products[0], kk: products[1], ll: products[2], exponent: 2 * float64(exponent[0]+exponent[1])}
	return a, c.Checkpoint(1)
}
