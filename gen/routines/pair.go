package routines

import (
	"slices"

	"github.com/fairkl/fairkl-go/gen/vec"
)

// microKernel is the shape of the accumulators and what is summed in them.
type microKernel struct {
	rows     int
	widths   []int // in vectors: the main one, then those for the right edge
	aLanes   int   // rows in a panel of a
	subtract bool
	absolute bool // sums the differences' magnitudes rather than their squares
}

func blocked(b vec.Builder, subtract bool) microKernel {
	k := microKernel{rows: b.Target.TileRows, aLanes: b.Lanes(), subtract: subtract}
	width := b.Target.TileVectors
	if subtract && b.Target.LoadStore {
		// Subtraction cannot take a lane, and spreading one costs as much as subtracting.
		k.rows, width = k.rows/2, 2*width
	}
	for ; width > 0; width-- {
		k.widths = append(k.widths, width)
	}
	return k
}

func dot(b vec.Builder)             { blocked(b, false).write(b) }
func squaredDistance(b vec.Builder) { blocked(b, true).write(b) }

func absoluteDistance(b vec.Builder) {
	k := blocked(b, true)
	k.absolute = true
	k.write(b)
}

// Four chains of sums consume b as fast as the second-level cache delivers it.
func dotRow(b vec.Builder) { microKernel{rows: 1, widths: []int{4, 1}, aLanes: 1}.write(b) }

// write loops over a tile column by column, so that the panels of b stay in
// the first-level cache while those of a stream past.
func (k microKernel) write(b vec.Builder) {
	tile, left, right := b.MatrixParam("tile"), b.SliceParam("a"), b.SliceParam("b")
	depth, scale := b.IntParam("depth"), b.ScalarParam("scale")
	rowBias, colBias := b.SliceParam("rowBias"), b.SliceParam("colBias")
	lanes := b.Lanes()

	panels := func(first vec.Int, count int) []vec.Int {
		return b.Ladder(first, b.Times(b.Read(depth), b.Target.VectorBytes), count)
	}
	microTile := func(row, col, out, ahead vec.Int, width int) {
		a := panels(packedRow(b, left, row, k.aLanes, depth), max(k.rows/k.aLanes, 1))
		sums := k.sum(b, a, panels(right.Index(b.Product(b.Read(depth), col)), width), b.Read(depth), ahead)

		rowBytes, factor := tile.RowBytes(), b.Broadcast(scale)
		finish := func(base func(i, j int) vec.Vec) {
			for i := range sums {
				for j := range sums[i] {
					b.Store(out.At(j*b.Target.VectorBytes), b.MulAdd(sums[i][j:j+1], factor, base(i, j)))
				}
				b.Assign(out, b.Plus(out, rowBytes))
			}
		}
		b.IfElse(b.Read(rowBias.Len), func() {
			rows, cols := rowBias.Index(row), colBias.Index(col)
			var ofRow vec.Vec
			finish(func(i, j int) vec.Vec {
				if j == 0 {
					ofRow = b.Broadcast(rows.At(i * b.Type.Size))
				}
				return b.Add(ofRow, b.Load(cols.At(j*b.Target.VectorBytes), 1))
			})
		}, func() {
			finish(func(_, j int) vec.Vec { return b.Load(out.At(j*b.Target.VectorBytes), 1) })
		})
	}

	col := b.Int(0)
	b.Count(b.Quotient(b.Offset(b.Read(tile.Cols), lanes-1), lanes), k.widths, func(width int) {
		row, out := b.Int(0), tile.Data.Index(col)
		ahead := right.Index(b.Product(b.Read(depth), b.Offset(col, width*lanes)))
		b.Count(b.Offset(b.Read(tile.Rows), k.rows-1), []int{k.rows}, func(int) {
			microTile(row, col, out, ahead, width)
			b.Advance(k.rows, row)
		})
		b.Advance(width*lanes, col)
	})
}

