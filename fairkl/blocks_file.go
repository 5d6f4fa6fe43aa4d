package fairkl

import (
	"fmt"
	"io"

	"github.com/fairkl/fairkl-go/internal/archive"
	"github.com/fairkl/fairkl-go/internal/statistic"
)

const planKind, sumsKind = "block plan", "block sums"

// Save writes the plan as a .npz file.
func (p *BlockPlan[F]) Save(w io.Writer) error {
	file := archive.New(planKind, accumulatorVersion)
	for s, k := range p.kernels {
		if err := putKernel(file, fmt.Sprint("kernel", s), k); err != nil {
			return err
		}
	}
	p.plan.Put(file)
	return file.Write(w)
}

// LoadBlockPlan reads what [BlockPlan.Save] wrote.
func LoadBlockPlan[F Float](r io.Reader, opts ...Option) (*BlockPlan[F], error) {
	file, err := readAccumulator(r, opts, planKind)
	if err != nil {
		return nil, err
	}
	p := &BlockPlan[F]{kernels: []Kernel{getKernel(file, "kernel0")}}
	if file.Has("kernel1") {
		p.kernels = append(p.kernels, getKernel(file, "kernel1"))
	}
	for _, k := range p.kernels {
		p.plan.Sides = append(p.plan.Sides, statistic.Sample[F]{Kernel: k.spec})
	}
	if p.plan.Load(file); file.Err() != nil {
		return nil, file.Err()
	}
	return p, nil
}

// Save writes the sums as a .npz file.
func (s *BlockSums) Save(w io.Writer) error {
	file := archive.New(sumsKind, accumulatorVersion)
	s.sums.Put(file)
	return file.Write(w)
}

// LoadBlockSums reads what [BlockSums.Save] wrote.
func LoadBlockSums(r io.Reader, opts ...Option) (*BlockSums, error) {
	file, err := readAccumulator(r, opts, sumsKind)
	if err != nil {
		return nil, err
	}
	sums := statistic.LoadSums(file)
	if file.Err() != nil {
		return nil, file.Err()
	}
	return &BlockSums{sums}, nil
}
