package lowrank

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// Field gives Σⱼ w(i, j)·k(i, j)·(xⱼ − xᵢ), for every row i, in time linear in n.
//
// A Gaussian k is 1 − ‖φᵢ − φⱼ‖²/2, however the features are shifted. Like the
// weights, it is thus a bilinear form in the columns that rows i and j have in a
// band. So [Field.Sources] can sum over j first, and [Field.Pull] then needs only row i.
type Field struct {
	*Directions
	// Weights have the bands of w, one below the other. Without any, the band is a row of ones.
	Weights []*Factor
	// Slopes is the factor of k, which may be the last of Weights. Without it, k is 1.
	Slopes *Factor
}

// Sources has the sums over j of 1, and then of each coordinate, times the
// product of j's column of weights with its column of slopes.
type Sources struct {
	dense.Matrix[float64]
	height int // of one sum
	// Longest has the greatest squared length of a row of features, for each of Weights.
	Longest []float64
}

func (s Sources) block(b int) dense.Matrix[float64] { return s.View(b*s.height, 0, s.height, s.Cols) }

func (f *Field) heights() (weights, slopes int) {
	for _, factor := range f.Weights {
		weights += factor.Height()
	}
	if f.Slopes != nil {
		slopes = f.Slopes.Height()
	}
	return max(weights, 1), max(slopes, 1)
}

// factors lists each factor once.
func (f *Field) factors() []*Factor {
	if f.Slopes == nil || slices.Contains(f.Weights, f.Slopes) {
		return f.Weights
	}
	return append(slices.Clip(f.Weights), f.Slopes)
}

// Cycles returns the cost of Sources, or of Pull, for one row. It is infinite if the sums are too many to hold.
func (f *Field) Cycles() (cycles float64) {
	const mostSums = 1 << 21
	weights, slopes := f.heights()
	blocks := float64(1 + f.count)
	if blocks*float64(weights)*float64(slopes) > mostSums {
		return math.Inf(1)
	}
	for _, factor := range f.factors() {
		cycles += factor.Cycles
	}
	return cycles + blocks*(4+float64(weights)*(1+float64(slopes)/6))
}

// SlopeError bounds the error of k(i, j)·(xⱼ − xᵢ) in sums over a run, relative to its greatest length.
func (f *Field) SlopeError(run Run) float64 {
	if f.Slopes == nil {
		return 0
	}
	return 2 * f.Reach * (f.Slopes.Worst + f.Slopes.Rounding + run.Rounding())
}

// bands makes the bands of weights and of slopes for some rows.
func (f *Field) bands(a *engine.Arena, rows Rows) (weights, slopes dense.Matrix[float64]) {
	height, slopeHeight := f.heights()
	room, top := NewBands(a, height+slopeHeight), 0
	for _, factor := range f.factors() {
		slopes = factor.Fill(room.View(top, 0, factor.Height(), room.Cols), rows, a)
		top += factor.Height()
	}
	// Any band starts with a row of ones.
	slopes.Rows = slopeHeight
	return room.View(0, 0, height, slopes.Cols), slopes
}

// Sources sums over a run.
func (f *Field) Sources(c engine.Call, run Run) (s Sources, err error) {
	height, width := f.heights()
	longest := engine.TakeMatrix[float64](c.Arena, len(f.Weights), engine.Pieces(run.Count, BandRows))
	s.height = height
	s.Matrix, err = Sum(c, run, f.Cycles(), (1+f.count)*height, width, func(a *engine.Arena, total dense.Matrix[float64]) func(Rows) {
		sums, zeros := Sources{Matrix: total, height: height}, engine.Zeros[float64](a, max(height, BandRows))
		return func(rows Rows) {
			defer a.Rewind(a.Mark())
			weights, slopes := f.bands(a, rows)
			engine.AddInner(sums.block(0), weights, slopes)
			scaled, coordinates := NewBands(a, height).View(0, 0, height, weights.Cols), f.coordinates(a, rows)
			for b := range f.count {
				engine.Copy(scaled, weights)
				multiply(scaled, dense.Matrix[float64]{Rows: height, Cols: scaled.Cols, Data: coordinates.Row(b)}, zeros)
				engine.AddInner(sums.block(1+b), scaled, slopes)
			}
			end := 0
			for w, factor := range f.Weights {
				end += factor.Height()
				least, _ := engine.Extremes(weights.Row(end - 1))
				longest.Row(w)[(rows.First-run.First)/BandRows] = -least
			}
		}
	})
	for w := range f.Weights {
		s.Longest = append(s.Longest, engine.Greatest(longest.Row(w)))
	}
	return s, err
}

