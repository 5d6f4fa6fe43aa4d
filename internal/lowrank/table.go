package lowrank

import (
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/kernel"
)

// trialShare is how much of the tiles' time a side may spend before it knows its rank.
const trialShare = 1. / 30

// newTable factors the kernel between the levels, and looks each row's features up.
func newTable[T dense.Float](c engine.Call, spec kernel.Spec, x dense.Stack[T], levels Levels, d Demand) (*Factor, error) {
	count := len(levels.First)
	if pivotCycles(count, x.Cols()) > trialShare*d.Cycles {
		return nil, ErrTooCostly
	}
	p, err := newPivots(c, spec, gather(c.Arena, x, Rows{Count: count, Order: levels.First}), levels.Counts, d, 0.5)
	if err != nil {
		return nil, err
	}
	places := engine.Indices(c.Arena, count)
	for place, level := range p.Order {
		places[level] = int32(place)
	}
	f, table := p.Factor, p.U
	f.Cycles, f.Levels = 4+float64(f.Rank), levels
	f.fill = func(band dense.Matrix[float64], rows Rows, a *engine.Arena) {
		chosen := engine.Indices(a, rows.Count)
		for k := range chosen {
			chosen[k] = places[levels.Of[rows.at(k)]]
		}
		for i := range f.Rank {
			out, features := band.Row(1 + i)[:len(chosen)], table.Row(i)
			for k, place := range chosen {
				out[k] = features[place]
			}
		}
	}
	return &f, nil
}
