//go:build python

package main

import (
	"bytes"
	"encoding/binary"

	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/internal/cluster"
	"github.com/fairkl/fairkl-go/internal/median"
)

// Plans and sums cross as files, since Dask sends them between processes.
func blockFunctions[F fairkl.Float]() map[string]function[F] {
	block := func(c *call[F]) cluster.Block[F] {
		return cluster.Block[F]{First: c.integer(), X: c.matrix(), Y: c.matrix()}
	}
	return map[string]function[F]{
		"PlanRows": func(c *call[F]) (any, error) {
			var rows []byte
			for _, row := range median.Rows(c.integer()) {
				rows = binary.NativeEndian.AppendUint64(rows, uint64(row))
			}
			return rows, nil
		},
		"PlanHSIC": func(c *call[F]) (any, error) {
			return saved(cluster.PlanHSIC(c.kernel(), c.kernel(), c.integer(), c.matrix(), c.matrix(), c.options()...))
		},
		"PlanCKA": func(c *call[F]) (any, error) {
			return saved(cluster.PlanCKA(c.kernel(), c.kernel(), c.integer(), c.matrix(), c.matrix(), c.options()...))
		},
		"PlanMMD": func(c *call[F]) (any, error) {
			return saved(cluster.PlanMMD(c.kernel(), c.integer(), c.integer(), c.matrix(), c.options()...))
		},
		"Plan.Sum": func(c *call[F]) (any, error) {
			plan, err := cluster.LoadPlan[F](bytes.NewReader(c.bytes()))
			if err != nil {
				return nil, err
			}
			return saved(plan.Sum(block(c), block(c), c.options()...))
		},
		"Sums.Merge": func(c *call[F]) (any, error) { return saved(c.sums(c.integer())) },
		"Plan.Finish": func(c *call[F]) (any, error) {
			plan, err := cluster.LoadPlan[F](bytes.NewReader(c.bytes()))
			if err != nil {
				return nil, err
			}
			sums, err := c.sums(1)
			if err != nil {
				return nil, err
			}
			value, again, err := plan.Finish(sums)
			if again != nil {
				return saved(again, err)
			}
			return value, err
		},
	}
}

// sums reads count files of sums, and merges them.
func (c *call[F]) sums(count int) (*cluster.Sums, error) {
	total := new(cluster.Sums)
	for range count {
		sums, err := cluster.LoadSums(bytes.NewReader(c.bytes()))
		if err == nil {
			err = total.Merge(sums)
		}
		if err != nil {
			return nil, err
		}
	}
	return total, nil
}