// multiply multiplies the entries of dst by those of other.
func multiply(dst, other dense.Matrix[float64], zeros []float64) {
	simd.For[float64]().Weigh(dst, 1, dst, 0, zeros, zeros, other, 0, math.Inf(-1))
}

// Center makes one of Weights, whose band starts at row top, count as scale times
// its centered Gram matrix. U-centering adds perRow times the centered diagonal of
// rows i and j, and takes away overall times the trace.
func (s Sources) Center(a *engine.Arena, top int, m Margin, scale, perRow, overall float64) {
	defer a.Rewind(a.Mark())
	shared := engine.Take[float64](a, s.Cols)
	for b := range s.Rows / s.height {
		sums := s.block(b).View(top, 0, len(m.weights), s.Cols)
		plain, last := sums.Row(0), sums.Rows-1
		floats.ScaleTo(shared, perRow*m.weights[0]-overall*m.Trace, plain)
		for k, weight := range m.weights {
			floats.AddScaled(shared, perRow*weight, sums.Row(k))
		}
		for k := 1; k < last; k++ {
			mean := -m.weights[k] / 2
			floats.AddScaled(sums.Row(k), -mean, plain)
			floats.AddScaled(shared, -mean, sums.Row(k))
			floats.AddScaled(sums.Row(k), perRow*m.weights[k], plain)
		}
		floats.ScaleTo(sums.Row(last), -perRow, plain)
		copy(plain, shared)
		floats.Scale(scale, sums.Data[:sums.Rows*sums.Cols])
	}
}

// Pull gives store the field, in units of Unit, for each column of each band of a run. It overwrites s.
func (f *Field) Pull(c engine.Call, run Run, s Sources, store func(rows Rows, col int, pulls []float64)) error {
	if f.Slopes != nil {
		for i := range s.Rows { // k(i, j) is 1 − ‖φᵢ‖²/2 − ‖φⱼ‖²/2 + φᵢ·φⱼ
			row, last := s.Row(i), s.Cols-1
			row[0], row[last] = row[0]+row[last]/2, row[0]/2
		}
	}
	blocks, plain := make([]engine.Packed[float64], 1+f.count), engine.Plain[float64](c.Arena, s.Cols)
	for b := range blocks {
		var err error
		if blocks[b], err = engine.Pack(c, s.block(b), plain); err != nil {
			return err
		}
	}
	zeros := engine.Bias[float64](c.Arena, max(s.height, BandRows), 0)
	return engine.Each(c, run.Work(f.Cycles()), engine.Func(func(t engine.Task) {
		a := t.Arena
		run.Bands(t.Index, func(rows Rows) {
			defer a.Rewind(a.Mark())
			weights, slopes := f.bands(a, rows)
			at := engine.Rect{Rows: s.height, Cols: slopes.Cols}
			tile := engine.Scratch[float64](engine.Take[float64](a, engine.TileSize[float64](at))).For(at)
			packed := engine.PackColumns(a, engine.Chunk, engine.Zeros[float64](a, at.Cols), engine.Columns[float64]{Matrix: slopes, Shift: zeros})
			sums := dense.Of(len(blocks), at.Cols, engine.Zeros[float64](a, len(blocks)*at.Cols))
			for b, block := range blocks {
				product := engine.Product[float64]{A: block, B: packed, Scale: 1, RowBias: zeros, ColBias: zeros}
				product.Fill(tile, at, a)
				multiply(tile, weights, zeros)
				simd.For[float64]().Accumulate(sums.Row(b), tile)
			}
			f.resolve(sums, f.coordinates(a, rows), rows.Count, func(col int, pulls []float64) { store(rows, col, pulls) })
		})
	}))
}
