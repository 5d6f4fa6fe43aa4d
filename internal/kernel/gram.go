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
	grid := engine.NewStoreGrid[T](x.Rows, y.Rows, x.Cols, m.symmetric)
	if err := engine.Each(c, grid.Work(), gramJob[T]{m, grid, dst}); err != nil || m.bounded {
		return err
	}
	_, err = engine.Largest(dst)
	return err
}

type gramJob[T dense.Float] struct {
	Matrix[T]
	grid engine.Grid
	dst  dense.Matrix[T]
}

func (job gramJob[T]) Do(t engine.Task) {
	scratch := engine.NewScratch[T](t.Arena, &job.grid)
	for at := range job.grid.At(t.Index).Tiles {
		if tile := scratch.For(at); job.grid.Upper {
			job.Entries(tile, at, t.Arena)
			engine.StoreMirrored(job.dst, tile, at)
		} else {
			job.Store(engine.In(job.dst, at), tile, at, t.Arena)
		}
	}
}

// gramInDouble works a band of rows at a time, to need little more memory than the result.
func gramInDouble[T dense.Float](c engine.Call, dst dense.Matrix[T], spec Spec, x, y dense.Matrix[T]) error {
	const height = 16 * engine.Unit
	wideX, wideY := engine.Widen(c.Arena, x), engine.Widen(c.Arena, y)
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
