package gopeer

import (
	"math"

	"github.com/fairkl/fairkl-go/bench/internal/job"
	"github.com/fairkl/fairkl-go/bench/internal/parallel"
	"github.com/fairkl/fairkl-go/internal/dense"
)

// Gram returns the kernel between the rows of x and those of y.
func (l Library[F]) Gram(k job.Kernel, x, y dense.Matrix[F]) dense.Matrix[F] {
	return l.kernel(k, x, y).store(x.Same(y))
}

// Center returns HKH for a symmetric k.
func (l Library[F]) Center(k dense.Matrix[F]) dense.Matrix[F] {
	n := k.Rows
	offsets, out := make([]F, n), dense.New[F](n, n)
	eachRow := func(do func(i int)) {
		parallel.Each(tiles(n), func(t int) {
			for i := t * tileSide; i < min(n, (t+1)*tileSide); i++ {
				do(i)
			}
		})
	}
	eachRow(func(i int) { offsets[i] = -l.sum(k.Row(i)) / F(n) })
	l.shift(offsets, -l.sum(offsets)/F(2*n))
	eachRow(func(i int) {
		copy(out.Row(i), k.Row(i))
		l.add(out.Row(i), offsets)
		l.shift(out.Row(i), offsets[i])
	})
	return out
}

// MMD returns the squared discrepancy under an RBF kernel.
func (l Library[F]) MMD(c job.Call, x, y dense.Matrix[F]) float64 {
	sum := func(x, y dense.Matrix[F]) float64 { return l.kernel(c.Kernel, x, y).total(x.Same(y), l.sum) }
	within := func(x dense.Matrix[F]) float64 {
		n := float64(x.Rows)
		if c.Debiased {
			return (sum(x, x) - n) / (n * (n - 1))
		}
		return sum(x, x) / (n * n)
	}
	return within(x) + within(y) - 2*sum(x, y)/float64(x.Rows)/float64(y.Rows)
}

// Dependence returns the biased HSIC, or with normalize the biased CKA.
func (l Library[F]) Dependence(c job.Call, x, y dense.Matrix[F], normalize bool) float64 {
	pairs := [][2]int{{0, 1}}
	if normalize {
		pairs = append(pairs, [2]int{0, 0}, [2]int{1, 1})
	}
	if c.Kernel.Name == job.Linear {
		x, y = l.centeredColumns(x), l.centeredColumns(y)
	}
	var inner [3]float64
	if c.Kernel.Name == job.Linear && x.Cols+y.Cols < x.Rows {
		sides := [2]dense.Matrix[F]{transposed(x), transposed(y)}
		for p, pair := range pairs {
			product := l.kernel(c.Kernel, sides[pair[0]], sides[pair[1]])
			inner[p] = product.total(pair[0] == pair[1], func(v []F) F { return l.dot(v, v) })
		}
	} else {
		inner = l.centeredProducts([2]tiled[F]{l.kernel(c.Kernel, x, x), l.kernel(c.KernelY, y, y)}, pairs)
	}
	if normalize {
		return inner[0] / math.Sqrt(inner[1]*inner[2])
	}
	return inner[0] / float64(x.Rows) / float64(x.Rows)
}

// centeredProducts returns ⟨HKH, HLH⟩ for each pair of sides, in one pass.
func (l Library[F]) centeredProducts(sides [2]tiled[F], pairs [][2]int) (inner [3]float64) {
	type state struct {
		buffers, rows [2][]F
		products      [3]float64
	}
	n := sides[0].cols
	states := eachTile(sides[0], true, func() *state {
		return &state{buffers: [2][]F{sides[0].buffer(), sides[1].buffer()}, rows: [2][]F{make([]F, n), make([]F, n)}}
	}, func(s *state, i, j int) {
		var values [2][]F
		for side, rows := range s.rows {
			tile := sides[side].tile(s.buffers[side], i, j)
			values[side] = tile.Data
			for r := range tile.Rows {
				l.add(rows[j*tileSide:][:tile.Cols], tile.Row(r))
				if i != j {
					rows[i*tileSide+r] += l.sum(tile.Row(r))
				}
			}
		}
		for p, pair := range pairs {
			s.products[p] += copies(true, i, j) * float64(l.dot(values[pair[0]], values[pair[1]]))
		}
	})
	rows := states[0].rows
	for _, s := range states[1:] {
		l.add(rows[0], s.rows[0])
		l.add(rows[1], s.rows[1])
	}
	for p, pair := range pairs {
		for _, s := range states {
			inner[p] += s.products[p]
		}
		a, b, n := rows[pair[0]], rows[pair[1]], float64(n)
		inner[p] += float64(l.sum(a))*float64(l.sum(b))/(n*n) - 2*float64(l.dot(a, b))/n
	}
	return inner
}

// FourierMap prepares the weights once, and returns the function √(2/D)·cos(xw + b).
func (l Library[F]) FourierMap(w dense.Matrix[F], b []F) func(x dense.Matrix[F]) dense.Matrix[F] {
	amplitude := F(math.Sqrt(2 / float64(w.Cols)))
	prepared := l.product(dense.Matrix[F]{}, transposed(w), func(phases []F) {
		l.cos(phases)
		l.scale(phases, amplitude)
	})
	for j, multiply := range prepared.panels {
		prepared.panels[j] = func(dst, x dense.Matrix[F]) {
			multiply(dst, x)
			for i := range dst.Rows {
				l.add(dst.Row(i), b[j*tileSide:][:dst.Cols])
			}
		}
	}
	return func(x dense.Matrix[F]) dense.Matrix[F] {
		t := prepared
		t.a = x
		return t.store(false)
	}
}
