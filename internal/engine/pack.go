package engine

import (
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// Chunk is the usual number of columns that a micro-kernel sums before it adds
// to the tile. Its operands then fit the first-level cache, and in float32 the
// sum is off by at most 2.5·10⁻⁶ even if every term rounds the same way.
const Chunk = 128

// Packed is a matrix laid out for the micro-kernels: in chunks of columns,
// each of which is a run of panels.
type Packed[T dense.Float] struct {
	Rows, Depth int
	// Norms has each row's squared length, if it was packed from rows.
	Norms []float64

	data          []T
	chunk, padded int
}

func newPacked[T dense.Float](a *Arena, rows, depth, chunk int) Packed[T] {
	padded := RoundUp(rows, max(simd.For[T]().Lanes, tallestMicroTile))
	return Packed[T]{Rows: rows, Depth: depth, chunk: chunk, padded: padded, data: Take[T](a, padded*depth)}
}

// width returns the number of columns in the chunk that starts at column k.
func (p *Packed[T]) width(k int) int { return min(p.chunk, p.Depth-k) }

// from returns the chunk that starts at column k, from the panel of row i on.
func (p *Packed[T]) from(i, k int) []T { return p.data[k*p.padded+i*p.width(k):] }

// Packing is how entries change on their way into panels: x becomes (x − Shift)·Scale.
type Packing[T dense.Float] struct {
	Shift []T // for each column of x
	Scale T
	Chunk int
}

// Plain returns the packing that leaves depth columns as they are.
func Plain[T dense.Float](a *Arena, depth int) Packing[T] {
	return Packing[T]{Shift: Zeros[T](a, depth), Scale: 1, Chunk: Chunk}
}

// Pack packs the rows of x into c's arena.
func Pack[T dense.Float](c Call, x dense.Matrix[T], how Packing[T]) (Packed[T], error) {
	job := packJob[T]{x: x, how: how, packed: newPacked[T](c.Arena, x.Rows, x.Cols, how.Chunk)}
	job.packed.Norms = Zeros[float64](c.Arena, job.packed.padded)
	const taskEntries, widestPanel = 1 << 14, 16
	job.height = RoundUp(Pieces(taskEntries, x.Cols), widestPanel)
	work := Work{Tasks: Pieces(x.Rows, job.height), Cycles: float64(x.Rows) * float64(x.Cols+2)}
	err := Each(c.Aside(), work, job)
	job.packed.Norms = job.packed.Norms[:x.Rows]
	return job.packed, err
}

type packJob[T dense.Float] struct {
	x      dense.Matrix[T]
	how    Packing[T]
	packed Packed[T]
	height int
}

func (job packJob[T]) Do(t Task) {
	routines, p := simd.For[T](), &job.packed
	top := t.Index * job.height
	rows := job.x.View(top, 0, min(job.height, job.x.Rows-top), job.x.Cols)

	// Deep rows go a panel at a time, so that each is read from end to end.
	band := job.height
	if p.Depth > p.chunk {
		band = routines.Lanes
	}
	norms := Take[T](t.Arena, min(band, p.padded))
	pack := func(i, k int, chunk dense.Matrix[T]) {
		clear(norms)
		routines.PackRows(p.from(i, k), chunk, job.how.Shift[k:], job.how.Scale, norms)
		routines.Accumulate(p.Norms[i:], dense.Of(1, chunk.Rows, norms))
		preemptible()
	}
	whole := rows.Rows / routines.Lanes * routines.Lanes
	for i := 0; i < whole; i += band {
		for k := 0; k < p.Depth; k += p.chunk {
			pack(top+i, k, rows.View(i, k, min(band, whole-i), p.width(k)))
		}
	}
	if top+rows.Rows == p.Rows && top+whole < p.padded {
		// The last row fills up the padding: it is as harmless as any other.
		edge := TakeMatrix[T](t.Arena, routines.Lanes, p.width(0))
		for k := 0; k < p.Depth; k += p.chunk {
			edge.Cols = p.width(k)
			for i := whole; top+i < p.padded; i += edge.Rows {
				for lane := range edge.Rows {
					copy(edge.Row(lane), rows.Row(min(i+lane, rows.Rows-1))[k:])
				}
				pack(top+i, k, edge)
			}
		}
	}
}

// PackHere is Pack within a task.
func PackHere[T dense.Float](t Task, x dense.Matrix[T], how Packing[T]) Packed[T] {
	packed, _ := Pack(Within(t), x, how) // it has no context to fail by
	return packed
}

// Columns is some columns of a matrix, with what to take from each.
type Columns[T dense.Float] struct {
	dense.Matrix[T]
	Shift []T
}

// PackColumns packs the columns of the parts as rows, and adds the sum of each
// to sums. Rows of zeros pad every part to whole panels.
func PackColumns[T dense.Float](a *Arena, chunk int, sums []float64, parts ...Columns[T]) Packed[T] {
	routines, rows := simd.For[T](), 0
	for _, part := range parts {
		rows = RoundUp(rows, routines.Lanes) + part.Cols
	}
	p := newPacked[T](a, rows, parts[0].Rows, chunk)
	partial := Take[T](a, p.padded)
	for k := 0; k < p.Depth; k += p.chunk {
		clear(partial)
		filled := 0
		for _, part := range parts {
			routines.PackColumns(p.from(filled, k), part.View(k, 0, p.width(k), part.Cols), part.Shift, 1, partial[filled:])
			filled += RoundUp(part.Cols, routines.Lanes)
		}
		clear(p.from(filled, k)[:(p.padded-filled)*p.width(k)])
		routines.Accumulate(sums, dense.Of(1, rows, partial))
		preemptible()
	}
	return p
}
