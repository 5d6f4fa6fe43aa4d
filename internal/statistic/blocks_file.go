package statistic

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/fairkl/fairkl-go/internal/archive"
	"github.com/fairkl/fairkl-go/internal/compensated"
	"github.com/fairkl/fairkl-go/internal/dense"
)

func bit(set bool) float64 {
	if set {
		return 1
	}
	return 0
}

// Put stores all of a plan but its kernels.
func (p *Plan[T]) Put(f *archive.File) {
	archive.PutVector(f, "state", []float64{
		float64(p.Rows), float64(p.Split), bit(p.Debiased), bit(p.Normalized), bit(p.constant), float64(p.stage),
		float64(p.ladder.passes), p.ladder.uncentered[0], p.ladder.uncentered[1],
	})
	putScalings(f, p.scalings)
	for s, side := range p.Sides {
		if archive.PutMatrix(f, fmt.Sprint("rows", s), side.Data); p.offsets[s] != nil {
			archive.PutVector(f, fmt.Sprint("offsets", s), p.offsets[s])
		}
	}
}

// Load reads what Put stored into a plan that has its kernels, or leaves an error in f.
func (p *Plan[T]) Load(f *archive.File) {
	var v [9]float64
	if copy(v[:], archive.Vector[float64](f, "state", len(v))); v[0] < 1 || v[0] > math.MaxInt32 || v[1] < 0 || v[1] > v[0] {
		f.Failf("it claims %v rows, split at %v", v[0], v[1])
		return
	}
	p.Rows, p.Split, p.Debiased, p.Normalized, p.constant = int(v[0]), int(v[1]), v[2] != 0, v[3] != 0, v[4] != 0
	p.stage, p.ladder, p.scalings = stage(v[5]), ladder{int(v[6]), [2]float64{v[7], v[8]}}, loadScalings(f)
	for s := range p.Sides {
		if p.Sides[s].Data = archive.Matrix[T](f, fmt.Sprint("rows", s), archive.Any, archive.Any); f.Has(fmt.Sprint("offsets", s)) {
			p.offsets[s] = archive.Vector[float64](f, fmt.Sprint("offsets", s), p.Rows)
		}
	}
}

// Put stores the sums.
func (s *Sums) Put(f *archive.File) {
	archive.PutVector(f, "totals", []float64{s.Pairs, bit(s.overflow), s.products[0].Value(), s.products[1].Value(), s.products[2].Value()})
	putScalings(f, s.scalings)
	firsts := slices.Sorted(maps.Keys(s.margins))
	f.PutInteger("blocks", int64(len(firsts)))
	for k, first := range firsts {
		f.PutInteger(fmt.Sprint("first", k), int64(first))
		archive.PutMatrix(f, fmt.Sprint("margins", k), dense.Of(4, len(s.margins[first])/4, s.margins[first]))
	}
}

// LoadSums returns what Put stored, or leaves an error in f.
func LoadSums(f *archive.File) (s Sums) {
	var v [5]float64
	copy(v[:], archive.Vector[float64](f, "totals", len(v)))
	s = Sums{Pairs: v[0], overflow: v[1] != 0, products: [3]compensated.Total{{Rounded: v[2]}, {Rounded: v[3]}, {Rounded: v[4]}}, margins: map[int][]float64{}}
	s.scalings = loadScalings(f)
	for k := int64(0); k < f.Integer("blocks") && f.Err() == nil; k++ {
		first := f.Integer(fmt.Sprint("first", k))
		if first < 0 || first > math.MaxInt32 {
			f.Failf("a block starts at row %d", first)
		}
		s.margins[int(first)] = archive.Matrix[float64](f, fmt.Sprint("margins", k), 4, archive.Any).Data
	}
	return s
}

func putScalings(f *archive.File, scalings [2]*scaling) {
	for side, s := range scalings {
		if s != nil {
			archive.PutVector(f, fmt.Sprint("scaling", side), []float64{s.exponent, s.factor, s.sigma, s.lift, s.scale, s.coef0})
		}
	}
}

func loadScalings(f *archive.File) (scalings [2]*scaling) {
	for side := range scalings {
		if name := fmt.Sprint("scaling", side); f.Has(name) {
			var v [6]float64
			copy(v[:], archive.Vector[float64](f, name, len(v)))
			scalings[side] = &scaling{v[0], v[1], v[2], v[3], v[4], v[5]}
		}
	}
	return scalings
}
