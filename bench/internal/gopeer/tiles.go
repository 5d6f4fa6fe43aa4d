package gopeer

import (
	"slices"

	"github.com/fairkl/fairkl-go/bench/internal/job"
	"github.com/fairkl/fairkl-go/bench/internal/parallel"
	"github.com/fairkl/fairkl-go/internal/dense"
)

const tileSide = 256

// tiled is finish(abᵀ), a tile at a time.
type tiled[F dense.Float] struct {
	a      dense.Matrix[F]
	panels []multiplier[F]
	cols   int
	finish func([]F)
}

// band returns the rows of m that belong to tile i.
func band[F dense.Float](m dense.Matrix[F], i int) dense.Matrix[F] {
	return dense.Of(min(tileSide, m.Rows-i*tileSide), m.Cols, m.Data[i*tileSide*m.Cols:])
}

func tiles(n int) int { return (n + tileSide - 1) / tileSide }

func (l Library[F]) product(a, b dense.Matrix[F], finish func([]F)) tiled[F] {
	t := tiled[F]{a, make([]multiplier[F], tiles(b.Rows)), b.Rows, finish}
	parallel.Each(len(t.panels), func(j int) { t.panels[j] = l.times(band(b, j)) })
	return t
}

func (l Library[F]) kernel(k job.Kernel, x, y dense.Matrix[F]) tiled[F] {
	switch k.Name {
	case job.RBF: // with the norms as two more columns, the product is the exponent
		gamma := F(0.5 / (k.Sigma * k.Sigma))
		a := l.extended(x, 2*gamma, func(row []F) (F, F) { return -gamma * l.dot(row, row), 1 })
		b := l.extended(y, 1, func(row []F) (F, F) { return 1, -gamma * l.dot(row, row) })
		return l.product(a, b, l.exp)
	case job.Polynomial:
		return l.product(x, y, func(dots []F) {
			for i, dot := range dots {
				base := dot + F(k.Coef0)
				power := base
				for range k.Degree - 1 {
					power *= base
				}
				dots[i] = power
			}
		})
	}
	return l.product(x, y, func([]F) {})
}

// extended returns scale·x with two more columns, and with zeros up to whole vectors where rows are long.
func (l Library[F]) extended(x dense.Matrix[F], scale F, more func(row []F) (F, F)) dense.Matrix[F] {
	cols := x.Cols + 2
	if cols >= longRow {
		cols = (cols + 7) &^ 7
	}
	out := dense.Of(x.Rows, cols, make([]F, x.Rows*cols))
	for i := range x.Rows {
		copy(out.Row(i), x.Row(i))
	}
	l.scale(out.Data, scale)
	for i := range x.Rows {
		out.Row(i)[x.Cols], out.Row(i)[x.Cols+1] = more(x.Row(i))
	}
	return out
}

// tile computes tile (i, j) in a buffer from t.buffer.
func (t tiled[F]) tile(buffer []F, i, j int) dense.Matrix[F] {
	a := band(t.a, i)
	tile := dense.Of(a.Rows, min(tileSide, t.cols-j*tileSide), buffer)
	t.panels[j](tile, a)
	t.finish(tile.Data)
	return tile
}

func (t tiled[F]) buffer() []F {
	return dense.Allocate[F](min(tileSide, t.a.Rows) * min(tileSide, t.cols))
}

// eachTile visits the tiles of t in parallel, or if symmetric those on and above the diagonal.
func eachTile[F dense.Float, S any](t tiled[F], symmetric bool, start func() S, visit func(state S, i, j int)) []S {
	return parallel.Run(tiles(t.a.Rows)*len(t.panels), start, func(state S, task int) {
		if i, j := task/len(t.panels), task%len(t.panels); !symmetric || i <= j {
			visit(state, i, j)
		}
	})
}

func (t tiled[F]) store(symmetric bool) dense.Matrix[F] {
	out := dense.New[F](t.a.Rows, t.cols)
	if t.a.Rows == 1 || len(t.panels) == 1 && t.a.Rows <= tileSide { // small, and its tiles are contiguous in out
		for j := range t.panels {
			t.tile(out.Data[j*tileSide:], 0, j)
		}
		return out
	}
	eachTile(t, symmetric, t.buffer, func(buffer []F, i, j int) {
		tile := t.tile(buffer, i, j)
		for r := range tile.Rows {
			copy(out.Row(i*tileSide + r)[j*tileSide:], tile.Row(r))
		}
		if symmetric && i != j {
			transpose(out.View(j*tileSide, i*tileSide, tile.Cols, tile.Rows), tile)
		}
	})
	return out
}

// total adds up measure over all of t's tiles.
func (t tiled[F]) total(symmetric bool, measure func([]F) F) (total float64) {
	type state struct {
		buffer []F
		sum    float64
	}
	for _, s := range eachTile(t, symmetric, func() *state { return &state{buffer: t.buffer()} }, func(s *state, i, j int) {
		s.sum += copies(symmetric, i, j) * float64(measure(t.tile(s.buffer, i, j).Data))
	}) {
		total += s.sum
	}
	return total
}

// copies returns how many tiles of the whole matrix a visited one stands for.
func copies(symmetric bool, i, j int) float64 {
	if symmetric && i != j {
		return 2
	}
	return 1
}

func transposed[F dense.Float](m dense.Matrix[F]) dense.Matrix[F] {
	out := dense.New[F](m.Cols, m.Rows)
	transpose(out, m)
	return out
}

func transpose[F dense.Float](dst, src dense.Matrix[F]) {
	const strip = 16
	for first := 0; first < src.Rows; first += strip {
		for j := range src.Cols {
			out, in := dst.Row(j)[first:min(first+strip, src.Rows)], src.Data[first*src.Stride+j:]
			for i := range out {
				out[i] = in[i*src.Stride]
			}
		}
	}
}

func (l Library[F]) centeredColumns(x dense.Matrix[F]) dense.Matrix[F] {
	offsets := make([]F, x.Cols)
	for i := range x.Rows {
		l.add(offsets, x.Row(i))
	}
	l.scale(offsets, -1/F(x.Rows))
	x.Data = slices.Clone(x.Data)
	for i := range x.Rows {
		l.add(x.Row(i), offsets)
	}
	return x
}
