// Package cluster computes an exact HSIC, CKA or MMD from pairs of row blocks, so
// that many machines can share the work:
//
//  1. Make the plan from each side's planning rows. They are those that [median.Rows]
//     lists and then, if those are all the same, the finite rows that differ from them.
//  2. Cut the rows into blocks. Call Sum once for each block with itself, and once for
//     each pair of different blocks, anywhere and in any order.
//  3. Merge all sums, and call Finish. Now and then it asks for step 2 again.
//
// Plans and sums travel by their Save methods, between processes that run the same
// release: they are messages, and not for keeping.
package cluster

import (
	"cmp"
	"math"

	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/internal/api"
	"github.com/fairkl/fairkl-go/internal/check"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/median"
	"github.com/fairkl/fairkl-go/internal/recipe"
	"github.com/fairkl/fairkl-go/internal/statistic"
)

// Plan is what all pairs of blocks must agree on. It never changes.
type Plan[F dense.Float] struct {
	plan    statistic.Plan[F]
	kernels []recipe.Kernel
}

// Block is a run of rows. For MMD the two samples are one below the other in X, Y
// is not used, and no block has rows of both.
type Block[F dense.Float] struct {
	First int // the number of its first row, from 0
	X, Y  fairkl.Matrix[F]
}

// Sums is what some pairs of blocks add to a statistic. The zero value has none.
type Sums struct{ sums statistic.Sums }

// PlanHSIC plans the HSIC of n paired rows. x and y have their planning rows.
func PlanHSIC[F dense.Float](kx, ky fairkl.Kernel, n int, x, y fairkl.Matrix[F], opts ...fairkl.Option) (*Plan[F], error) {
	return newPlan(statistic.Plan[F]{Rows: n}, []fairkl.Kernel{kx, ky}, []check.Input[F]{check.Named("x", x), check.Named("y", y)}, opts)
}

// PlanCKA is [PlanHSIC] for CKA.
func PlanCKA[F dense.Float](kx, ky fairkl.Kernel, n int, x, y fairkl.Matrix[F], opts ...fairkl.Option) (*Plan[F], error) {
	p, err := PlanHSIC(kx, ky, n, x, y, opts...)
	if err == nil {
		p.plan.Normalized = true
	}
	return p, err
}

// PlanMMD plans the MMD of n rows and m rows. pooled has the planning rows of all n + m.
func PlanMMD[F dense.Float](k fairkl.Kernel, n, m int, pooled fairkl.Matrix[F], opts ...fairkl.Option) (*Plan[F], error) {
	return newPlan(statistic.Plan[F]{Rows: n + m, Split: n}, []fairkl.Kernel{k}, []check.Input[F]{check.Named("pooled", pooled)}, opts)
}

func newPlan[F dense.Float](plan statistic.Plan[F], kernels []fairkl.Kernel, in []check.Input[F], opts []fairkl.Option) (_ *Plan[F], err error) {
	fewest, leastDebiased := plan.Rows, 4
	if len(in) == 1 {
		fewest, leastDebiased = min(plan.Split, plan.Rows-plan.Split), 2
	}
	var c api.Call[F]
	api.Apply(&c.Options, opts)
	if err := c.Begin(in, check.Between("the number of rows", plan.Rows, 1, math.MaxInt32)); err != nil {
		return nil, err
	}
	defer c.End(&err)
	if plan.Debiased = c.Debiased; c.Debiased && fewest < leastDebiased {
		return nil, check.Fail(check.ErrTooFewRows, "a sample has %d, but the debiased estimator needs at least %d", fewest, leastDebiased)
	}
	p, listed := &Plan[F]{plan: plan}, median.Rows(plan.Rows)
	for s, rows := range in {
		if rows.Rows < len(listed) {
			return nil, check.Fail(check.ErrShape, "%s has %d rows, but a plan for %d needs %d", rows.Name, rows.Rows, plan.Rows, len(listed))
		}
		k := recipe.Kernel(kernels[s])
		if err := cmp.Or(k.Check(), p.finite(s, rows.View(0, 0, len(listed), rows.Cols), func(i int) int { return listed[i] })); err != nil {
			return nil, err
		}
		k, err := k.WithMedians(func(metric median.Metric) (float64, error) {
			return median.OfListed(c.Engine, metric, rows.Matrix, plan.Rows)
		})
		if err != nil {
			return nil, err
		}
		p.kernels = append(p.kernels, k)
		p.plan.AddSide(k.Spec(), rows.Matrix)
	}
	return p, nil
}

// finite names NaN or an infinity by its place in the caller's whole array. number gives that of a row.
func (p *Plan[F]) finite(side int, rows dense.Matrix[F], number func(i int) int) error {
	if _, err := engine.Largest(rows); err == nil {
		return nil
	}
	for i := range rows.Rows {
		name, row := "x", number(i)
		if side == 1 || p.plan.Split > 0 && row >= p.plan.Split {
			name, row = "y", row-p.plan.Split
		}
		if err := check.Named(name, rows.View(i, 0, 1, rows.Cols)).FiniteFrom(row); err != nil {
			return err
		}
	}
	return nil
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
		return nil, check.Fail(check.ErrShape, "the blocks from rows %d and %d overlap", a.First, b.First)
	}
	sums, err := p.plan.Sum(c.Engine, a.view(), b.view())
	if err != nil {
		return nil, err
	}
	return &Sums{*sums}, nil
}

func (b Block[F]) view() statistic.Block[F] {
	return statistic.Block[F]{First: b.First, Sides: []dense.Matrix[F]{dense.Matrix[F](b.X), dense.Matrix[F](b.Y)}}
}

func (p *Plan[F]) admits(b Block[F]) error {
	if end := b.First + b.X.Rows; b.First < 0 || b.First > p.plan.Rows-b.X.Rows || b.First < p.plan.Split && end > p.plan.Split {
		return check.Fail(check.ErrShape, "rows %d to %d are not within one sample", b.First, end-1)
	}
	sides := [2]check.Input[F]{check.Named("x", b.X), check.Named("y", b.Y)}
	for s, planned := range p.plan.Sides {
		if err := cmp.Or(sides[s].Valid(), check.SameRows(sides[s], sides[0]), check.SameCols(sides[s], check.Named("the plan", planned.Data))); err != nil {
			return err
		}
		if err := p.finite(s, sides[s].Matrix, func(i int) int { return b.First + i }); err != nil {
			return err
		}
	}
	return nil
}

// Merge adds other to s. Both must come from one plan, and the same blocks.
func (s *Sums) Merge(other *Sums) error {
	if !s.sums.Merge(&other.sums) {
		return check.Fail(check.ErrShape, "the two sums cut the rows into different blocks")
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
	if n := float64(p.plan.Rows); math.Abs(sums.sums.Pairs/(n*(n+1)/2)-1) > 1e-14 {
		return 0, nil, check.Fail(check.ErrShape, "the sums do not have every pair of the plan's %d rows once", p.plan.Rows)
	}
	next := *p
	value, done, err := next.plan.Finish(c.Engine, &sums.sums)
	if err != nil || done {
		return value, nil, err
	}
	return 0, &next, nil
}
