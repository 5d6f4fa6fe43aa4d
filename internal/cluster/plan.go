// Package cluster cuts an exact statistic into work for many machines.
package cluster

import (
	"cmp"
	"math"
	"slices"

	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/internal/api"
	"github.com/fairkl/fairkl-go/internal/check"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/median"
	"github.com/fairkl/fairkl-go/internal/recipe"
	"github.com/fairkl/fairkl-go/internal/statistic"
)

// Plan computes an exact HSIC, CKA or MMD from pairs of row blocks, so
// that many machines can share the work:
//
//  1. Fetch the rows that [PlanRows] lists, and make the plan from them.
//  2. Cut the rows into blocks. Call Sum once for each block with itself, and once for
//     each pair of different blocks, anywhere and in any order.
//  3. Merge all sums, and call Finish. Now and then it asks for step 2 again.
//
// Plans and sums travel by their Save methods, between processes that run the same
// release: they are messages, and not for keeping. Sum may be called from many goroutines.
type Plan[F fairkl.Float] struct {
	plan    statistic.Plan[F]
	kernels []fairkl.Kernel
}

// Block is a run of rows. For MMD the two samples are one below the other in X, Y
// is not used, and no block has rows of both.
type Block[F fairkl.Float] struct {
	First int // the number of its first row, from 0
	X, Y  fairkl.Matrix[F]
}

// Sums is what some pairs of blocks add to a statistic. The zero value has none.
type Sums struct{ sums statistic.Sums }

// PlanRows returns the rows, out of n, that a plan is made from, in the order that
// it takes them. They are those of the median bandwidth: at most 24,576, with repeats.
func PlanRows(n int) []int { return median.Rows(n) }

// PlanHSIC plans the HSIC of n paired rows. x and y have their [PlanRows].
func PlanHSIC[F fairkl.Float](kx, ky fairkl.Kernel, n int, x, y fairkl.Matrix[F], opts ...fairkl.Option) (*Plan[F], error) {
	return newPlan(statistic.Plan[F]{Rows: n}, []fairkl.Kernel{kx, ky}, []check.Input[F]{check.Named("x", x), check.Named("y", y)}, opts)
}

// PlanCKA is [PlanHSIC] for CKA.
func PlanCKA[F fairkl.Float](kx, ky fairkl.Kernel, n int, x, y fairkl.Matrix[F], opts ...fairkl.Option) (*Plan[F], error) {
	p, err := PlanHSIC(kx, ky, n, x, y, opts...)
	if err == nil {
		p.plan.Normalized = true
	}
	return p, err
}

// PlanMMD plans the MMD of n rows and m rows. pooled has the [PlanRows] of all n + m.
func PlanMMD[F fairkl.Float](k fairkl.Kernel, n, m int, pooled fairkl.Matrix[F], opts ...fairkl.Option) (*Plan[F], error) {
	return newPlan(statistic.Plan[F]{Rows: n + m, Split: n}, []fairkl.Kernel{k}, []check.Input[F]{check.Named("pooled", pooled)}, opts)
}

func newPlan[F fairkl.Float](plan statistic.Plan[F], kernels []fairkl.Kernel, in []check.Input[F], opts []fairkl.Option) (_ *Plan[F], err error) {
	fewest, leastDebiased := plan.Rows, 4
	if len(in) == 1 {
		fewest, leastDebiased = min(plan.Split, plan.Rows-plan.Split), 2
	}
	var c api.Call[F]
	api.Apply(&c.Options, opts)
	if err := c.Begin(in, recipe.Kernel(kernels[0]).Check(), recipe.Kernel(kernels[len(in)-1]).Check(), check.Between("the number of rows", fewest, 1, math.MaxInt32/2)); err != nil {
		return nil, err
	}
	defer c.End(&err)
	if plan.Debiased = c.Debiased; c.Debiased && fewest < leastDebiased {
		return nil, check.Fail(fairkl.ErrTooFewRows, "a sample has %d, but the debiased estimator needs at least %d", fewest, leastDebiased)
	}
	rows := PlanRows(plan.Rows)
	for s, sample := range in {
		if sample.Rows != len(rows) {
			return nil, check.Fail(fairkl.ErrShape, "%s has %d rows, but PlanRows(%d) lists %d", sample.Name, sample.Rows, plan.Rows, len(rows))
		}
		if err := sample.FiniteRows(func(i int) int { return rows[i] }); err != nil {
			return nil, err
		}
		find := func(metric median.Metric) (float64, error) {
			sigma, err := median.OfListed(c.Engine, metric, sample.Matrix, plan.Rows)
			if err == median.ErrAllSame {
				err = check.Fail(fairkl.ErrParameter, "the rows that the median of %s is taken from are all the same; give a bandwidth", sample.Name)
			}
			return sigma, err
		}
		fixed, err := recipe.Kernel(kernels[s]).WithMedians(find)
		if err != nil {
			return nil, err
		}
		kernels[s] = fairkl.Kernel(fixed)
		like := dense.New[F](min(sample.Rows, 64), sample.Cols)
		for k := range like.Rows {
			copy(like.Row(k), sample.Row(k*sample.Rows/like.Rows))
		}
		plan.Sides = append(plan.Sides, statistic.Sample[F]{Kernel: recipe.Kernel(kernels[s]).Spec(), Data: like})
	}
	return &Plan[F]{plan, kernels}, nil
}

