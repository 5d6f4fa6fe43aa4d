package vec

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"
)

// table returns the address of data among the program's constants.
func (b Builder) table(data []byte) Addr {
	offset, known := b.constants[string(data)]
	if !known {
		offset = len(b.Table)
		b.constants[string(data)] = offset
		b.Table = append(b.Table, data...)
	}
	return Addr{Offset: offset}
}

// Const returns x in every lane.
func (b Builder) Const(x float64) Vec {
	if b.Type == Float32 {
		return b.constBits(uint64(math.Float32bits(float32(x))))
	}
	return b.constBits(math.Float64bits(x))
}

func (b Builder) constBits(bits uint64) Vec {
	lane := binary.LittleEndian.AppendUint64(nil, bits)[:b.Type.Size]
	if b.Target.LoadStore {
		return b.Load(b.table(bytes.Repeat(lane, b.Lanes())), 1)
	}
	return b.Broadcast(b.table(bytes.Repeat(lane, wordBytes/b.Type.Size)))
}

// Load returns the n vectors that start at addr.
func (b Builder) Load(addr Addr, n int) Vec {
	out := make(Vec, n)
	for i := range out {
		out[i] = b.define(true, Inst{Op: OpLoad, Addr: addr})
		addr.Offset += b.Target.VectorBytes
	}
	return out
}

// Store writes the vectors of x one after another from addr.
func (b Builder) Store(addr Addr, x Vec) { b.store(OpStore, addr, x) }

// Fence ends a routine that streams, so that other threads see its stores in order.
func (b Builder) Fence() { b.emit(Inst{Op: OpFence}) }

func (b Builder) store(op Op, addr Addr, x Vec) {
	for _, v := range x {
		b.emit(Inst{Op: op, Addr: addr, Args: Vec{v}})
		addr.Offset += b.Target.VectorBytes
	}
}

// StoreFirst writes the first lane of x.
func (b Builder) StoreFirst(addr Addr, x Vec) { b.emit(Inst{Op: OpStoreFirst, Addr: addr, Args: x}) }

// AddFirst adds the first lane of x to the float64 at addr.
func (b Builder) AddFirst(addr Addr, x Vec) {
	if b.Type == Float32 {
		x = b.widenHalf(x, 0)
	}
	d := b.Double()
	d.StoreFirst(addr, d.Add(x, d.Broadcast(addr)))
}

// Broadcast returns the element at addr in every lane.
func (b Builder) Broadcast(addr Addr) Vec {
	return Vec{b.define(true, Inst{Op: OpBroadcast, Addr: addr})}
}

// Elements returns a function that gives element i from addr in every lane.
// With whole the caller promises a whole vector there, and to use its elements
// only in Spread or as the second factor of MulAdd, which may save the broadcasts.
func (b Builder) Elements(addr Addr, whole bool) func(i int) Vec {
	if whole && b.Target.LoadStore {
		vector := b.Load(addr, 1)[0]
		return func(i int) Vec { return Vec{{IsVector: true, Vector: vector, Lane: i}} }
	}
	return func(i int) Vec {
		return b.Broadcast(Addr{Base: addr.Base, Offset: addr.Offset + i*b.Type.Size})
	}
}

// Spread makes one of Elements' results fit for any operation.
func (b Builder) Spread(element Vec) Vec {
	if element[0].Vector == nil {
		return element
	}
	return b.apply(Inst{Op: OpSpread}, element)
}

// Prefetch asks for the cache line at addr, which need not be valid.
func (b Builder) Prefetch(addr Addr) { b.emit(Inst{Op: OpPrefetch, Addr: addr}) }

// Group returns the number of columns that LoadColumns transposes at once.
func (b Builder) Group() int { return GroupBytes / b.Type.Size }

// LoadColumns returns n columns of the Lanes rows that start at p and are
// rowBytes apart, one column to a vector. n is 1 or Group.
func (b Builder) LoadColumns(p, rowBytes Int, n int) Vec {
	pieceBytes, pieceStep := n*b.Type.Size, b.Times(rowBytes, n)
	var x Vec
	for _, row := range b.Ladder(p, rowBytes, n) {
		x = append(x, b.define(true, Inst{
			Op: OpGather, Imm: pieceBytes, Args: []*Value{row.Value, pieceStep.Value},
			Temps: []*Value{{}, {IsVector: true}},
		}))
	}
	// log₂n perfect shuffles transpose the n × n square in each group.
	for range log2(n) {
		var zipped Vec
		for i := range n / 2 {
			first, second := x[i:i+1], x[n/2+i:n/2+i+1]
			zipped = slices.Concat(zipped,
				b.apply(Inst{Op: OpZip, Imm: 0}, first, second),
				b.apply(Inst{Op: OpZip, Imm: 1}, first, second))
		}
		x = zipped
	}
	return x
}
