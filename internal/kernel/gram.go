package kernel

import (
	"cmp"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
)

// Gram writes the kernel between the rows of x and those of y to dst.
func Gram[T dense.Float](c engine.Call, dst dense.Matrix[T], spec Spec, x, y dense.Matrix[T]) error {
	if mark := c.Arena.Mark(); !NeedsDouble[T](spec) {
		// A part of a kernel may leave float32's range although the whole does not.
		if err := gramIn(c, dst, spec, x, y); err != engine.ErrNotFinite || dense.SizeOf[T]() == 8 {
			return err
		}
		c.Arena.Rewind(mark)
	}
	wideX := engine.Widen(c.Arena, x)
	if x.Same(y) {
		return gramIn(c, dst, spec, wideX, wideX)
	}
	return gramIn(c, dst, spec, wideX, engine.Widen(c.Arena, y))
}

// exp costs as much as a dot product of this many columns.
const expDepth = 8

// gramIn computes in W, which is at least as wide as T.
func gramIn[T, W dense.Float](c engine.Call, dst dense.Matrix[T], spec Spec, x, y dense.Matrix[W]) error {
	m, err := Prepare(c, spec, x, y)
	if err != nil {
		return err
	}
	m.bounded = m.bounded && dense.SizeOf[T]() == dense.SizeOf[W]()
	depth := spec.Depth(x.Cols)
	if spec.Kind == Gaussian && !m.narrow {
		depth += expDepth
	}
	grid := engine.NewStoreGrid[T](x.Rows, y.Rows, depth, m.symmetric)
	if m.unmapped() {
		grid.Tile = engine.Ribbon[T](grid, depth) // which spares a copy
	}
	err = engine.Each(c, grid.Work(), gramJob[T, W]{m, grid, dst})
	if err = cmp.Or(err, m.Fault()); err != nil || spec.Kind == General || m.bounded {
		return err
	}
	_, err = engine.Largest(dst)
	return err
}

type gramJob[T, W dense.Float] struct {
	Matrix[W]
	grid engine.Grid
	dst  dense.Matrix[T]
}

func (job gramJob[T, W]) Do(t engine.Task) {
	scratch := engine.NewScratch[W](t.Arena, &job.grid)
	dst, direct := any(job.dst).(dense.Matrix[W])
	var rounded engine.Scratch[T]
	if !direct {
		rounded = engine.NewScratch[T](t.Arena, &job.grid)
	}
	for at := range job.grid.At(t.Index).Tiles {
		tile, written := scratch.For(at), engine.In(job.dst, at)
		if direct && !job.grid.Upper {
			job.Store(engine.In(dst, at), tile, at, t.Arena)
		} else {
			if job.Entries(tile, at, t.Arena); direct {
				written = any(tile).(dense.Matrix[T])
			} else {
				written = dense.Convert(rounded.For(at), tile)
			}
			if job.grid.Upper {
				engine.StoreMirrored(job.dst, written, at)
			} else {
				engine.Copy(engine.In(job.dst, at), written)
			}
		}
		// Nothing tells beforehand that these fit, so they are checked while in cache.
		if job.general != nil && !job.bounded {
			_, err := engine.Largest(written)
			job.fault.note(err)
		}
	}
}
