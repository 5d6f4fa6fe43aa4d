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
	store Op  // of whole vectors
	mask  Vec // nil for whole vectors
	lanes Int
}

// Sweep runs body over a row of count elements, unroll vectors at a time, then
// singly, then on the lanes that are left. It advances pointers as it goes.
// Nothing past the end of the row is read or written.
func (b Builder) Sweep(count Addr, unroll int, pointers []Int, body func(Span)) {
	b.sweep(b.Read(count), unroll, OpStore, pointers, body)
}

// Stream is Sweep for a body that stores to the first pointer, in a row that will
// not be read soon. Whole vectors pass the caches by, which spares memory the
// reading of what they replace. The row has at least a vector of elements.
func (b Builder) Stream(count Addr, unroll int, pointers []Int, body func(Span)) {
	headBytes := b.Modulo(b.Minus(b.Int(0), pointers[0]), b.Target.VectorBytes)
	head := b.Quotient(headBytes, b.Type.Size)
	b.partial(head, body)
	for _, p := range pointers {
		b.Assign(p, b.Plus(p, headBytes))
	}
	b.sweep(b.Minus(b.Read(count), head), unroll, OpStream, pointers, body)
}

func (b Builder) sweep(left Int, unroll int, store Op, pointers []Int, body func(Span)) {
	lanes := b.Lanes()
	b.Count(left, slices.Compact([]int{unroll * lanes, lanes}), func(step int) {
		body(Span{Vectors: step / lanes, b: b, store: store})
		b.Advance(step*b.Type.Size, pointers...)
	})
	b.partial(left, body)
}

// partial runs body on fewer lanes than a vector has, if there are any.
func (b Builder) partial(lanes Int, body func(Span)) {
	b.If(lanes, func() { body(Span{Vectors: 1, b: b, mask: b.firstLanes(lanes), lanes: lanes}) })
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
		s.b.store(s.store, p.At(0), x)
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
