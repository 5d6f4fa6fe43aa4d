package statistic

import (
	"math"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/kernel"
)

// scaling is what rescale has done to a sample. Of those of all pairs of blocks,
// the one with the greatest exponent is the one that it would find for all rows.
type scaling struct {
	exponent float64
	factor   float64 // of the rows

	sigma, lift, scale, coef0 float64
}

// search returns each side's scaling for the rows of the blocks together, or nil if they are constant.
func (p *Plan[T]) search(c engine.Call, blocks []Block[T]) (found [2]*scaling, err error) {
	for s, side := range p.Sides {
		var rows dense.Stack[T]
		for _, block := range blocks {
			rows = append(rows, block.Sides[s])
		}
		sample := Sample[float64]{side.Kernel, engine.Widen(c.Arena, engine.Gather(c.Arena, rows, rows.Rows(), func(i int) int { return i }))}
		if sample.constant() {
			continue
		}
		before, _ := engine.Largest(sample.Data)
		exponent, err := rescale(c, &sample, p.Debiased)
		if err != nil {
			return found, err
		}
		after, _ := engine.Largest(sample.Data)
		spec := sample.Kernel
		found[s] = &scaling{exponent, after / before, spec.Sigma, spec.Lift, spec.Scale, spec.Coef0}
	}
	return found, nil
}

// applyScaling scales the contiguous matrices, and returns the kernel for them.
func applyScaling[T dense.Float](s *scaling, spec kernel.Spec, matrices ...dense.Matrix[T]) kernel.Spec {
	if spec.Kind == kernel.General {
		return kernel.Scaled(math.Exp2(-s.exponent), spec)
	}
	for _, m := range matrices {
		for i := range m.Data {
			m.Data[i] *= T(s.factor)
		}
	}
	spec.Sigma, spec.Lift, spec.Scale, spec.Coef0 = s.sigma, s.lift, s.scale, s.coef0
	return spec
}
