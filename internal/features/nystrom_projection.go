package features

import (
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/kernel"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// stripWidth returns the number of features in a strip, and of columns in a chunk.
// Narrow strips have fewer of a triangle's zeros, and wide ones longer sums.
func stripWidth(values int) int {
	if values <= 8*engine.Unit {
		return engine.Unit
	}
	return 2 * engine.Unit
}

const tileHeight = 2 * engine.Unit

// projection takes rows to their kernel values and those to features, in W.
type projection[W dense.Float] struct {
	// Without landmarks, rows are kernel values already.
	landmarks *kernel.Anchored[W]
	unpacked  dense.Matrix[W] // the landmarks, for saving
	// Strips end with their last chunk that is not 0, which halves a triangular basis.
	strips       []engine.Packed[W]
	rank, values int
}

// newProjection packs b into a. It uses c's arena for scratch.
func newProjection[W dense.Float](c engine.Call, a *engine.Arena, b basis) projection[W] {
	p := projection[W]{rank: b.weights.Rows, values: b.weights.Cols}
	weights, how := as[W](c.Arena, b.weights), chunked[W](c.Arena, p.values)
	var strips []dense.Matrix[W]
	const spareColumns = 3 // for a strip's norms and alignment
	width, entries := how.Chunk, 0
	for top := 0; top < p.rank; top += width {
		strip := weights.View(top, 0, min(width, p.rank-top), p.values)
		strip.Cols = usedWidth(strip, width)
		strips, entries = append(strips, strip), entries+width*(strip.Cols+spareColumns)
	}
	// An arena that grew strip by strip would keep every outgrown block alive.
	mark := a.Mark()
	engine.Take[W](a, entries)
	a.Rewind(mark)
	for _, strip := range strips {
		p.strips = append(p.strips, engine.PackHere(engine.Task{Arena: a}, strip, how))
	}
	return p
}

// usedWidth returns how many whole chunks of columns have all that is not 0 in a strip.
func usedWidth[W dense.Float](strip dense.Matrix[W], width int) int {
	for left := (strip.Cols - 1) / width * width; left > 0; left -= width {
		chunk := strip.View(0, left, strip.Rows, min(width, strip.Cols-left))
		if largest, _ := engine.Largest(chunk); largest != 0 {
			return left + chunk.Cols
		}
	}
	return min(width, strip.Cols)
}

func chunked[W dense.Float](a *engine.Arena, depth int) engine.Packing[W] {
	how := engine.Plain[W](a, depth)
	how.Chunk = stripWidth(depth)
	return how
}

// as returns m if its type is W, and else a copy in a.
func as[W, T dense.Float](a *engine.Arena, m dense.Matrix[T]) dense.Matrix[W] {
	if same, ok := any(m).(dense.Matrix[W]); ok {
		return same
	}
	if dense.SizeOf[W]() > dense.SizeOf[T]() {
		return any(engine.Widen(a, m)).(dense.Matrix[W])
	}
	return dense.Convert(engine.TakeMatrix[W](a, m.Rows, m.Cols), m)
}

// project writes the features of each row of x to dst, and zeros to any further columns.
func project[D, T, W dense.Float](c engine.Call, p *projection[W], dst dense.Matrix[D], x dense.Matrix[T]) error {
	// Every band reads all landmarks and weights, so bands are tall if that leaves a few to share.
	const fewBands, leastHeight = 4, 8
	job := projectionJob[D, T, W]{p: p, dst: dst, x: x}
	job.height = min(engine.RoundUp((x.Rows+fewBands-1)/fewBands, leastHeight), tileHeight)
	if x.Cols > engine.Chunk/2 && x.Rows > 4*fewBands*tileHeight {
		job.height *= 2
	}
	entryCycles := float64(x.Cols+p.values/2+20) / 2 / float64(simd.For[W]().Lanes)
	work := engine.Work{Tasks: (x.Rows + job.height - 1) / job.height, Cycles: float64(x.Rows) * float64(p.rank) * entryCycles}
	return reduceOrFail(c, work, 0, job)
}

type projectionJob[D, T, W dense.Float] struct {
	p      *projection[W]
	dst    dense.Matrix[D]
	x      dense.Matrix[T]
	height int
}

func (job projectionJob[D, T, W]) try(t engine.Task) error {
	top := t.Index * job.height
	height := min(job.height, job.x.Rows-top)
	return job.band(t, job.dst.View(top, 0, height, job.dst.Cols), job.x.View(top, 0, height, job.x.Cols))
}

func (projectionJob[D, T, W]) Merge(engine.Task) {}

func (job projectionJob[D, T, W]) band(t engine.Task, dst dense.Matrix[D], x dense.Matrix[T]) error {
	p := job.p
	for i := range dst.Rows {
		clear(dst.Row(i)[p.rank:])
	}
	if p.rank == 0 {
		_, err := engine.Largest(x)
		return err
	}
	values := as[W](t.Arena, x)
	if p.landmarks != nil {
		rows := values
		values = engine.TakeMatrix[W](t.Arena, x.Rows, p.values)
		if err := p.landmarks.Values(t, values, rows); err != nil {
			return err
		}
	}
	for top := 0; top < x.Rows; top += tileHeight {
		height := min(tileHeight, x.Rows-top)
		if err := job.weigh(t, dst.View(top, 0, height, p.rank), values.View(top, 0, height, p.values)); err != nil {
			return err
		}
	}
	return nil
}

// weigh multiplies one tile's height of kernel values by the weights.
func (job projectionJob[D, T, W]) weigh(t engine.Task, dst dense.Matrix[D], values dense.Matrix[W]) error {
	defer t.Arena.Rewind(t.Arena.Mark())
	width := stripWidth(values.Cols)
	zeros, room := engine.Bias[W](t.Arena, max(tileHeight, width), 0), engine.TakeMatrix[W](t.Arena, tileHeight, width)
	product := engine.Product[W]{Scale: 1, RowBias: zeros, ColBias: zeros}
	if values.Rows >= fewRows {
		product.A = engine.PackHere(t, values, chunked[W](t.Arena, values.Cols))
	}
	for s, strip := range job.p.strips {
		at := engine.Rect{Rows: dst.Rows, Cols: strip.Rows}
		tile, out := engine.In(room, at), dst.View(0, s*width, at.Rows, at.Cols)
		product.B = strip
		if values.Rows >= fewRows {
			product.Fill(tile, at, t.Arena)
		} else {
			for i := range at.Rows {
				product.FillRow(tile.View(i, 0, 1, at.Cols), values.Row(i), engine.Rect{Rows: 1, Cols: at.Cols}, t.Arena)
			}
		}
		if same, ok := any(out).(dense.Matrix[W]); ok {
			engine.Copy(same, tile)
		} else {
			dense.Convert(out, tile)
		}
		if _, err := engine.Largest(out); err != nil {
			return err
		}
	}
	return nil
}
