package statistic

import (
	"github.com/fairkl/fairkl-go/internal/compensated"
	"github.com/fairkl/fairkl-go/internal/engine"
)

// Sums is what some pairs of blocks add to a statistic.
type Sums struct {
	// Pairs counts the pairs i ≤ j of rows that went in.
	Pairs float64
	// products is as in moments or, for MMD, the sums of Kxx, Kyy and Kxy.
	products [3]compensated.Total
	// margins has for each block, by its first row, both sides' row sums and then their diagonals.
	margins  map[int][]float64
	overflow bool
	// scalings is all that a search finds.
	scalings [2]*scaling
}

// Merge adds other to s. It fails if they cut the rows differently.
func (s *Sums) Merge(other *Sums) (ok bool) {
	for first, values := range other.margins {
		if own, found := s.margins[first]; found && len(own) != len(values) {
			return false
		}
	}
	s.Pairs, s.overflow = s.Pairs+other.Pairs, s.overflow || other.overflow
	for p, product := range other.products {
		s.products[p].Add(product.Value())
	}
	for side, found := range other.scalings {
		if own := s.scalings[side]; own == nil || found != nil && found.exponent > own.exponent {
			s.scalings[side] = found
		}
	}
	for first, values := range other.margins {
		s.addMargins(first, values)
	}
	return true
}

func (s *Sums) addMargins(first int, values []float64) {
	if s.margins == nil {
		s.margins = map[int][]float64{}
	}
	if s.margins[first] == nil {
		s.margins[first] = make([]float64, len(values))
	}
	engine.Add(s.margins[first], values)
}
