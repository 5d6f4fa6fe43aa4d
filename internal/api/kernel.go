package api

import (
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/median"
	"github.com/fairkl/fairkl-go/internal/recipe"
)

// Resolve checks that k's workspace fits, and chooses its bandwidths from the samples.
func (c *Call[F]) Resolve(k *recipe.Kernel, samples ...dense.Matrix[F]) (err error) {
	rows := dense.Stack[F](samples)
	if width := k.Workspace(rows.Cols()); width > 0 {
		if err := c.Affords(float64(rows.Rows())*width, "the kernel's workspace for %d × %d rows", rows.Rows(), rows.Cols()); err != nil {
			return err
		}
	}
	if k.HasMedian() {
		*k, err = FixBandwidth(c.Engine.Aside(), *k, samples...)
	}
	return err
}

// FixBandwidth returns k with its median bandwidths taken from the pooled samples.
func FixBandwidth[F dense.Float](c engine.Call, k recipe.Kernel, samples ...dense.Matrix[F]) (recipe.Kernel, error) {
	// The copy is what escapes to the heap, so other kernels allocate nothing.
	pooled := append([]dense.Matrix[F](nil), samples...)
	return k.WithMedians(func(metric median.Metric) (float64, error) { return median.Distance(c, metric, pooled...) })
}
