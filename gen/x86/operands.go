package x86

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/fairkl/fairkl-go/gen/vec"
)

// integers leaves out the frame pointer, and R15, which dynamic linking overwrites.
var integers = []reg.GPPhysical{
	reg.RAX, reg.RCX, reg.RDX, reg.RBX, reg.RSI, reg.RDI,
	reg.R8, reg.R9, reg.R10, reg.R11, reg.R12, reg.R13, reg.R14,
}

// tail holds the lanes of a partial vector, and normal those that OpScale keeps.
var tail, normal = reg.K1, reg.K2

// vector returns the lowest size bytes of v's register.
func vector(v *vec.Value, size int) reg.Register {
	spec := map[int]reg.Spec{16: reg.S128, 32: reg.S256, 64: reg.S512}[size]
	return reg.Vector.Lookup(reg.Index(v.Register), spec)
}

func (e emitter) operand(v *vec.Value) operand.Op {
	switch {
	case v == nil:
		return nil
	case v.Memory != nil:
		return e.memory(v.Memory.Addr)
	case v.IsVector:
		return vector(v, e.target.VectorBytes)
	}
	return integers[v.Register]
}

func (e emitter) memory(addr vec.Addr) operand.Mem {
	switch {
	case addr.Base != nil:
		return operand.Mem{Base: integers[addr.Base.Register], Disp: addr.Offset}
	case addr.Param != "":
		return operand.NewParamAddr(addr.Param, addr.Offset)
	}
	return e.table.Offset(addr.Offset)
}

func indexed(base, index *vec.Value, scale int) operand.Mem {
	return operand.Mem{Base: integers[base.Register], Index: integers[index.Register], Scale: uint8(scale)}
}

// pick returns the argument for inst's element type.
func pick[V any](inst *vec.Inst, single, double V) V {
	if inst.Type == vec.Float32 {
		return single
	}
	return double
}
