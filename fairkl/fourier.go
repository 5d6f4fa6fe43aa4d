package fairkl

import (
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/features"
)

// FourierMap maps a row x to the D random Fourier features √(2/D)·cos(xW + b)
// (Rahimi and Recht, 2007). Their dot products approximate an RBF kernel, with
// an error near 1/√D. A map never changes, and is safe from many goroutines.
type FourierMap[F Float] struct{ packed features.Fourier[F] }

// NewFourierMap draws a map from the given number of inputs to count features,
// for [RBF](sigma): W from N(0, 1/σ²) and b from U(0, 2π).
//
// A seed gives the same map in every release and on every machine, and the one
// that it gives in the Python library.
func NewFourierMap[F Float](inputs, count int, sigma float64, seed uint32, opts ...Option) (_ *FourierMap[F], err error) {
	c, err := begin[F](opts, nil,
		positive("the number of inputs", float64(inputs)), positive("the number of features", float64(count)), positive("sigma", sigma))
	if err != nil {
		return nil, err
	}
	defer c.end(&err)
	// The weights exist twice while they are packed, beside a few rows of scratch.
	const scratchRows = 6
	if err := c.affords((2*float64(inputs)+scratchRows)*float64(count), "drawing %d × %d weights", inputs, count); err != nil {
		return nil, err
	}
	w, b := engine.TakeMatrix[F](c.engine.Arena, inputs, count), engine.Take[F](c.engine.Arena, count)
	if err := features.Draw(c.engine, w, b, sigma, seed); err != nil {
		return nil, err
	}
	m, err := packFourierMap(w, b)
	if err != nil {
		return nil, fail(ErrOverflow, "sigma is %v, so small that the weights are beyond the range of %T", sigma, F(0))
	}
	return m, nil
}

// FourierMapFrom returns the map with the d × D weights w and the D phases b, which it copies.
func FourierMapFrom[F Float](w Matrix[F], b []F) (_ *FourierMap[F], err error) {
	in := []input[F]{{"w", w}, {"b", FromSlice(1, len(b), b)}}
	c, err := begin(nil, in, sameCols(in[0], in[1]))
	if err != nil {
		return nil, err
	}
	defer c.end(&err)
	return packFourierMap(w.view(), b)
}

func packFourierMap[F Float](w dense.Matrix[F], b []F) (*FourierMap[F], error) {
	packed, err := features.NewFourier(w, b)
	if err != nil {
		return nil, err
	}
	return &FourierMap[F]{packed}, nil
}

// Dims returns the number of columns that the map takes, and that it gives.
func (m *FourierMap[F]) Dims() (inputs, count int) { return m.packed.Dims() }

// Transform returns the features of each row of x. A row has the same features
// alone as in any batch.
func (m *FourierMap[F]) Transform(x Matrix[F], opts ...Option) (_ Matrix[F], err error) {
	inputs, count := m.Dims()
	in := []input[F]{{"x", x}}
	c, err := begin(opts, in, sameCols(in[0], input[F]{"the map's input", Matrix[F]{Cols: inputs}}))
	if err != nil {
		return Matrix[F]{}, err
	}
	defer c.end(&err)
	return c.fill(x.Rows, count, func(dst dense.Matrix[F]) error { return m.packed.Transform(c.engine, dst, x.view()) })
}

// FourierFeatures returns √(2/D)·cos(xw + b) for weights that are used once.
// For more than one batch, [FourierMapFrom] is faster.
func FourierFeatures[F Float](x, w Matrix[F], b []F, opts ...Option) (_ Matrix[F], err error) {
	in := []input[F]{{"x", x}, {"w", w}, {"b", FromSlice(1, len(b), b)}}
	var mismatch error
	if x.Cols != w.Rows {
		mismatch = fail(ErrShape, "x has %d columns but w has %d rows", x.Cols, w.Rows)
	}
	c, err := begin(opts, in, mismatch, sameCols(in[1], in[2]))
	if err != nil {
		return Matrix[F]{}, err
	}
	defer c.end(&err)
	return c.fill(x.Rows, w.Cols, func(dst dense.Matrix[F]) error {
		return features.FourierOnce(c.engine, dst, x.view(), w.view(), b)
	})
}
