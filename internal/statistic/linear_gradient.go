package statistic

import (
	"github.com/fairkl/fairkl-go/internal/centering"
	"github.com/fairkl/fairkl-go/internal/compensated"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/kernel"
	"github.com/fairkl/fairkl-go/internal/scatter"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// differentiateFeatures is the gradient for two linear kernels. With centered
// columns, (l·YYᵀ + k·XXᵀ)X = [Y X]·[l·YᵀX; k·XᵀX], which takes O(nd²).
func differentiateFeatures[F, T dense.Float](c engine.Call, g dependenceGradient[F], x, y dense.Matrix[T]) (alignment, error) {
	a, err := alignFeatures(c.Part(0, 1./3), x, y, g.Request)
	if err != nil {
		return a, err
	}
	known := a
	if !g.Normalized {
		known.ll = float64(x.Rows) * float64(x.Rows) // HSIC has not found it, and any will do
	}
	w, sloped := g.weights(known)
	if !sloped {
		storeZeros(g.dst)
		return a, c.Checkpoint(1)
	}

	n := x.Rows
	both := engine.TakeMatrix[T](c.Arena, n, y.Cols+x.Cols)
	sides := [2]dense.Matrix[T]{both.View(0, 0, n, y.Cols), both.View(0, y.Cols, n, x.Cols)}
	for s, sample := range [2]dense.Matrix[T]{y, x} {
		if err := centerColumns(c.Part(1./3, 1./3), sides[s], sample); err != nil {
			return a, err
		}
	}
	x, scales := sides[1], []float64{w.l, w.k}
	if !g.Normalized {
		both, scales = sides[0], scales[:1]
	}

	cross, err := crossProducts(c.Part(1./3, 2./3), x, both)
	if err != nil {
		return a, err
	}
	for i := range cross.Rows {
		for j, entry := range cross.Row(i) {
			cross.Row(i)[j] = T(float64(entry) * scales[min(j/y.Cols, 1)] / float64(n))
		}
	}
	product := engine.TakeMatrix[T](c.Arena, n, x.Cols)
	if err := kernel.Gram(c.Part(2./3, 1), product, kernel.Spec{Kind: kernel.Polynomial, Degree: 1, Scale: 1}, both, cross); err != nil {
		return a, err
	}

	own, shared := engine.Zeros[float64](c.Arena, n), engine.Zeros[float64](c.Arena, x.Cols)
	if g.Debiased {
		if err := debiasPulls(c.Part(1, 1), own, shared, sides[:len(scales)], scales, x); err != nil {
			return a, err
		}
	}
	first, second := w.factor.halves()
	return a, storeBands(c, g.dst, func(_ *engine.Arena, top int, band dense.Matrix[F]) {
		for i := range band.Rows {
			out, row, weight := band.Row(i), x.Row(top+i), own[top+i]
			for k, sum := range product.Row(top + i) {
				out[k] = F((float64(sum)*float64(n) + weight*float64(row[k]) + shared[k]) * first * second)
			}
		}
	})
}

// debiasPulls finds what U-centering adds to row i of WX, own[i]·xᵢ + shared,
// where W is the sum of each side's centered Gram matrix times its scale.
func debiasPulls[T dense.Float](c engine.Call, own, shared []float64, sides []dense.Matrix[T], scales []float64, x dense.Matrix[T]) error {
	diagonal := own
	for s, side := range sides {
		norms, err := scatter.Spreads(c, side, engine.Zeros[T](c.Arena, side.Cols), engine.Zeros[float64](c.Arena, side.Cols))
		if err != nil {
			return err
		}
		for i, norm := range norms {
			diagonal[i] += scales[s] * norm
		}
	}
	perRow, overall := centering.Weights(x.Rows, true)
	constant := compensated.Sum(diagonal) * overall
	for i, entry := range diagonal {
		for k, value := range x.Row(i) {
			shared[k] += entry * perRow * float64(value)
		}
		own[i] = constant - entry*(1+2*perRow)
	}
	return nil
}

// centerColumns writes x less its mean row to dst.
func centerColumns[T dense.Float](c engine.Call, dst, x dense.Matrix[T]) error {
	for range 2 { // the second mean is what rounding left of the first
		mean, err := scatter.Mean(c, x)
		if err != nil {
			return err
		}
		if err := subtractRow(c, dst, x, engine.Rounded[T](c.Arena, mean)); err != nil {
			return err
		}
		x = dst
	}
	return nil
}

// subtractRow writes each row of x, less origin, to dst.
func subtractRow[T dense.Float](c engine.Call, dst, x dense.Matrix[T], origin []T) error {
	bands := engine.NewBands(x)
	zeros := engine.Zeros[T](c.Arena, bands.Height)
	return engine.Each(c.Aside(), bands.Work(), engine.Func(func(t engine.Task) {
		top, rows := bands.At(t.Index)
		simd.For[T]().Offset(dst.View(top, 0, rows.Rows, rows.Cols), rows, 0, 1, zeros, origin)
	}))
}

// crossProducts returns XᵀZ.
func crossProducts[T dense.Float](c engine.Call, x, z dense.Matrix[T]) (dense.Matrix[T], error) {
	// Few sums, perhaps of tied values, have no others to average their errors with.
	const chunk = 64
	pack := func(m dense.Matrix[T]) engine.Packed[T] {
		return engine.PackColumns(c.Arena, chunk, engine.Zeros[float64](c.Arena, m.Cols), engine.Columns[T]{Matrix: m, Shift: engine.Zeros[T](c.Arena, m.Cols)})
	}
	products := engine.TakeMatrix[T](c.Arena, x.Cols, z.Cols)
	defer c.Arena.Rewind(c.Arena.Mark())
	zeros, grid := engine.Bias[T](c.Arena, max(x.Cols, z.Cols), 0), engine.NewGrid[T](x.Cols, z.Cols, x.Rows, false)
	p := engine.Product[T]{A: pack(x), B: pack(z), Scale: 1, RowBias: zeros, ColBias: zeros}
	return products, engine.Each(c, grid.Work(), engine.Func(func(t engine.Task) {
		scratch := engine.NewScratch[T](t.Arena, &grid)
		for at := range grid.At(t.Index).Tiles {
			p.Fill(scratch.For(at), at, t.Arena)
			engine.Copy(engine.In(products, at), scratch.For(at))
		}
	}))
}