// packedRow returns a pointer to the first entry of a row, in panels of the given lanes.
func packedRow(b vec.Builder, packed vec.Slice, row vec.Int, lanes int, depth vec.Addr) vec.Int {
	lane := b.Modulo(row, lanes)
	return packed.Index(b.Plus(b.Product(b.Minus(row, lane), b.Read(depth)), lane))
}

// sum is the inner loop. It returns a bundle of sums for each row. They start
// from zero, not from the bias: small sums round less, and the result is then
// the same with a and b exchanged.
func (k microKernel) sum(b vec.Builder, left, right []vec.Int, depth, ahead vec.Int) []vec.Vec {
	sums := make([]vec.Vec, k.rows)
	for i := range sums {
		sums[i] = vec.Repeat(len(right), b.Zero)
	}
	steps := []int{1}
	if len(right) == k.widths[0] {
		steps = []int{4, 1}
	}
	aBytes, bBytes := k.aLanes*b.Type.Size, b.Target.VectorBytes
	b.Count(depth, steps, func(step int) {
		for d := range step {
			k.step(b, sums, at(left, d*aBytes), at(right, d*bBytes))
		}
		if step > 1 && k.rows > 1 {
			// By the time that this many rows are done, the next panels of b have arrived.
			const leadRows = 96
			b.Prefetch(ahead.At(0))
			b.Advance(step*bBytes*len(right)*k.rows/leadRows, ahead)
		}
		b.Advance(step*aBytes, left...)
		b.Advance(step*bBytes, right...)
	})
	return sums
}

// step adds one column of the operands to every sum.
func (k microKernel) step(b vec.Builder, sums []vec.Vec, left, right []vec.Addr) {
	// A difference needs a register, which AVX2 and NEON find by rereading a vector of b.
	spare := b.Target.VectorRegisters - k.rows*len(right) - 2
	if b.Target.LoadStore || k.absolute {
		spare-- // for the whole vector of a, or the mask that clears a sign
	}
	y := make([]func() vec.Vec, len(right))
	for j, addr := range right {
		y[j] = func() vec.Vec { return b.Load(addr, 1) }
		if !k.subtract || j < spare {
			kept := y[j]()
			y[j] = func() vec.Vec { return kept }
		}
	}
	for panel, rows := range slices.Collect(slices.Chunk(sums, k.aLanes)) {
		element := b.Elements(left[panel], k.aLanes > 1)
		for i, row := range rows {
			var x vec.Vec
			for j := range row {
				if j == 0 || k.embeds(b, i) {
					if x = element(i); k.subtract {
						x = b.Spread(x)
					}
				}
				switch sum := row[j : j+1]; {
				case k.absolute:
					b.Set(sum, b.Add(sum, b.Distance(eitherOrder(b, x, y[j]()))))
				case k.subtract:
					difference := b.Sub(eitherOrder(b, x, y[j]()))
					b.Set(sum, b.MulAdd(difference, difference, sum))
				default:
					b.Set(sum, b.MulAdd(y[j](), x, sum))
				}
			}
		}
	}
}

// embeds reports whether each use of a row's element broadcasts it anew, as its
// memory operand. LLVM's model of Zen 4 charges a broadcast into a register to an
// FMA pipe, but Intel's load ports cannot feed a Dot that embeds them all.
func (k microKernel) embeds(b vec.Builder, row int) bool {
	return b.Target.Masks && (k.subtract || row%3 != 0)
}

// eitherOrder returns x and y, ending in the one that may stay in memory.
func eitherOrder(b vec.Builder, x, y vec.Vec) (first, last vec.Vec) {
	if b.Target.Masks {
		return y, x
	}
	return x, y
}

func at(pointers []vec.Int, offset int) []vec.Addr {
	addrs := make([]vec.Addr, len(pointers))
	for i, p := range pointers {
		addrs[i] = p.At(offset)
	}
	return addrs
}
