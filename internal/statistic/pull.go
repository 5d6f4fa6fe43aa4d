package statistic

import (
	"math"

	"github.com/fairkl/fairkl-go/internal/compensated"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/kernel"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// Each statistic changes with x as Σ w(i, j)·k(xᵢ, zⱼ) does for some fixed weights.
// The derivative of k with respect to xᵢ is a slope, which is itself a kernel,
// times a direction:
//
//	Gaussian      k(xᵢ, zⱼ)/σ²                            zⱼ − xᵢ
//	polynomial    degree·scale·base(xᵢ, zⱼ)^(degree − 1)  zⱼ
//
// So a row of the gradient is a sum of pulls, each a weighted slope in its direction.

// Differentiable reports whether gradients are offered for spec.
func Differentiable(spec kernel.Spec) bool {
	return spec.Kind == kernel.Gaussian || spec.Kind == kernel.Polynomial
}

// slopeOf returns the kernel that is spec's slope, but for a constant factor.
func slopeOf(spec kernel.Spec) kernel.Spec {
	if spec.Kind == kernel.Polynomial {
		spec.Degree--
	}
	return spec
}

// slopeUnit returns that factor.
func slopeUnit(spec kernel.Spec) magnitude {
	if spec.Kind == kernel.Polynomial {
		return magnitudeOf(float64(spec.Degree)).times(magnitudeOf(spec.Scale))
	}
	return powerOfTwo(0).over(magnitudeOf(spec.Sigma)).over(magnitudeOf(spec.Sigma))
}

// slopeShift returns what makes slopes of a Gaussian's entries, from which survey's
// typical one was taken, once negative sums are raised to 0. The faintest entries are
// not 0 but must become so, since the direction that they multiply may be of any length.
func slopeShift[T dense.Float](survey kernel.Survey) T {
	return T(survey.Typical) - T(dense.Pick[T](0x1p-48, 0x1p-448))
}

// pulls is the sum of the pulls on each row of x.
type pulls[T dense.Float] struct {
	x dense.Matrix[T]
	// sums has a row for each panel of columns, and in that a vector for each row of x.
	sums dense.Matrix[float64]
	// unit is what the sums are multiples of.
	unit magnitude

	routine func(aSums, bSums []T, w dense.Matrix[T], a, b []T)
	// Directions are taken between rows that have become (row − origin)·scale.
	origin []T
	scale  T
}

// newPulls prepares for pulls on x, from itself and from others.
func newPulls[T dense.Float](a *engine.Arena, spec kernel.Spec, x dense.Matrix[T], others ...dense.Matrix[T]) (*pulls[T], error) {
	largest, err := engine.Largest(append(others, x)...)
	if err != nil {
		return nil, err
	}
	routines := simd.For[T]()
	panels, width := engine.Pieces(x.Cols, routines.Lanes), x.Rows*routines.Lanes
	p := &pulls[T]{x: x, sums: dense.Of(panels, width, engine.Zeros[float64](a, panels*width)), origin: engine.Zeros[T](a, x.Cols)}

	length := largest
	p.routine = routines.Blend
	if spec.Kind == kernel.Gaussian {
		length = max(min(spec.Sigma, largest), largest/(engine.MaxOf[T]()/4))
		p.routine = routines.Attract
	}
	if spec.IsLinear() {
		p.origin = engine.Middle(a, x) // which changes nothing, as the weights of a row sum to 0
	}
	e := engine.Exponent[T](length)
	p.scale, p.unit = T(math.Ldexp(1, -e)), slopeUnit(spec).times(powerOfTwo(float64(e)))
	return p, nil
}

// A weigher fills a tile with weighted slopes. It may add to tally[0] what it finds on the way.
type weigher[T dense.Float] func(tally []float64, tile dense.Matrix[T], at engine.Rect, a *engine.Arena)

// add adds the pulls from the rows of z, and returns the tally. In an upper grid z
// is x, and a debiased statistic leaves out the diagonal.
func (p *pulls[T]) add(c engine.Call, z dense.Matrix[T], grid engine.Grid, weigh weigher[T], debiased bool) (tally float64, err error) {
	grid.Cycles += float64(p.sums.Rows)
	if manyColumns := 32; p.x.Cols >= manyColumns {
		// A task packs and merges whole rows, which only a large block repays.
		const blocksAcross = 10
		side := engine.RoundUp(engine.Pieces(max(grid.Rows, grid.Cols), blocksAcross), engine.Unit)
		side = min(max(side, grid.Block.Rows, 2*engine.Unit), 16*engine.Unit)
		grid.Block = engine.Shape{Rows: side, Cols: side}
	}
	job := &pullJob[T]{pulls: p, z: z, grid: grid, weigh: weigh, debiased: debiased}
	job.span = min(grid.Block.Rows, grid.Rows) * simd.For[T]().Lanes * p.sums.Rows
	words := job.span * dense.SizeOf[T]() / 8
	if grid.Upper {
		words *= 2
	}
	err = engine.Reduce(c, grid.Work(), words+1, job)
	return job.tally.Value(), err
}

// pullJob's tasks leave the pulls on their rows, in T, then any on their columns, and last their tally.
type pullJob[T dense.Float] struct {
	*pulls[T]
	z        dense.Matrix[T]
	grid     engine.Grid
	weigh    weigher[T]
	debiased bool
	span     int // of the pulls on the rows of a block
	tally    compensated.Total
}

// panels views memory as the panels of so many rows.
func (job *pullJob[T]) panels(memory []T, rows int) dense.Matrix[T] {
	return dense.Of(job.sums.Rows, rows*simd.For[T]().Lanes, memory)
}

// sumsIn returns where in a task's sums the pulls on its rows go, and those on its columns.
func (job *pullJob[T]) sumsIn(t engine.Task, block engine.Block) (rows, cols dense.Matrix[T]) {
	memory := engine.Recast[T](t.Sums)
	if job.grid.Upper {
		cols = job.panels(memory[job.span:], block.Cols)
	}
	return job.panels(memory, block.Rows), cols
}

func (job *pullJob[T]) pack(a *engine.Arena, m dense.Matrix[T], first, rows int) dense.Matrix[T] {
	routines := simd.For[T]()
	width := job.sums.Rows * routines.Lanes
	packed := engine.Take[T](a, rows*width)
	routines.PackColumns(packed, m.View(first, 0, rows, m.Cols), job.origin, job.scale, engine.Zeros[T](a, width))
	return job.panels(packed, rows)
}

func (job *pullJob[T]) Do(t engine.Task) {
	block, lanes := job.grid.At(t.Index), simd.For[T]().Lanes
	rowSums, colSums := job.sumsIn(t, block)
	rows := job.pack(t.Arena, job.x, block.I, block.Rows)
	cols := rows
	if !job.grid.Upper || block.I != block.J {
		cols = job.pack(t.Arena, job.z, block.J, block.Cols)
	}
	scratch, tally := engine.NewScratch[T](t.Arena, &job.grid), engine.Take[float64](t.Arena, 1)
	for at := range block.Tiles {
		tile := scratch.For(at)
		tally[0] = 0
		job.weigh(tally, tile, at, t.Arena)
		t.Sums[len(t.Sums)-1] += tally[0]
		if job.grid.Upper && at.I == at.J {
			job.countOnce(tile)
		}
		// A strip stays near the first-level cache while all panels pass.
		for top := 0; top < at.Rows; top += engine.Unit {
			strip := tile.View(top, 0, min(engine.Unit, at.Rows-top), at.Cols)
			i, j := (at.I-block.I+top)*lanes, (at.J-block.J)*lanes
			for panel := range rows.Rows {
				var reactions []T
				if job.grid.Upper {
					reactions = colSums.Row(panel)[j:]
				}
				job.routine(rowSums.Row(panel)[i:], reactions, strip, rows.Row(panel)[i:], cols.Row(panel)[j:])
			}
		}
	}
}

// countOnce prepares a tile on the diagonal for every entry to pull both ways.
func (job *pullJob[T]) countOnce(tile dense.Matrix[T]) {
	for i := range tile.Rows {
		row := tile.Row(i)
		clear(row[:i])
		if row[i] /= 2; job.debiased {
			row[i] = 0
		}
	}
}

func (job *pullJob[T]) Merge(t engine.Task) {
	block, routines := job.grid.At(t.Index), simd.For[T]()
	job.tally.Add(t.Sums[len(t.Sums)-1])
	rows, cols := job.sumsIn(t, block)
	engine.AddWide(job.sums.View(0, block.I*routines.Lanes, rows.Rows, rows.Cols), rows)
	if job.grid.Upper {
		engine.AddWide(job.sums.View(0, block.J*routines.Lanes, cols.Rows, cols.Cols), cols)
	}
}

// storePulls writes factor times the sum of the pulls on each row to dst.
func storePulls[F, T dense.Float](c engine.Call, dst dense.Matrix[F], p *pulls[T], factor magnitude) error {
	first, second := factor.times(p.unit).halves()
	lanes := simd.For[T]().Lanes
	return storeBands(c, dst, func(_ *engine.Arena, top int, band dense.Matrix[F]) {
		for panel := range p.sums.Rows {
			sums, width := p.sums.Row(panel)[top*lanes:], min(lanes, band.Cols-panel*lanes)
			for i := range band.Rows {
				out := band.Data[i*band.Stride+panel*lanes:][:width]
				for k, sum := range sums[i*lanes:][:width] {
					out[k] = F(sum * first * second)
				}
			}
		}
	})
}

// storeBands has fill write dst band by band, and checks that all of it is finite.
func storeBands[F dense.Float](c engine.Call, dst dense.Matrix[F], fill func(a *engine.Arena, top int, band dense.Matrix[F])) error {
	bands := engine.NewBands(dst)
	work := bands.Work()
	work.Cycles *= 2
	var poison float64
	err := engine.Reduce(c.Part(1, 1), work, 1, engine.Funcs{
		Func: func(t engine.Task) {
			top, band := bands.At(t.Index)
			fill(t.Arena, top, band)
			t.Sums[0], _ = engine.Largest(band)
		},
		Then: func(t engine.Task) { poison += 0 * t.Sums[0] },
	})
	if err != nil {
		return err
	}
	return engine.Finite(poison)
}

func storeZeros[F dense.Float](dst dense.Matrix[F]) {
	for i := range dst.Rows {
		clear(dst.Row(i))
	}
}
