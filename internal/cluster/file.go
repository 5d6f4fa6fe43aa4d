package cluster

import (
	"fmt"
	"io"

	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/internal/api"
	"github.com/fairkl/fairkl-go/internal/archive"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/recipe"
	"github.com/fairkl/fairkl-go/internal/statistic"
)

const planKind, sumsKind = "block plan", "block sums"

const version = 1

// Save writes the plan as a .npz file.
func (p *Plan[F]) Save(w io.Writer) error {
	file := archive.New(planKind, version)
	for s, k := range p.kernels {
		if err := api.PutKernel(file, fmt.Sprint("kernel", s), k); err != nil {
			return err
		}
	}
	p.plan.Put(file)
	return file.Write(w)
}

// LoadPlan reads what [Plan.Save] wrote.
func LoadPlan[F dense.Float](r io.Reader) (*Plan[F], error) {
	file, err := new(api.Options).Read(r, version, planKind)
	if err != nil {
		return nil, err
	}
	p := new(Plan[F])
	for s := 0; s == 0 || s == 1 && file.Has("kernel1"); s++ {
		var k fairkl.Kernel
		api.GetKernel(file, fmt.Sprint("kernel", s), &k)
		p.kernels = append(p.kernels, recipe.Kernel(k))
		p.plan.Sides = append(p.plan.Sides, statistic.Sample[F]{Kernel: recipe.Kernel(k).Spec()})
	}
	if p.plan.Load(file); file.Err() != nil {
		return nil, file.Err()
	}
	return p, nil
}

// Save writes the sums as a .npz file.
func (s *Sums) Save(w io.Writer) error {
	file := archive.New(sumsKind, version)
	s.sums.Put(file)
	return file.Write(w)
}

// LoadSums reads what [Sums.Save] wrote.
func LoadSums(r io.Reader) (*Sums, error) {
	file, err := new(api.Options).Read(r, version, sumsKind)
	if err != nil {
		return nil, err
	}
	sums := statistic.LoadSums(file)
	if file.Err() != nil {
		return nil, file.Err()
	}
	return &Sums{sums}, nil
}
