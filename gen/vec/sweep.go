package vec

import (
	"bytes"
	"slices"
)

// Span is the part of a row that one turn of a Sweep works on: some whole
// vectors, or the first lanes of one.
type Span struct {
	Vectors int

	b     Builder
	mask  Vec // nil for whole vectors
	lanes Int
}

// Sweep runs body over a row of count elements, unroll vectors at a time, then
// singly, then on the lanes that are left. It advances pointers as it goes.
// Nothing past the end of the row is read or written.
func (b Builder) Sweep(count Addr, unroll int, pointers []Int, body func(Span)) {
	left, lanes := b.Read(count), b.Lanes()
	b.Count(left, slices.Compact([]int{unroll * lanes, lanes}), func(step int) {
		body(Span{Vectors: step / lanes, b: b})
		b.Advance(step*b.Type.Size, pointers...)
	})
	b.If(left, func() { body(Span{Vectors: 1, b: b, mask: b.firstLanes(left), lanes: left}) })
}

// firstLanes slides a window over a run of ones and then zeros.
func (b Builder) firstLanes(count Int) Vec {
	width := b.Target.VectorBytes
	edge := b.table(append(bytes.Repeat([]byte{0xff}, width), make([]byte, width)...))
	edge.Offset += width
	mask := b.Load(b.Minus(b.address(edge), b.Times(count, b.Type.Size)).At(0), 1)
	if b.Target.Masks {
		b.emit(Inst{Op: OpMask, Args: mask})
	}
	return mask
}

// Load returns the span at p, with zeros past its end.
func (s Span) Load(p Int) Vec {
	if s.mask == nil {
		return s.b.Load(p.At(0), s.Vectors)
	}
	return Vec{s.b.define(true, Inst{Op: OpLoadMasked, Addr: p.At(0), Args: Vec{s.mask[0], s.lanes.Value}})}
}

// Store writes x to the span at p.
func (s Span) Store(p Int, x Vec) {
	if s.mask == nil {
		s.b.Store(p.At(0), x)
		return
	}
	s.b.emit(Inst{Op: OpStoreMasked, Addr: p.At(0), Args: Vec{x[0], s.mask[0], s.lanes.Value}})
}

// Fill returns x with the lanes past the end of the span taken from neutral.
// A reduction needs it wherever the zeros that Load put there would count.
func (s Span) Fill(x Vec, neutral func() Vec) Vec {
	if s.mask == nil {
		return x
	}
	return s.b.apply(Inst{Op: OpSelect}, x, neutral(), s.mask)
}
