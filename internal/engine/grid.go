package engine

import (
	"math"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// Unit is a multiple of every back end's Step. Blocks are multiples of it.
const Unit = 48

// Rect is the part of a matrix that starts at row I and column J.
type Rect struct{ I, J, Rows, Cols int }

// Diagonal returns the range of i for which r has entry (i, i).
func (r Rect) Diagonal() (first, last int) { return max(r.I, r.J), min(r.I+r.Rows, r.J+r.Cols) }

// In returns the part of m that r covers.
func In[T dense.Float](m dense.Matrix[T], r Rect) dense.Matrix[T] {
	return m.View(r.I, r.J, r.Rows, r.Cols)
}

// Shape is a height and a width.
type Shape struct{ Rows, Cols int }

// Grid cuts a matrix into blocks, one to a task, and those into tiles.
type Grid struct {
	Shape
	Block, Tile Shape
	// Upper leaves out what lies below the diagonal, but for a square at the left
	// of each tile that has I == J. Blocks must then be square.
	Upper bool
	// Left is the column at which the grid starts, a multiple of Unit.
	Left int
	// Strip is the height of the tiles on the diagonal.
	Strip int
	// Cycles is the rough cost of one entry.
	Cycles float64
}

// NewGrid plans a rows × cols matrix whose entries each pair depth columns.
// The plan depends on the shape alone, never on the number of threads.
func NewGrid[T dense.Float](rows, cols, depth int, upper bool) Grid {
	routines := simd.For[T]()
	g := Grid{Shape: Shape{rows, cols}, Upper: upper, Strip: max(routines.Step, Unit/2)}
	const mapCycles = 5
	g.Cycles = (float64(depth)/2 + mapCycles) / float64(routines.Lanes)

	// Halve the blocks until there are enough to share, or they get too cheap.
	const enoughBlocks, leastCycles = 32, 15_000
	side := 16 * Unit
	shared := float64(rows)*float64(cols)*g.Cycles > threadCost
	for shared && side > Unit && float64(side*side/4)*g.Cycles > leastCycles &&
		(float64(rows)*float64(cols) < enoughBlocks*float64(side*side) || depth > Chunk && side > 4*Unit) {
		side /= 2
	}
	g.Block = Shape{side, side}

	// A row of a tile has few enough vectors to sum in T. A shallow product
	// makes strips that stay near the first-level cache until they are consumed,
	// and a deep one makes squares, which read the least of its operands.
	g.Tile = Shape{Unit, 2 * Unit}
	if dense.SizeOf[T]() == 4 && routines.Lanes >= 8 {
		g.Tile.Cols = 4 * Unit
	}
	if depth > Chunk {
		g.Tile.Rows = 4 * Unit
	}
	return g
}

// Widen makes the blocks as wide as their area allows, so that they cover long
// runs of a matrix in memory. It is not for an upper grid.
func (g *Grid) Widen() {
	area := g.Block.Rows * g.Block.Cols
	g.Block.Cols = RoundUp(min(area/g.Tile.Rows, g.Cols), Unit)
	g.Block.Rows = max(area/g.Block.Cols/g.Tile.Rows, 1) * g.Tile.Rows
}

// Work returns the size of a job with one task for each block.
func (g *Grid) Work() Work {
	down, cycles := Pieces(g.Rows, g.Block.Rows), float64(g.Rows)*float64(g.Cols)*g.Cycles
	if g.Upper {
		return Work{Tasks: down * (down + 1) / 2, Cycles: cycles / 2}
	}
	return Work{Tasks: down * Pieces(g.Cols, g.Block.Cols), Cycles: cycles}
}

// At returns the block of a task.
func (g *Grid) At(task int) Block {
	across := Pieces(g.Cols, g.Block.Cols)
	i, j := task/across, task%across
	if g.Upper {
		// Row by row from the top, which leaves the small blocks for last.
		fromEnd := across*(across+1)/2 - 1 - task
		row := int((math.Sqrt(8*float64(fromEnd)+1) - 1) / 2)
		i, j = across-1-row, across-1-(fromEnd-row*(row+1)/2)
	}
	i, j = i*g.Block.Rows, j*g.Block.Cols
	return Block{Rect{i, g.Left + j, min(g.Block.Rows, g.Rows-i), min(g.Block.Cols, g.Cols-j)}, g}
}

// Block is the part of a grid that one task works on.
type Block struct {
	Rect
	grid *Grid
}

// Tiles visits the tiles of the block. It is an iterator itself, rather than
// return one, to keep the loop's body off the heap.
func (block Block) Tiles(yield func(Rect) bool) {
	g := block.grid
	bottom, right := block.I+block.Rows, block.J+block.Cols
	// across visits the rows from i, from one column to another.
	across := func(i, rows, from, to int) bool {
		for j := from; j < to; j += g.Tile.Cols {
			if !yield(Rect{i, j, rows, min(g.Tile.Cols, to-j)}) {
				return false
			}
		}
		return true
	}
	for i := block.I; i < bottom; i += g.Tile.Rows {
		end, left := min(i+g.Tile.Rows, bottom), block.J
		if g.Upper && block.I == block.J {
			// Strips cover the triangle, and whole tiles what lies to its right.
			left = min(i+max(g.Tile.Rows, g.Tile.Cols), right)
			for strip := i; strip < end; strip += g.Strip {
				if !across(strip, min(g.Strip, end-strip), strip, left) {
					return
				}
			}
		}
		if !across(i, end-i, left, right) {
			return
		}
	}
}
