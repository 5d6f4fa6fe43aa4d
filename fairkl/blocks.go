package fairkl

import (
	"cmp"
	"math"
	"slices"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/median"
	"github.com/fairkl/fairkl-go/internal/statistic"
)

// BlockPlan computes an exact [HSIC], [CKA] or [MMD] from pairs of row blocks, so
// that many machines can share the work:
//
//  1. Fetch the rows that [PlanRows] lists, and make the plan from them.
//  2. Cut the rows into blocks. Call Sum once for each block with itself, and once for
//     each pair of different blocks, anywhere and in any order.
//  3. Merge all sums, and call Finish. Now and then it asks for step 2 again.
//
// Plans and sums travel by their Save methods, between processes that run the same
// release: they are messages, and not for keeping. Sum may be called from many goroutines.
type BlockPlan[F Float] struct {
	plan    statistic.Plan[F]
	kernels []Kernel
}

// Block is a run of rows. For MMD the two samples are one below the other in X, Y
// is not used, and no block has rows of both.
type Block[F Float] struct {
	First int // the number of its first row, from 0
	X, Y  Matrix[F]
}

// BlockSums is what some pairs of blocks add to a statistic. The zero value has none.
type BlockSums struct{ sums statistic.Sums }

// PlanRows returns the rows, out of n, that a plan is made from, in the order that
// it takes them. They are those of the median bandwidth: at most 24,576, with repeats.
func PlanRows(n int) []int { return median.Rows(n) }

// PlanHSIC plans the [HSIC] of n paired rows. x and y have their [PlanRows].
func PlanHSIC[F Float](kx, ky Kernel, n int, x, y Matrix[F], opts ...Option) (*BlockPlan[F], error) {
	return newPlan(statistic.Plan[F]{Rows: n}, []Kernel{kx, ky}, []input[F]{{"x", x}, {"y", y}}, opts)
}

// PlanCKA is [PlanHSIC] for [CKA].
func PlanCKA[F Float](kx, ky Kernel, n int, x, y Matrix[F], opts ...Option) (*BlockPlan[F], error) {
	p, err := PlanHSIC(kx, ky, n, x, y, opts...)
	if err == nil {
		p.plan.Normalized = true
	}
	return p, err
}

// PlanMMD plans the [MMD] of n rows and m rows. pooled has the [PlanRows] of all n + m.
func PlanMMD[F Float](k Kernel, n, m int, pooled Matrix[F], opts ...Option) (*BlockPlan[F], error) {
	return newPlan(statistic.Plan[F]{Rows: n + m, Split: n}, []Kernel{k}, []input[F]{{"pooled", pooled}}, opts)
}

func newPlan[F Float](plan statistic.Plan[F], kernels []Kernel, in []input[F], opts []Option) (_ *BlockPlan[F], err error) {
	fewest, leastDebiased := plan.Rows, 4
	if len(in) == 1 {
		fewest, leastDebiased = min(plan.Split, plan.Rows-plan.Split), 2
	}
	c, err := begin(opts, in, kernels[0].check(), kernels[len(in)-1].check(), between("the number of rows", fewest, 1, math.MaxInt32/2))
	if err != nil {
		return nil, err
	}
	defer c.end(&err)
	if plan.Debiased = c.debiased; c.debiased && fewest < leastDebiased {
		return nil, fail(ErrTooFewRows, "a sample has %d, but the debiased estimator needs at least %d", fewest, leastDebiased)
	}
	rows := PlanRows(plan.Rows)
	for s, sample := range in {
		if sample.Rows != len(rows) {
			return nil, fail(ErrShape, "%s has %d rows, but PlanRows(%d) lists %d", sample.name, sample.Rows, plan.Rows, len(rows))
		}
		if err := sample.finiteRows(func(i int) int { return rows[i] }); err != nil {
			return nil, err
		}
		find := func(metric median.Metric) (float64, error) {
			sigma, err := median.OfListed(c.engine, metric, sample.view(), plan.Rows)
			if err == median.ErrAllSame {
				err = fail(ErrParameter, "the rows that the median of %s is taken from are all the same; give a bandwidth", sample.name)
			}
			return sigma, err
		}
		if kernels[s], err = kernels[s].withMedians(find); err != nil {
			return nil, err
		}
		like := dense.New[F](min(sample.Rows, 64), sample.Cols)
		for k := range like.Rows {
			copy(like.Row(k), sample.Row(k*sample.Rows/like.Rows))
		}
		plan.Sides = append(plan.Sides, statistic.Sample[F]{Kernel: kernels[s].spec, Data: like})
	}
	return &BlockPlan[F]{plan, kernels}, nil
}

