package features

import (
	"math"
	"math/bits"

	"github.com/fairkl/fairkl-go/internal/archive"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// Structured is a Fourier map whose weights are never formed. A row, padded with
// zeros, is turned by several blocks, each three rounds of sign flips and a
// Walsh–Hadamard transform. Each entry of the result, times a frequency of its
// own, is an angle θ. The features are cos(θ + π/4), and then cos(θ − π/4).
//
// The products of such a pair add up to the cosine of a difference, without the
// noise of a random phase. One that has no partner is unbiased too.
type Structured[T dense.Float] struct {
	inputs, count int
	signs         dense.Matrix[T] // a row for each round, with the blocks side by side
	frequencies   []T             // in turns
}

const rounds = 3

// blockWidth returns the length that rows are padded to. A block's directions are
// not quite uniform, which biases the kernel by the order of 1/width², so narrow rows
// get a wide block too.
func blockWidth(inputs int) int {
	const least = 128
	return max(least, 1<<bits.Len(uint(inputs-1)))
}

func angles(count int) int { return count - count/2 }

// StructuredEntries bounds the entries of T that drawing a map takes.
func StructuredEntries(inputs, count int) float64 {
	return (rounds + 3) * (float64(count)/2 + 2*float64(max(inputs, blockWidth(1))))
}

// NewStructured draws the map for a Gaussian kernel. It returns
// engine.ErrNotFinite if sigma is too small for T.
func NewStructured[T dense.Float](c engine.Call, inputs, count int, sigma float64, seed uint32) (*Structured[T], error) {
	width := blockWidth(inputs)
	s := &Structured[T]{inputs, count, dense.New[T](rounds, engine.RoundUp(angles(count), width)), dense.Allocate[T](angles(count))}
	// Signs alone would take a sparse row to whole numbers, too many of them 0, and
	// so overrate the kernel of distant rows. A little jitter fills the gaps between.
	n := float64(width)
	for round, jitter := range [rounds]float64{0, 0, 4 / math.Sqrt(n)} {
		if err := drawSigns(c.Aside(), s.signs.Row(round), jitter, seed, round); err != nil {
			return nil, err
		}
	}
	// Three rounds make each direction as long as width^1.5. A Gaussian vector's
	// length is instead a chi variable, without which the kernel is not Gaussian.
	if err := drawLengths(c, s.frequencies, width, turnsPerRadian/(n*math.Sqrt(n))/sigma, seed); err != nil {
		return nil, err
	}
	_, err := engine.Largest(dense.Of(1, len(s.frequencies), s.frequencies))
	return s, err
}

// LoadStructured undoes File. It leaves any fault in f.
func LoadStructured[T dense.Float](f *archive.File) *Structured[T] {
	signs, inputs, count := archive.Matrix[T](f, "signs", rounds, archive.Any), f.Integer("inputs"), f.Integer("count")
	if n := int64(signs.Cols); inputs < 1 || inputs > n || count < 1 || count > 2*n ||
		signs.Cols != engine.RoundUp(angles(int(count)), blockWidth(int(inputs))) {
		f.Failf("it has %d signs in a round, which do not fit %d inputs and %d features", n, inputs, count)
		return nil
	}
	return &Structured[T]{int(inputs), int(count), signs, archive.Vector[T](f, "frequencies", angles(int(count)))}
}

// File implements Map.
func (s *Structured[T]) File() *archive.File {
	f := archive.New(StructuredKind, Version)
	f.PutInteger("inputs", int64(s.inputs))
	f.PutInteger("count", int64(s.count))
	archive.PutMatrix(f, "signs", s.signs)
	archive.PutVector(f, "frequencies", s.frequencies)
	return f
}

// Dims implements Map.
func (s *Structured[T]) Dims() (inputs, count int) { return s.inputs, s.count }

// Transform implements Map.
func (s *Structured[T]) Transform(c engine.Call, dst, x dense.Matrix[T]) error {
	// A task has as many blocks as stay in the second-level cache with their signs.
	// Whole rows are faster to write than pieces of them.
	const spanBytes, taskAngles, leastTasks = 64 << 10, 1 << 15, 8
	width := blockWidth(s.inputs)
	grid := engine.Grid{Shape: engine.Shape{Rows: x.Rows, Cols: s.signs.Cols}, Cycles: 32 / float64(simd.For[T]().Lanes)}
	grid.Block.Cols = min(max(width, spanBytes/dense.SizeOf[T]()), grid.Cols)
	grid.Block.Rows = min(engine.Pieces(taskAngles, grid.Block.Cols), engine.Pieces(x.Rows, leastTasks))
	poison := engine.Zeros[float64](c.Arena, 1)
	if err := engine.Reduce(c, grid.Work(), 1, structuredJob[T]{s, dst, x, grid, poison}); err != nil {
		return err
	}
	return engine.Finite(poison[0])
}

type structuredJob[T dense.Float] struct {
	*Structured[T]
	dst, x dense.Matrix[T]
	grid   engine.Grid
	poison []float64
}

func (job structuredJob[T]) Do(t engine.Task) {
	routines, at, width := simd.For[T](), job.grid.At(t.Index), blockWidth(job.inputs)
	turned := engine.TakeMatrix[T](t.Arena, at.Cols/width, width)
	padded := dense.Matrix[T]{Rows: turned.Rows, Cols: width, Data: engine.Zeros[T](t.Arena, width)} // one row for all blocks
	signs := func(round int) dense.Matrix[T] { return dense.Of(turned.Rows, width, job.signs.Row(round)[at.J:]) }

	half, amplitude := len(job.frequencies), T(math.Sqrt(2/float64(job.count)))
	var poison T
	for i := at.I; i < at.I+at.Rows; i++ {
		copy(padded.Data, job.x.Row(i))
		routines.Hadamard(turned, padded, signs(0))
		for round := 1; round < rounds; round++ {
			routines.Hadamard(turned, turned, signs(round))
		}
		leading, lagging := job.dst.Row(i)[at.J:half], job.dst.Row(i)[half+at.J:]
		poison += routines.Wave(leading[:min(at.Cols, len(leading))], turned.Data, job.frequencies[at.J:], 0.125, amplitude)
		routines.Wave(lagging[:min(at.Cols, len(lagging))], turned.Data, job.frequencies[at.J:], -0.125, amplitude)
	}
	t.Sums[0] = float64(poison)
}

func (job structuredJob[T]) Merge(t engine.Task) { job.poison[0] += t.Sums[0] }
