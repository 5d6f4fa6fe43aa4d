// Package features maps rows to vectors whose dot products approximate a kernel.
package features

import (
	"math"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// Fourier is the map from x to √(2/D)·cos(xW + b).
type Fourier[T dense.Float] struct {
	weights engine.Packed[T]
	phases  []T // in turns
	// safe is a bound on the entries of x below which no sum can overflow.
	safe float64
}

// NewFourier packs w and b into a, which must outlive the map.
func NewFourier[T dense.Float](a *engine.Arena, w dense.Matrix[T], b []T) (Fourier[T], error) {
	largest, err := engine.Largest(w)
	if err != nil {
		return Fourier[T]{}, err
	}
	f := Fourier[T]{
		weights: engine.PackColumns(a, engine.Chunk, engine.Zeros[float64](a, w.Cols), engine.Columns[T]{Matrix: w, Shift: engine.Zeros[T](a, w.Cols)}),
		phases:  engine.Bias[T](a, w.Cols, 0),
		safe:    engine.MaxOf[T]() / 2 / float64(w.Rows) / max(largest, 1),
	}
	for j, phase := range b {
		radians := float64(phase)
		if math.Abs(radians) > 100 {
			radians = math.Atan2(math.Sincos(radians))
		}
		turns := radians / (2 * math.Pi)
		if f.phases[j] = T(turns - math.RoundToEven(turns)); turns != turns {
			return f, engine.ErrNotFinite
		}
	}
	return f, nil
}

// Dims returns the number of columns that the map takes, and that it gives.
func (f *Fourier[T]) Dims() (inputs, features int) { return f.weights.Depth, f.weights.Rows }

// Transform writes the features of each row of x to dst.
func (f *Fourier[T]) Transform(c engine.Call, dst, x dense.Matrix[T]) error {
	grid := engine.NewGrid[T](dst.Rows, dst.Cols, x.Cols, false)
	// A task packs its own rows, so it takes many columns to repay that.
	grid.Block = engine.Shape{Rows: min(grid.Block.Rows, max(grid.Tile.Rows, 2*engine.Unit)), Cols: 48 * engine.Unit}
	if x.Rows <= 2*grid.Block.Rows {
		grid.Block.Cols = 8 * engine.Unit
	}
	work := grid.Work()
	work.Cycles *= max(1, fewRows/float64(x.Rows)) // reading the weights takes longer than using them
	reach := engine.Zeros[float64](c.Arena, 1)
	if err := engine.Reduce(c, work, 1, transformJob[T]{f, dst, x, grid, reach}); err != nil || reach[0] < f.safe {
		return err
	}
	_, err := engine.Largest(x, dst)
	return err
}

// Fewer rows than this are not packed, but paired one by one.
const fewRows = 3

type transformJob[T dense.Float] struct {
	*Fourier[T]
	dst, x dense.Matrix[T]
	grid   engine.Grid
	reach  []float64 // a bound on the entries of x, or NaN
}

func (job transformJob[T]) Do(t engine.Task) {
	block := job.grid.At(t.Index)
	rows := job.x.View(block.I, 0, block.Rows, job.x.Cols)
	p := engine.Product[T]{B: job.weights, Scale: 1 / (2 * math.Pi), RowBias: engine.Bias[T](t.Arena, block.Rows, 0), ColBias: job.phases}
	if block.Rows < fewRows {
		t.Sums[0], _ = engine.Largest(rows) // NaN tells of the error
	} else {
		p.A = engine.PackHere(t, rows, engine.Plain[T](t.Arena, rows.Cols))
		t.Sums[0] = math.Sqrt(engine.Greatest(p.A.Norms))
	}

	scratch, amplitude := engine.NewScratch[T](t.Arena, &job.grid), T(math.Sqrt(2/float64(job.dst.Cols)))
	for at := range block.Tiles {
		tile, local := scratch.For(at), at
		if local.I -= block.I; block.Rows >= fewRows {
			p.Fill(tile, local, t.Arena)
		} else {
			for i := range at.Rows {
				p.FillRow(tile.View(i, 0, 1, at.Cols), rows.Row(i), engine.Rect{J: at.J, Rows: 1, Cols: at.Cols}, t.Arena)
			}
		}
		simd.For[T]().Cos(engine.In(job.dst, at), tile, amplitude)
	}
}

func (job transformJob[T]) Merge(t engine.Task) { job.reach[0] = max(job.reach[0], t.Sums[0]) }
