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
	loose   dense.Matrix[T] // W, instead, if it is used only once
	phases  []T             // in turns
}

const turnsPerRadian = 1 / (2 * math.Pi)

// Fewer rows than this are not packed, but paired one by one.
const fewRows = 3

// NewFourier returns the map with a packed copy of w and b.
func NewFourier[T dense.Float](w dense.Matrix[T], b []T) (Fourier[T], error) {
	if _, err := engine.Largest(w, dense.Of(1, len(b), b)); err != nil {
		return Fourier[T]{}, err
	}
	own := new(engine.Arena)
	return Fourier[T]{weights: packWeights(own, w), phases: turns(own, b)}, nil
}

// FourierOnce writes the features of x for w and b to dst.
func FourierOnce[T dense.Float](c engine.Call, dst, x, w dense.Matrix[T], b []T) error {
	f := Fourier[T]{loose: w, phases: turns(c.Arena, b)}
	return f.Transform(c, dst, x)
}

func packWeights[T dense.Float](a *engine.Arena, w dense.Matrix[T]) engine.Packed[T] {
	return engine.PackColumns(a, engine.Chunk, engine.Zeros[float64](a, w.Cols), engine.Columns[T]{Matrix: w, Shift: engine.Zeros[T](a, w.Cols)})
}

// turns converts phases, and drops whole turns where they would cost digits.
func turns[T dense.Float](a *engine.Arena, b []T) []T {
	phases, radians := engine.Zeros[T](a, engine.RoundUp(len(b), engine.Unit)), dense.Of(1, len(b), b)
	if largest, _ := engine.Largest(radians); largest <= 4*math.Pi {
		zeros := engine.Zeros[T](a, len(b))
		simd.For[T]().Offset(dense.Of(1, len(b), phases), radians, 0, turnsPerRadian, zeros, zeros)
		return phases
	}
	for j, phase := range b {
		phases[j] = T(math.Atan2(math.Sincos(float64(phase))) * turnsPerRadian)
	}
	return phases
}

// Dims returns the number of columns that the map takes, and that it gives.
func (f Fourier[T]) Dims() (inputs, features int) { return f.weights.Depth, f.weights.Rows }

// Transform writes the features of each row of x to dst.
func (f Fourier[T]) Transform(c engine.Call, dst, x dense.Matrix[T]) error {
	// A task packs its own rows, and its own weights if they are loose. Each side
	// of a block is as long as repays packing the other, and leaves tasks to share.
	grid := engine.NewGrid[T](dst.Rows, dst.Cols, x.Cols, false)
	grid.Block = engine.Shape{Rows: max(grid.Tile.Rows, 2*engine.Unit), Cols: 48 * engine.Unit}
	if f.loose.Rows > 0 {
		grid.Block.Rows *= min(max(x.Rows/(16*grid.Block.Rows), 1), 4)
	}
	if x.Rows <= 8*grid.Block.Rows {
		grid.Block.Cols = grid.Tile.Cols * min(max(dst.Cols/(8*grid.Tile.Cols), 1), 4)
	}
	if x.Rows < fewRows {
		const taskWeights = 1 << 18
		grid.Block.Cols = engine.RoundUp(taskWeights/x.Cols+1, grid.Tile.Cols)
		grid.Tile.Cols = grid.Block.Cols
	}
	work := grid.Work()
	work.Cycles *= max(1, fewRows/float64(x.Rows)) // reading the weights takes longer than using them
	poison := engine.Zeros[float64](c.Arena, 1)
	if err := engine.Reduce(c, work, 1, transformJob[T]{f, dst, x, grid, poison}); err != nil {
		return err
	}
	return engine.Finite(poison[0])
}

type transformJob[T dense.Float] struct {
	Fourier[T]
	dst, x dense.Matrix[T]
	grid   engine.Grid
	poison []float64
}

func (job transformJob[T]) Do(t engine.Task) {
	block := job.grid.At(t.Index)
	rows, left := job.x.View(block.I, 0, block.Rows, job.x.Cols), 0
	p := engine.Product[T]{B: job.weights, Scale: turnsPerRadian, RowBias: engine.Bias[T](t.Arena, block.Rows, 0), ColBias: job.phases}
	if block.Rows >= fewRows {
		p.A = engine.PackHere(t, rows, engine.Plain[T](t.Arena, rows.Cols))
		if job.loose.Rows > 0 {
			left = block.J
			p.B, p.ColBias = packWeights(t.Arena, job.loose.View(0, left, rows.Cols, block.Cols)), job.phases[left:]
		}
	}

	scratch, amplitude := engine.NewScratch[T](t.Arena, &job.grid), T(math.Sqrt(2/float64(job.dst.Cols)))
	for at := range block.Tiles {
		tile := scratch.For(at)
		if block.Rows >= fewRows {
			p.Fill(tile, engine.Rect{I: at.I - block.I, J: at.J - left, Rows: at.Rows, Cols: at.Cols}, t.Arena)
		} else {
			for i := range at.Rows {
				job.fillRow(&p, tile.View(i, 0, 1, at.Cols), rows.Row(i), at.J, t.Arena)
			}
		}
		t.Sums[0] += float64(simd.For[T]().Cos(engine.In(job.dst, at), tile, amplitude))
	}
}

func (job transformJob[T]) Merge(t engine.Task) { job.poison[0] += t.Sums[0] }

// fillRow computes the phases of one row, from column j on.
func (f *Fourier[T]) fillRow(p *engine.Product[T], out dense.Matrix[T], row []T, j int, a *engine.Arena) {
	if f.loose.Rows == 0 {
		p.FillRow(out, row, engine.Rect{J: j, Rows: 1, Cols: out.Cols}, a)
		return
	}
	routines, sums := simd.For[T](), engine.Zeros[float64](a, out.Cols)
	for k := 0; k < len(row); k += engine.Chunk {
		clear(out.Row(0))
		routines.VecMat(out.Data, row[k:], f.loose.View(k, j, min(engine.Chunk, len(row)-k), out.Cols))
		routines.Accumulate(sums, out)
	}
	for k, phase := range f.phases[j:][:out.Cols] {
		out.Data[k] = T(sums[k]*turnsPerRadian) + phase
	}
}
