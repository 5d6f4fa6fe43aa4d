package engine

import (
	"sync"
	"unsafe"

	"github.com/fairkl/fairkl-go/internal/dense"
)

// Arena hands out scratch memory that later calls use again, so that small
// calls allocate nothing and large ones fault in no new pages.
type Arena struct {
	blocks [][]float64
	used   int // in words from the start of the first block
	home   *sync.Pool
}

// Each use has a pool of its own, or in time every arena would be as large as the largest.
var callArenas, taskArenas, windowArenas sync.Pool

// NewArena returns an empty arena for a call.
func NewArena() *Arena { return arenaFrom(&callArenas) }

func arenaFrom(pool *sync.Pool) *Arena {
	if a, ok := pool.Get().(*Arena); ok {
		return a
	}
	return &Arena{home: pool}
}

// Release gives up the arena and everything taken from it.
func (a *Arena) Release() {
	a.Reset()
	a.home.Put(a)
}

// Reset gives up everything taken so far.
func (a *Arena) Reset() { a.used = 0 }

// Mark returns a point to Rewind to.
func (a *Arena) Mark() int { return a.used }

// Rewind gives up everything taken since mark.
func (a *Arena) Rewind(mark int) { a.used = mark }

// Take returns n elements with arbitrary values, aligned to a cache line.
func Take[T dense.Float](a *Arena, n int) []T {
	const lineWords = dense.CacheLine / 8
	return Recast[T](a.take(RoundUp((n*dense.SizeOf[T]()+7)/8+1, lineWords)))[:n:n]
}

func (a *Arena) take(words int) []float64 {
	start := 0
	for i, block := range a.blocks {
		from := max(a.used-start, 0)
		if from+words <= len(block) {
			a.used = start + from + words
			return block[from : from+words]
		}
		if from == 0 { // unused, but too small: a larger one takes the place of it and the rest
			clear(a.blocks[i:])
			a.blocks = a.blocks[:i]
			break
		}
		start += len(block)
	}
	const leastWords, mostSpareWords = 1 << 12, 1 << 17
	a.blocks = append(a.blocks, dense.Allocate[float64](max(words, leastWords, min(start, mostSpareWords))))
	a.used = start + words
	return a.blocks[len(a.blocks)-1][:words]
}

// Recast returns the memory of words as elements of T.
func Recast[T dense.Float](words []float64) []T {
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(words))), len(words)*8/dense.SizeOf[T]())
}

// Zeros is Take with every element 0.
func Zeros[T dense.Float](a *Arena, n int) []T {
	s := Take[T](a, n)
	clear(s)
	return s
}

// Indices is Take for the numbers of rows.
func Indices(a *Arena, n int) []int32 {
	return unsafe.Slice((*int32)(unsafe.Pointer(unsafe.SliceData(Take[float32](a, n)))), n)
}

// TakeMatrix is Take for a contiguous matrix.
func TakeMatrix[T dense.Float](a *Arena, rows, cols int) dense.Matrix[T] {
	return dense.Of(rows, cols, Take[T](a, rows*cols))
}

// RoundUp returns the least multiple of step that is at least n.
func RoundUp(n, step int) int { return Pieces(n, step) * step }

// Pieces returns how many pieces of the given size cover n.
func Pieces(n, size int) int { return (n + size - 1) / size }
