package stream

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/fairkl/fairkl-go/internal/compensated"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/statistic"
)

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
	for p, pair := range statistic.Pairs {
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
			mean, step := compensated.Total{Rounded: origin[j], Dropped: s.rest[side][j]}, gap[side][j]*(other.n/n)
			if other.n > s.n {
				mean, step = compensated.Total{Rounded: other.origin[side][j], Dropped: other.rest[side][j]}, -gap[side][j]*(s.n/n)
			}
			mean.Add(step)
			origin[j], s.rest[side][j] = mean.Rounded, mean.Dropped
		}
	}
	if s.debiased {
		if err := cmp.Or(s.moveDiagonals(c.Aside(), gap, -other.n/n), other.moveDiagonals(c.Aside(), gap, s.n/n)); err != nil {
			return err
		}
		floats.Add(s.trace[:], other.trace[:])
		floats.Add(s.fourth[:], other.fourth[:])
		for side, third := range other.third {
			engine.Add(s.third[side][0], third[0])
			engine.Add(s.third[side][1], third[1])
		}
	}
	weight := s.n * other.n / n
	s.n = n
	for p, m := range s.scatters {
		_, err := m.sumRows(c.Aside(), 0, func(_ []float64, i, first int, row []float64) {
			added, _ := other.scatters[p].row(i)
			engine.Add(row, added)
			floats.AddScaled(row, weight*gap[statistic.Pairs[p][0]][i], gap[statistic.Pairs[p][1]][first:])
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
		square[side] = compensated.Dot(delta[side], delta[side])
	}
	var moved [2][2][]float64 // Σ (δₛ·zₛ)zₜ, where there is a scatter matrix to tell it
	for p, pair := range statistic.Pairs {
		k, l := pair[0], pair[1]
		s.fourth[p] += 2*compensated.Dot(s.third[k][l], delta[l]) + 2*compensated.Dot(s.third[l][k], delta[k]) +
			square[l]*s.trace[k] + square[k]*s.trace[l] + s.n*square[k]*square[l]
		if p < len(s.scatters) {
			var err error
			if moved[k][l], moved[l][k], err = s.scatters[p].times(c, delta[k], delta[l]); err != nil {
				return err
			}
			s.fourth[p] += 4 * compensated.Dot(moved[k][l], delta[l])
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
