package lowrank

import (
	"math"
	"slices"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/kernel"
	"github.com/fairkl/fairkl-go/internal/simd"
	"github.com/fairkl/fairkl-go/internal/solve"
)

// mostJoining is how many rows may join a pool at once.
const mostJoining = 256

// newLandmarks runs a Gaussian's pivoted Cholesky factorisation on a pool of rows
// that cover the data. That tells the rank, so it returns a forecast.
func newLandmarks[T dense.Float](c engine.Call, spec kernel.Spec, x dense.Stack[T], d Demand) (*Factor, error) {
	n := float64(x.Rows())
	budget := trialShare*d.Cycles - n*float64(12+4*x.Cols())
	if pivotCycles(2*spreadInPool, x.Cols()) > budget || n > math.MaxInt32 {
		return nil, ErrTooCostly
	}
	if _, err := engine.Largest(x...); err != nil {
		return nil, err
	}
	pool, weights := cover(c.Arena, x, spec.Sigma/3)
	if len(pool) == 0 || pivotCycles(len(pool), x.Cols()) > budget {
		return nil, ErrTooCostly
	}
	first, err := chooseLandmarks(c, spec, x, pool, weights, d)
	if err != nil {
		return nil, err
	}
	// As seen on normal data, where more digits take more rows from its edge.
	const rounds, passes = 3, 2
	rank := first.Rank + int(dense.Pick[T](1.5, 3.5)*math.Sqrt(float64(first.Rank)))
	f := &Factor{Rank: rank, Cycles: landmarkCycles(rank)}
	f.search = rounds*pivotCycles(len(pool)+int(dense.Pick[T](1., 4.))*min(rank, mostJoining/4), x.Cols()) + passes*n*f.Cycles
	f.find = func(c engine.Call) (*Factor, error) { return first.refine(c, pool, weights, d) }
	return f, nil
}

func landmarkCycles(rank int) float64 { return 20 + float64(rank)*(6+float64(rank)/12) }

// refine extends a pool's factor to the other rows by substitution. Those that it
// serves worst join the pool, until it serves all well enough.
func (l *landmarks[T]) refine(c engine.Call, pool []int32, weights []float64, d Demand) (*Factor, error) {
	const rehearsal, largestPool = 2048, 2048
	n, spent, mark := l.x.Rows(), 0.0, c.Arena.Mark()
	for tried := min(n, rehearsal); ; {
		run := NewRun(0, tried)
		if spent += float64(tried) * l.Cycles; tried < n {
			run.Order = spreadRows(c.Arena, tried, n)
		}
		residuals, err := l.measure(c, run)
		if err != nil {
			return nil, err
		}
		before := len(pool)
		if l.Worst <= l.allowed || !d.EachRow && l.Residual <= l.allowed*float64(tried) {
			if tried == n {
				return &l.Factor, nil
			}
			tried = n
		}
		for top, group := 0, engine.Pieces(len(residuals), mostJoining); top < len(residuals); top += group {
			worst := top + slices.Index(residuals[top:], slices.Max(residuals[top:min(top+group, len(residuals))]))
			if residuals[worst] > l.allowed && !slices.Contains(pool, int32(run.at(worst))) {
				pool, weights = append(pool, int32(run.at(worst))), append(weights, 1)
			}
		}
		if len(pool) == before {
			if tried == len(residuals) {
				return nil, ErrTooCostly // rounding sets the residuals
			}
			continue
		}
		if spent += pivotCycles(len(pool), l.x.Cols()); spent > d.Cycles || len(pool) > largestPool {
			return nil, ErrTooCostly
		}
		c.Arena.Rewind(mark)
		if l, err = chooseLandmarks(c, l.spec, l.x, pool, weights, d); err != nil {
			return nil, err
		}
	}
}

// spreadInPool is how many rows a pool takes at random, for data that fills few cells.
const spreadInPool = 32

// cover returns a row from each occupied cell of a grid, and how many rows it
// stands for. It returns none if the cells are many.
func cover[T dense.Float](a *engine.Arena, x dense.Stack[T], side float64) (pool []int32, weights []float64) {
	defer a.Rewind(a.Mark())
	cells := engine.TakeMatrix[float64](a, x.Rows(), x.Cols())
	out := cells.Data
	for _, sample := range x {
		for i := range sample.Rows {
			for _, value := range sample.Row(i) {
				out[0], out = math.Floor(float64(value)/side), out[1:]
			}
		}
	}
	levels, few := FewLevels(a, dense.Stack[float64]{cells})
	if !few {
		return nil, nil
	}
	return slices.Concat(levels.First, spreadRows(a, spreadInPool, x.Rows())),
		slices.Concat(levels.Counts, slices.Repeat([]float64{1}, spreadInPool))
}

