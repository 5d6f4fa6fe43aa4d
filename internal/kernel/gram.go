package kernel

import (
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
)

// Gram writes the kernel between the rows of x and those of y to dst.
func Gram[T dense.Float](c engine.Call, dst dense.Matrix[T], spec Spec, x, y dense.Matrix[T]) error {
	if NeedsDouble[T](spec) {
		return gramInDouble(c, dst, spec, x, y)
	}
	m, err := Prepare(c, spec, x, y)
	if err != nil {
		return err
	}
	if err := engine.Store(c, dst, m, x.Cols, m.symmetric); err != nil || m.bounded {
		return err
	}
	_, err = engine.Largest(dst)
	return err
}

// gramInDouble works a band of rows at a time, to need little more memory than the result.
func gramInDouble[T dense.Float](c engine.Call, dst dense.Matrix[T], spec Spec, x, y dense.Matrix[T]) error {
	const height = 16 * engine.Unit
	wideX, wideY := dense.Widen(x), dense.Widen(y)
	band := engine.TakeMatrix[float64](c.Arena, min(height, x.Rows), y.Rows)
	mark := c.Arena.Mark()
	for i := 0; i < x.Rows; i += height {
		c.Arena.Rewind(mark)
		band.Rows = min(height, x.Rows-i)
		part := c.Part(float64(i)/float64(x.Rows), float64(i+band.Rows)/float64(x.Rows))
		if err := Gram(part, band, spec, wideX.View(i, 0, band.Rows, x.Cols), wideY); err != nil {
			return err
		}
		dense.Convert(dst.View(i, 0, band.Rows, y.Rows), band)
	}
	_, err := engine.Largest(dst)
	return err
}
