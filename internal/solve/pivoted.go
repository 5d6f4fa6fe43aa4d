package solve

import (
	"math"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// Pivoted is a Cholesky factorisation that reveals the rank: with its rows and
// columns in Order, the matrix is UᵀU and a remainder.
type Pivoted struct {
	// U is upper trapezoidal, with a row for each pivot.
	U     dense.Matrix[float64]
	Order []int
	// Remainder is the largest entry of the remainder, relative to √(aᵢᵢaⱼⱼ). It
	// is no more than the cutoff if the matrix is positive semi-definite.
	Remainder float64
}

// PivotedCholesky factors a symmetric matrix, in c's arena, largest pivot first.
// It passes over any that is no more than cutoff times its own diagonal entry.
func PivotedCholesky[T dense.Float](c engine.Call, a dense.Matrix[T], cutoff float64) (Pivoted, error) {
	n := a.Rows
	p := pivoting{
		lower: dense.Convert(engine.TakeMatrix[float64](c.Arena, n, n), a), order: make([]int, n),
		diagonal: engine.Take[float64](c.Arena, n), pivots: engine.Take[float64](c.Arena, n), sums: engine.Take[float64](c.Arena, n),
	}
	for i := range n {
		p.order[i], p.pivots[i], p.diagonal[i] = i, p.lower.Row(i)[i], math.Abs(p.lower.Row(i)[i])
	}
	for more := true; more && p.rank < n; {
		start := p.rank
		for more && p.rank < min(start+engine.Unit, n) {
			more = p.eliminate(start, cutoff)
		}
		if err := p.updateRest(c.Part(float64(start)/float64(n), float64(p.rank)/float64(n)), start); err != nil {
			return Pivoted{}, err
		}
	}
	remainder := p.remainder()
	return Pivoted{p.transpose(), p.order, remainder}, c.Checkpoint(1)
}

// pivoting keeps Uᵀ in the first rank columns of a lower triangle, and what is
// left to factor in the others.
type pivoting struct {
	lower dense.Matrix[float64]
	rank  int
	order []int
	// For each row: the size of its entry in a, and what is left of that.
	diagonal, pivots []float64
	sums             []float64
}

// eliminate adds a column to the factor, if there is a pivot. The columns from
// start on have not yet been taken from the rest.
func (p *pivoting) eliminate(start int, cutoff float64) bool {
	l, j, best, largest := p.lower, p.rank, 0, 0.0
	for i := j; i < l.Rows; i++ {
		if pivot := p.pivots[i]; pivot > largest && pivot > cutoff*p.diagonal[i] {
			best, largest = i, pivot
		}
	}
	if largest == 0 {
		return false
	}
	p.exchange(j, best)
	clear(p.sums[j:])
	simd.For[float64]().MatVec(p.sums[j:], l.View(j, start, l.Rows-j, j-start), l.Row(j)[start:])
	root := math.Sqrt(largest)
	l.Row(j)[j] = root
	for i := j + 1; i < l.Rows; i++ {
		entry := &l.Data[i*l.Stride+j]
		*entry = (*entry - p.sums[i]) / root
		p.pivots[i] -= *entry * *entry
	}
	p.rank++
	return true
}

// exchange swaps rows i ≤ j, and their columns.
func (p *pivoting) exchange(i, j int) {
	swap(p.order, i, j)
	swap(p.diagonal, i, j)
	swap(p.pivots, i, j)
	place := func(row, col int) int { return max(row, col)*p.lower.Stride + min(row, col) }
	swap(p.lower.Data, place(i, i), place(j, j))
	for k := range p.lower.Rows {
		if k != i && k != j {
			swap(p.lower.Data, place(i, k), place(j, k))
		}
	}
}

func swap[V any](s []V, i, j int) { s[i], s[j] = s[j], s[i] }

// updateRest takes the columns from start on from what is left to factor.
func (p *pivoting) updateRest(c engine.Call, start int) error {
	size, depth := p.lower.Rows-p.rank, p.rank-start
	if size == 0 || depth == 0 {
		return nil
	}
	defer c.Arena.Rewind(c.Arena.Mark())
	columns, rest := p.lower.View(p.rank, start, size, depth), p.lower.View(p.rank, p.rank, size, size)
	product, err := engine.NewProduct(c, columns, columns, engine.Plain[float64](c.Arena, depth))
	if err != nil {
		return err
	}
	product.Scale = -1
	grid := upperBlocks(size, float64(depth)/8)
	grid.Tile = grid.Block
	return engine.Each(c, grid.Work(), engine.Func(func(t engine.Task) {
		upper := grid.At(t.Index)
		at := engine.Rect{I: upper.J, J: upper.I, Rows: upper.Cols, Cols: upper.Rows}
		tile := engine.NewScratch[float64](t.Arena, &grid).For(at)
		product.Fill(tile, at, t.Arena)
		engine.AddWide(engine.In(rest, at), tile)
	}))
}

func (p *pivoting) remainder() (largest float64) {
	roots := p.sums
	for i := p.rank; i < p.lower.Rows; i++ {
		roots[i] = math.Sqrt(p.diagonal[i])
		for j := p.rank; j <= i; j++ {
			if entry, scale := math.Abs(p.lower.Row(i)[j]), roots[i]*roots[j]; !(entry <= largest*scale) && entry != 0 {
				largest = max(largest, entry/scale)
			}
		}
	}
	return largest
}

// transpose moves the factor into the first rows, and returns them.
func (p *pivoting) transpose() dense.Matrix[float64] {
	const band = dense.CacheLine / 8
	l := p.lower
	for left := 0; left < p.rank; left += band {
		for i := left; i < l.Rows; i++ {
			for j, row := left, l.Row(i); j < min(left+band, p.rank, i); j++ {
				l.Data[j*l.Stride+i], row[j] = row[j], 0
			}
		}
	}
	return l.View(0, 0, p.rank, l.Cols)
}