// Sum returns the sums between two blocks, which are the same or share no row.
func (p *BlockPlan[F]) Sum(a, b Block[F], opts ...Option) (_ *BlockSums, err error) {
	c, err := begin[F](opts, nil, p.check(a), p.check(b))
	if err != nil {
		return nil, err
	}
	defer c.end(&err)
	if a.First+a.X.Rows > b.First && b.First+b.X.Rows > a.First && (a.First != b.First || a.X.Rows != b.X.Rows) {
		return nil, fail(ErrShape, "the blocks from rows %d and %d overlap", a.First, b.First)
	}
	inner := func(b Block[F]) statistic.Block[F] {
		return statistic.Block[F]{First: b.First, Sides: []dense.Matrix[F]{b.X.view(), b.Y.view()}}
	}
	sums, err := p.plan.Sum(c.engine, inner(a), inner(b))
	if err != nil {
		return nil, err
	}
	return &BlockSums{*sums}, nil
}

func (p *BlockPlan[F]) check(b Block[F]) error {
	if p == nil || len(p.kernels) == 0 {
		return fail(ErrParameter, "the plan is empty; make one with PlanHSIC, PlanCKA or PlanMMD")
	}
	sides := []input[F]{{"x", b.X}, {"y", b.Y}}[:len(p.kernels)]
	if len(sides) == 1 {
		sides[0].name = "pooled"
	}
	if end := b.First + b.X.Rows; b.First < 0 || b.First > p.plan.Rows-b.X.Rows || b.First < p.plan.Split && end > p.plan.Split {
		return fail(ErrShape, "rows %d to %d are not within one sample", b.First, end-1)
	}
	for s, in := range sides {
		planned := input[F]{"the plan", Matrix[F](p.plan.Sides[s].Data)}
		if err := cmp.Or(in.check(), sameRows(in, sides[0]), sameCols(in, planned)); err != nil {
			return err
		}
		if _, err := engine.Largest(in.view()); err != nil {
			return in.finiteRows(func(i int) int { return b.First + i })
		}
	}
	return nil
}

// Merge adds other to s. Both must come from one plan, and the same blocks.
func (s *BlockSums) Merge(other *BlockSums) error {
	if other != nil && !s.sums.Merge(&other.sums) {
		return fail(ErrShape, "the two sums cut the rows into different blocks")
	}
	return nil
}

// Finish returns the statistic from the merged sums of all pairs of blocks. Where
// they have lost too many digits, it returns instead the plan to sum them again with.
func (p *BlockPlan[F]) Finish(sums *BlockSums) (value float64, again *BlockPlan[F], err error) {
	c, err := begin[F](nil, nil)
	if err != nil {
		return 0, nil, err
	}
	defer c.end(&err)
	if n := float64(p.plan.Rows); sums == nil || n == 0 || math.Abs(sums.sums.Pairs/(n*(n+1)/2)-1) > 1e-14 {
		return 0, nil, fail(ErrShape, "the sums do not have every pair of the plan's %d rows once", p.plan.Rows)
	}
	next := &BlockPlan[F]{p.plan, slices.Clone(p.kernels)}
	value, done, err := next.plan.Finish(c.engine, &sums.sums)
	switch {
	case err == statistic.ErrFaint:
		return 0, nil, fail(ErrParameter, "a kernel is constant to within 10⁻¹⁰⁰; choose a bandwidth nearer the distances, or scale the input")
	case err != nil:
		return 0, nil, err
	case done:
		return value, nil, nil
	}
	return 0, next, nil
}