func spreadRows(a *engine.Arena, count, n int) []int32 {
	rows := engine.Indices(a, count)
	for k := range rows {
		rows[k] = int32(engine.SampleIndex(k, n))
	}
	return rows
}

// landmarks is the factor whose features are U⁻ᵀ times a row's anchored kernel with the pivots.
type landmarks[T dense.Float] struct {
	pivots
	spec     kernel.Spec
	x        dense.Stack[T]
	points   dense.Matrix[float64] // the anchor, then the pivots
	offsets  []float64             // k(z, o) − k(o, o), for each pivot z
	itself   float64               // k(o, o), as for any row
	triangle solve.Triangle[float64]
}

func chooseLandmarks[T dense.Float](c engine.Call, spec kernel.Spec, x dense.Stack[T], pool []int32, weights []float64, d Demand) (*landmarks[T], error) {
	const share = 1. / 8 // leaves room for the rows between those of the pool
	candidates := gather(c.Arena, x, Rows{Count: len(pool), Order: pool})
	p, err := newPivots(c, spec, candidates, weights, d, share)
	if err != nil {
		return nil, err
	}
	l := &landmarks[T]{pivots: p, spec: spec, x: x, itself: 2 * p.toward[p.anchor]}
	l.points, l.offsets = engine.TakeMatrix[float64](c.Arena, 1+p.Rank, x.Cols()), engine.Take[float64](c.Arena, p.Rank)
	copy(l.points.Row(0), candidates.Row(p.anchor))
	for k, i := range p.Order[:p.Rank] {
		copy(l.points.Row(1+k), candidates.Row(i))
		l.offsets[k] = p.toward[i] - l.itself/2
	}
	l.triangle = solve.TriangleOf(c.Arena, p.U.View(0, 0, p.Rank, p.Rank))
	l.Cycles, l.Rounding = landmarkCycles(p.Rank), Epsilon*float64(8+p.Rank)
	l.fill = func(band dense.Matrix[float64], rows Rows, a *engine.Arena) { l.extend(band, rows, a) }
	return l, nil
}

// extend writes the features of some rows, and returns their kernel with the anchor.
func (l *landmarks[T]) extend(band dense.Matrix[float64], rows Rows, a *engine.Arena) []float64 {
	c, features := engine.Within(engine.Task{Arena: a}), Features(band)
	k := engine.TakeMatrix[float64](a, l.points.Rows, rows.Count)
	// The rows are finite, and there is no context to fail by.
	_ = Tabulate(c, k, l.spec, l.survey, l.points, gather(a, l.x, rows))
	simd.For[float64]().Offset(features, k.View(1, 0, l.Rank, k.Cols), 0, 1, l.offsets, k.Row(0))
	_ = l.triangle.Forward(c, features, features)
	return k.Row(0)
}

// measure returns the residual of each row of a run, and sets the bounds from them.
func (l *landmarks[T]) measure(c engine.Call, run Run) ([]float64, error) {
	if run.Order == nil && len(l.x) > 1 {
		run.Order = engine.Indices(c.Arena, run.Count) // lets a band span two samples
		for i := range run.Order {
			run.Order[i] = int32(i)
		}
	}
	residuals := engine.Take[float64](c.Arena, run.Count)
	l.Residual, l.Worst = 0, 0
	return residuals, engine.Reduce(c, run.Work(l.Cycles), 2, engine.Funcs{
		Func: func(t engine.Task) {
			room := NewBands(t.Arena, l.Height())
			run.Bands(t.Index, func(rows Rows) {
				defer t.Arena.Rewind(t.Arena.Mark())
				band, out := room.View(0, 0, room.Rows, rows.Count), residuals[rows.First:][:rows.Count]
				for k, entry := range l.extend(band, rows, t.Arena) {
					out[k] = 2 * (l.itself - entry)
				}
				simd.For[float64]().SubtractSquares(out, Features(band))
				for k, residual := range out {
					if residual != 0 {
						out[k] = min(math.Abs(residual)+l.noise, math.MaxFloat64)
					}
					t.Sums[0], t.Sums[1] = t.Sums[0]+out[k], max(t.Sums[1], out[k])
				}
			})
		},
		Then: func(t engine.Task) { l.Residual, l.Worst = l.Residual+t.Sums[0], max(l.Worst, t.Sums[1]) },
	})
}
