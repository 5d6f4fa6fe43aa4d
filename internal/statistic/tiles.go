package statistic

import (
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
)

// alignTiles centers two matrices after summing them. If most of one cancels
// in that, it sums again with the row effects that it has found taken out first.
func alignTiles[T dense.Float](c engine.Call, sides [2]side[T], r Request) (alignment, error) {
	// By how much a squared norm may shrink in centering before the rounding of the sums counts.
	harmless := dense.Pick[T, float64](8, 256)
	const mostPasses = 3

	var uncentered [2]float64
	for pass := 1; ; pass++ {
		m, err := measure(c, &sides, r.Debiased)
		if err != nil {
			return alignment{}, err
		}
		a := alignment{kl: m.centered(0), kk: m.centered(1), ll: m.centered(2)}
		if err := engine.Finite(a.kl, a.kk, a.ll); err != nil {
			return a, err
		}
		settled := true
		for s, norm := range [2]float64{a.kk, a.ll} {
			raw := m.products[1+s].value()
			if pass == 1 {
				uncentered[s] = raw
			}
			switch {
			case !r.careful && !sides[s].trusted(uncentered[s], norm):
				return a, errImprecise
			case sides[s].steep && uncentered[s] < sides[s].faint:
				return a, engine.ErrNotFinite
			case raw > harmless*norm && pass < mostPasses:
				sides[s].removeRowEffects(c.Arena, m.sides[s], r.Debiased)
				settled = false
			case onlyRounding(uncentered[s], norm):
				return alignment{}, nil
			}
		}
		if settled {
			return a, nil
		}
	}
}

// onlyRounding reports whether centering has left so little of a squared norm
// that the side must be constant.
func onlyRounding(before, after float64) bool { return after <= 0x1p-98*before }

// trusted reports whether the entries have digits enough for what is left of
// them after centering, given their squared norm before and after.
func (s *side[T]) trusted(before, after float64) bool {
	// Errors relative to the baseline are of either sign, and average out over many entries.
	entries := float64(s.n) * float64(s.n)
	noise := before + s.baseline*s.baseline*max(4, entries/256)
	return after >= s.faint && noise <= dense.Pick[T](0x1p8, 0x1p24)*after
}

func (s *side[T]) removeRowEffects(a *engine.Arena, m margins, debiased bool) {
	if s.offsets == nil {
		s.offsets = engine.Zeros[T](a, s.n)
	}
	perRow, overall := centeringWeights(s.n, debiased)
	for i := range s.offsets {
		s.offsets[i] += T((m.rows[i]+m.cols[i])/2*perRow - m.total*overall/2)
	}
}

// centeringWeights returns what centering multiplies a row's sum, and the sum of all, by.
func centeringWeights(rows int, debiased bool) (perRow, overall float64) {
	n := float64(rows)
	if debiased {
		return 1 / (n - 2), 1 / ((n - 1) * (n - 2))
	}
	return 1 / n, 1 / (n * n)
}
