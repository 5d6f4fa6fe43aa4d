package features

import (
	"math"
	"slices"

	"github.com/fairkl/fairkl-go/internal/archive"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// Layer is a map with dense weights: √(2/D)·cos(xW + b) or, without b, sign(xW)/√D.
type Layer[T dense.Float] struct {
	weights engine.Packed[T]
	loose   dense.Matrix[T] // W, instead, if it is used only once
	b       []T
	phases  []T // b in turns, or zeros
}

const turnsPerRadian = 1 / (2 * math.Pi)

// Fewer rows than this are not packed, but paired one by one.
const fewRows = 3

// NewLayer returns the map with a packed copy of w and b. For signs, b is nil.
func NewLayer[T dense.Float](w dense.Matrix[T], b []T) (*Layer[T], error) {
	if _, err := engine.Largest(w, dense.Of(1, len(b), b)); err != nil {
		return nil, err
	}
	own := new(engine.Arena)
	return &Layer[T]{weights: packWeights(own, w), b: slices.Clone(b), phases: turns(own, b, w.Cols)}, nil
}

// LoadLayer undoes File. It leaves any fault in f.
func LoadLayer[T dense.Float](f *archive.File) *Layer[T] {
	w, b := archive.Matrix[T](f, "weights", archive.Any, archive.Any), []T(nil)
	if f.Kind() == FourierKind {
		b = archive.Vector[T](f, "phases", w.Cols)
	}
	if f.Err() != nil {
		return nil
	}
	l, _ := NewLayer(w, b) // f has only finite values
	return l
}

// File implements Map.
func (l *Layer[T]) File() *archive.File {
	f, w := archive.New(SignKind, Version), dense.New[T](l.Dims())
	if l.b != nil {
		f = archive.New(FourierKind, Version)
		archive.PutVector(f, "phases", l.b)
	}
	l.weights.UnpackColumns(w)
	archive.PutMatrix(f, "weights", w)
	return f
}

// FourierOnce writes the features of x for w and b to dst.
func FourierOnce[T dense.Float](c engine.Call, dst, x, w dense.Matrix[T], b []T) error {
	l := Layer[T]{loose: w, b: b, phases: turns(c.Arena, b, len(b))}
	return l.Transform(c, dst, x)
}

func packWeights[T dense.Float](a *engine.Arena, w dense.Matrix[T]) engine.Packed[T] {
	return engine.PackColumns(a, engine.Chunk, engine.Zeros[float64](a, w.Cols), engine.Columns[T]{Matrix: w, Shift: engine.Zeros[T](a, w.Cols)})
}

// turns converts the phases of count features, and drops whole turns where they would cost digits.
func turns[T dense.Float](a *engine.Arena, b []T, count int) []T {
	phases, radians := engine.Zeros[T](a, engine.RoundUp(count, engine.Unit)), dense.Of(1, len(b), b)
	if largest, _ := engine.Largest(radians); b != nil && largest <= 4*math.Pi {
		zeros := engine.Zeros[T](a, len(b))
		simd.For[T]().Offset(dense.Of(1, len(b), phases), radians, 0, turnsPerRadian, zeros, zeros)
		return phases
	}
	for j, phase := range b {
		phases[j] = T(math.Atan2(math.Sincos(float64(phase))) * turnsPerRadian)
	}
	return phases
}

// Dims implements Map.
func (l *Layer[T]) Dims() (inputs, count int) { return l.weights.Depth, l.weights.Rows }

// Transform implements Map.
func (l *Layer[T]) Transform(c engine.Call, dst, x dense.Matrix[T]) error {
	// A task packs its own rows, and its own weights if they are loose. Each side
	// of a block is as long as repays packing the other, and leaves tasks to share.
	grid := engine.NewGrid[T](dst.Rows, dst.Cols, x.Cols, false)
	grid.Block = engine.Shape{Rows: max(grid.Tile.Rows, 2*engine.Unit), Cols: 48 * engine.Unit}
	if l.loose.Rows > 0 {
		grid.Block.Rows *= min(max(x.Rows/(16*grid.Block.Rows), 1), 4)
	}
	if x.Rows <= 8*grid.Block.Rows {
		grid.Block.Cols = grid.Tile.Cols * min(max(dst.Cols/(8*grid.Tile.Cols), 1), 4)
	}
	grid.Tile = engine.StoreTile[T](grid, x.Cols)
	if x.Rows < fewRows {
		const taskWeights = 1 << 18
		grid.Block.Cols = engine.RoundUp(taskWeights/x.Cols+1, grid.Tile.Cols)
		grid.Tile.Cols = grid.Block.Cols
	}
	work := grid.Work()
	work.Cycles *= max(1, fewRows/float64(x.Rows)) // reading the weights takes longer than using them
	poison := engine.Zeros[float64](c.Arena, 1)
	if err := engine.Reduce(c, work, 1, layerJob[T]{*l, dst, x, grid, poison}); err != nil {
		return err
	}
	return engine.Finite(poison[0])
}

type layerJob[T dense.Float] struct {
	Layer[T]
	dst, x dense.Matrix[T]
	grid   engine.Grid
	poison []float64
}

func (job layerJob[T]) Do(t engine.Task) {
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

	activate, amplitude := simd.For[T]().Cos, T(math.Sqrt(2/float64(job.dst.Cols)))
	if job.b == nil {
		activate, amplitude = simd.For[T]().Sign, T(math.Sqrt(1/float64(job.dst.Cols)))
	}
	scratch := engine.NewScratch[T](t.Arena, &job.grid)
	for at := range block.Tiles {
		dst := engine.In(job.dst, at)
		tile := engine.PairedIn(dst, scratch.For(at))
		if block.Rows >= fewRows {
			p.Fill(tile, engine.Rect{I: at.I - block.I, J: at.J - left, Rows: at.Rows, Cols: at.Cols}, t.Arena)
		} else {
			for i := range at.Rows {
				job.fillRow(&p, tile.View(i, 0, 1, at.Cols), rows.Row(i), at.J, t.Arena)
			}
		}
		t.Sums[0] += float64(activate(dst, tile, amplitude))
	}
}

func (job layerJob[T]) Merge(t engine.Task) { job.poison[0] += t.Sums[0] }

// fillRow computes the phases of one row, from column j on.
func (l *Layer[T]) fillRow(p *engine.Product[T], out dense.Matrix[T], row []T, j int, a *engine.Arena) {
	if l.loose.Rows == 0 {
		p.FillRow(out, row, engine.Rect{J: j, Rows: 1, Cols: out.Cols}, a)
		return
	}
	routines, sums := simd.For[T](), engine.Zeros[float64](a, out.Cols)
	for k := 0; k < len(row); k += engine.Chunk {
		clear(out.Row(0))
		routines.VecMat(out.Data, row[k:], l.loose.View(k, j, min(engine.Chunk, len(row)-k), out.Cols))
		routines.Accumulate(sums, out)
	}
	for k, phase := range l.phases[j:][:out.Cols] {
		out.Data[k] = T(sums[k]*turnsPerRadian) + phase
	}
}
