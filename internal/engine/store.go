package engine

import (
	"unsafe"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// NewStoreGrid plans a matrix that is written to memory. Of a symmetric one it
// may plan the upper half, for StoreMirrored.
func NewStoreGrid[T dense.Float](rows, cols, depth int, symmetric bool) Grid {
	// Pairing gives the same bits either way round, so mirroring is only for speed.
	// Pairing in place hides behind the writes to main memory, and mirroring does not.
	leastMirroredDepth := 12
	if outgrowsCache[T](rows, cols) {
		leastMirroredDepth = 20
	}
	g := NewGrid[T](rows, cols, depth, symmetric && depth >= leastMirroredDepth)
	if g.Upper {
		g.Tile.Rows = g.Tile.Cols // the rows of the mirror image are as long
	} else if depth <= Chunk {
		g.Widen()
		g.Tile = StoreTile[T](g, depth)
	}
	return g
}

// ribbonRows is the height of a tile that is paired in the result itself. So few
// rows are few enough runs of memory for the processor to fetch ahead.
func ribbonRows[T dense.Float]() int { return max(simd.For[T]().Lanes, tallestMicroTile) }

// StoreTile returns the best tile for writing all of g: a ribbon, where memory
// would take longer than the product.
func StoreTile[T dense.Float](g Grid, depth int) Shape {
	if g.Cols < 8*Unit || !outgrowsCache[T](g.Rows, g.Cols) {
		return g.Tile
	}
	return Ribbon[T](g, depth)
}

// Ribbon returns a tile that can be paired in the result itself, or g's own if none suits it.
func Ribbon[T dense.Float](g Grid, depth int) Shape {
	if g.Upper || depth > Chunk/2 || g.Cols < 4*Unit {
		return g.Tile
	}
	return Shape{ribbonRows[T](), 16 * Unit}
}

// PairedIn returns where to pair a tile that is then mapped to dst: dst itself if
// it is a ribbon that needs no padding, and otherwise tile.
func PairedIn[T dense.Float](dst, tile dense.Matrix[T]) dense.Matrix[T] {
	if dst.Rows == ribbonRows[T]() && dst.Cols == tile.Stride {
		return dst
	}
	return tile
}

// Streams reports whether dst is best written past the caches.
func Streams[T dense.Float](dst dense.Matrix[T]) bool {
	aligned := uintptr(unsafe.Pointer(unsafe.SliceData(dst.Data)))%uintptr(dense.SizeOf[T]()) == 0 // NumPy's need not be
	return aligned && dst.Cols >= Unit && outgrowsCache[T](dst.Rows, dst.Cols)
}

// outgrowsCache reports whether a matrix is larger than a usual share of the last level.
func outgrowsCache[T dense.Float](rows, cols int) bool {
	const cacheBytes = 8 << 20
	return rows > cacheBytes/dense.SizeOf[T]()/cols
}

// StoreMirrored writes a tile of an upper grid to dst, and its mirror image too.
func StoreMirrored[T dense.Float](dst, tile dense.Matrix[T], at Rect) {
	Copy(In(dst, at), tile)
	square := 0
	if at.I == at.J {
		square = at.Rows
	}
	if width := at.Cols - square; width > 0 {
		simd.For[T]().Transpose(dst.View(at.J+square, at.I, width, at.Rows), tile.View(0, square, at.Rows, width))
	}
}

// Copy copies a tile from src to dst, unless they are the same.
func Copy[T dense.Float](dst, src dense.Matrix[T]) {
	if !dst.Same(src) {
		simd.For[T]().Copy(dst, src)
	}
}