// Sum returns the sums between two blocks, which are the same or share no row.
func (p *Plan[F]) Sum(a, b Block[F], opts ...fairkl.Option) (_ *Sums, err error) {
	var c api.Call[F]
	api.Apply(&c.Options, opts)
	if err := c.Begin(nil, p.admits(a), p.admits(b)); err != nil {
		return nil, err
	}
	defer c.End(&err)
	if a.First+a.X.Rows > b.First && b.First+b.X.Rows > a.First && (a.First != b.First || a.X.Rows != b.X.Rows) {
		return nil, check.Fail(fairkl.ErrShape, "the blocks from rows %d and %d overlap", a.First, b.First)
	}
	inner := func(b Block[F]) statistic.Block[F] {
		return statistic.Block[F]{First: b.First, Sides: []dense.Matrix[F]{dense.Matrix[F](b.X), dense.Matrix[F](b.Y)}}
	}
	sums, err := p.plan.Sum(c.Engine, inner(a), inner(b))
	if err != nil {
		return nil, err
	}
	return &Sums{*sums}, nil
}

func (p *Plan[F]) admits(b Block[F]) error {
	if p == nil || len(p.kernels) == 0 {
		return check.Fail(fairkl.ErrParameter, "the plan is empty; make one with PlanHSIC, PlanCKA or PlanMMD")
	}
	sides := []check.Input[F]{check.Named("x", b.X), check.Named("y", b.Y)}[:len(p.kernels)]
	if len(sides) == 1 {
		sides[0].Name = "pooled"
	}
	if end := b.First + b.X.Rows; b.First < 0 || b.First > p.plan.Rows-b.X.Rows || b.First < p.plan.Split && end > p.plan.Split {
		return check.Fail(fairkl.ErrShape, "rows %d to %d are not within one sample", b.First, end-1)
	}
	for s, in := range sides {
		planned := check.Named("the plan", fairkl.Matrix[F](p.plan.Sides[s].Data))
		if err := cmp.Or(in.Valid(), check.SameRows(in, sides[0]), check.SameCols(in, planned)); err != nil {
			return err
		}
		if _, err := engine.Largest(in.Matrix); err != nil {
			return in.FiniteRows(func(i int) int { return b.First + i })
		}
	}
	return nil
}

// Merge adds other to s. Both must come from one plan, and the same blocks.
func (s *Sums) Merge(other *Sums) error {
	if other != nil && !s.sums.Merge(&other.sums) {
		return check.Fail(fairkl.ErrShape, "the two sums cut the rows into different blocks")
	}
	return nil
}

// Finish returns the statistic from the merged sums of all pairs of blocks. Where
// they have lost too many digits, it returns instead the plan to sum them again with.
func (p *Plan[F]) Finish(sums *Sums) (value float64, again *Plan[F], err error) {
	var c api.Call[F]
	if err := c.Begin(nil); err != nil {
		return 0, nil, err
	}
	defer c.End(&err)
	if n := float64(p.plan.Rows); sums == nil || n == 0 || math.Abs(sums.sums.Pairs/(n*(n+1)/2)-1) > 1e-14 {
		return 0, nil, check.Fail(fairkl.ErrShape, "the sums do not have every pair of the plan's %d rows once", p.plan.Rows)
	}
	next := &Plan[F]{p.plan, slices.Clone(p.kernels)}
	value, done, err := next.plan.Finish(c.Engine, &sums.sums)
	switch {
	case err == statistic.ErrFaint:
		return 0, nil, check.Fail(fairkl.ErrParameter, "a kernel is constant to within 10⁻¹⁰⁰; choose a bandwidth nearer the distances, or scale the input")
	case err != nil:
		return 0, nil, err
	case done:
		return value, nil, nil
	}
	return 0, next, nil
}
