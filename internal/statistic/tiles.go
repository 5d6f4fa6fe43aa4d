package statistic

import (
	"github.com/fairkl/fairkl-go/internal/centering"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
)

// alignTiles centers two matrices after summing them. If most of one cancels
// in that, it sums again with the row effects that it has found taken out first.
func alignTiles[T dense.Float](c engine.Call, sides [2]side[T], r Request) (alignment, error) {
	a, _, err := climb(c, new(ladder), &sides, r)
	return a, err
}

// climb is alignTiles that also returns the moments of its last pass.
func climb[T dense.Float](c engine.Call, l *ladder, sides *[2]side[T], r Request) (alignment, *moments, error) {
	for {
		m, err := measure(c, sides, r.Debiased)
		if err != nil {
			return alignment{}, nil, err
		}
		if a, settled, err := judge(c.Arena, l, m, sides, r); settled || err != nil {
			return a, m, err
		}
	}
}

// ladder is what one pass over two matrices leaves to the next.
type ladder struct {
	passes     int
	uncentered [2]float64 // squared norms, in the first
}

// judge centers the moments of a pass. Unless that settles it, it changes the sides for the next.
func judge[T dense.Float](arena *engine.Arena, l *ladder, m *moments, sides *[2]side[T], r Request) (a alignment, settled bool, err error) {
	if l.passes++; l.passes == 1 {
		l.uncentered = [2]float64{m.products[1].Value(), m.products[2].Value()}
	}
	a, settled = alignment{kl: m.centered(0), kk: m.centered(1), ll: m.centered(2)}, true
	if err := engine.Finite(a.kl, a.kk, a.ll); err != nil {
		return a, false, err
	}
	for s, norm := range [2]float64{a.kk, a.ll} {
		again, err := sides[s].review(arena, m.sides[s], shrinkage{l.uncentered[s], m.products[1+s].Value(), norm}, l.passes, r)
		switch {
		case err != nil:
			return a, false, err
		case again:
			settled = false
		case onlyRounding(l.uncentered[s], norm):
			return alignment{}, true, nil
		}
	}
	return a, settled, nil
}

// shrinkage is a side's squared norm as summed in the first pass, as summed in the latest, and after centering.
type shrinkage struct{ first, latest, centered float64 }

// review reports whether a side must be summed again, and if so takes its row effects out.
func (s *side[T]) review(a *engine.Arena, m margins, norms shrinkage, pass int, r Request) (again bool, err error) {
	// By how much a squared norm may shrink in centering before the rounding of the sums counts.
	harmless := dense.Pick[T, float64](8, 256)
	const mostPasses = 3
	switch {
	case !r.careful && !s.trusted(norms.first, norms.centered):
		return false, errImprecise
	case s.steep && norms.first < s.faint:
		return false, engine.ErrNotFinite
	case norms.latest > harmless*norms.centered && pass < mostPasses:
		s.removeRowEffects(a, m, r.Debiased)
		return true, nil
	}
	return false, nil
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
	perRow, overall := centering.Weights(s.n, debiased)
	for i := range s.offsets {
		s.offsets[i] += T((m.rows[i]+m.cols[i])/2*perRow - m.total*overall/2)
	}
}
