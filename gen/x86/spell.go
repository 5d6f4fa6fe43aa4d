package x86

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	isa "github.com/mmcloughlin/avo/x86"

	"github.com/fairkl/fairkl-go/gen/vec"
)

type emitter struct {
	*build.Context
	target vec.Target
	table  operand.Mem
}

type form func(...operand.Op) (*ir.Instruction, error)

var binaryForms = map[vec.Op][2]form{
	vec.OpAdd: {isa.VADDPS, isa.VADDPD},
	vec.OpSub: {isa.VSUBPS, isa.VSUBPD},
	vec.OpMul: {isa.VMULPS, isa.VMULPD},
	vec.OpDiv: {isa.VDIVPS, isa.VDIVPD},
	vec.OpMin: {isa.VMINPS, isa.VMINPD},
	vec.OpMax: {isa.VMAXPS, isa.VMAXPD},
	vec.OpAnd: {isa.VANDPS, isa.VANDPD},
	vec.OpOr:  {isa.VORPS, isa.VORPD},
	vec.OpXor: {isa.VXORPS, isa.VXORPD},

	vec.OpAddWords: {isa.VPADDD, isa.VPADDD},
}

// nearest rounds to the nearest integer and raises no precision exception.
const nearest = operand.U8(8)

func (e emitter) spell(inst *vec.Inst) {
	var args [3]operand.Op
	for i, arg := range inst.Args {
		args[i] = e.operand(arg)
	}
	dst, a, b, c := e.operand(inst.Dst), args[0], args[1], args[2]
	addr, label := e.memory(inst.Addr), operand.LabelRef(inst.Label)

	switch inst.Op {
	case vec.OpLabel:
		e.Label(inst.Label)
	case vec.OpJump:
		e.JMP(label)
	case vec.OpJumpBelow:
		e.CMPQ(a, operand.I32(inst.Imm))
		e.JL(label)
	case vec.OpJumpAtLeast:
		e.CMPQ(a, operand.I32(inst.Imm))
		e.JGE(label)

	case vec.OpIntRead:
		e.MOVQ(addr, dst)
	case vec.OpIntAddress:
		if addr.Base != dst {
			e.LEAQ(addr, dst)
		} else if addr.Disp != 0 {
			e.ADDQ(operand.I32(addr.Disp), dst)
		}
	case vec.OpIntConst:
		e.MOVQ(operand.I32(inst.Imm), dst)
	case vec.OpIntAdd:
		e.LEAQ(indexed(inst.Args[0], inst.Args[1], inst.Imm), dst)
	case vec.OpIntSub:
		e.SUBQ(b, e.inPlace(a, dst))
	case vec.OpIntMul:
		if b == dst {
			a, b = b, a
		}
		e.IMULQ(b, e.inPlace(a, dst))
	case vec.OpIntShift:
		if e.inPlace(a, dst); inst.Imm > 0 {
			e.SHLQ(operand.U8(inst.Imm), dst)
		} else if inst.Imm < 0 {
			e.SARQ(operand.U8(-inst.Imm), dst)
		}
	case vec.OpIntAnd:
		e.ANDQ(operand.I32(inst.Imm), e.inPlace(a, dst))

	case vec.OpPrefetch:
		e.PREFETCHT1(addr)
	case vec.OpLoad:
		e.VMOVUPS(addr, dst)
	case vec.OpBroadcast:
		pick(inst, e.VBROADCASTSS, e.VBROADCASTSD)(addr, dst)
	case vec.OpGather:
		e.gather(inst)
	case vec.OpStore:
		e.VMOVUPS(a, addr)
	case vec.OpStream:
		e.VMOVNTPS(a, addr)
	case vec.OpFence:
		e.SFENCE()
	case vec.OpStoreFirst:
		pick(inst, e.VMOVSS, e.VMOVSD)(vector(inst.Args[0], 16), addr)
	case vec.OpMask:
		pick(inst, e.VPMOVD2M, e.VPMOVQ2M)(a, tail)
	case vec.OpLoadMasked:
		if e.target.Masks {
			pick(inst, e.VMOVUPS_Z, e.VMOVUPD_Z)(addr, tail, dst)
		} else {
			e.VMASKMOVPS(addr, a, dst)
		}
	case vec.OpStoreMasked:
		if e.target.Masks {
			pick(inst, e.VMOVUPS, e.VMOVUPD)(a, tail, addr)
		} else {
			e.VMASKMOVPS(a, b, addr)
		}
	case vec.OpSelect:
		if e.target.Masks {
			pick(inst, e.VBLENDMPS, e.VBLENDMPD)(a, b, tail, dst)
		} else {
			e.VBLENDVPS(c, a, b, dst)
		}

	case vec.OpZero:
		low := vector(inst.Dst, 16)
		e.VXORPS(low, low, low)
	case vec.OpAdd, vec.OpSub, vec.OpMul, vec.OpDiv, vec.OpMin, vec.OpMax, vec.OpAnd, vec.OpOr, vec.OpXor, vec.OpAddWords:
		e.arithmetic(inst, binaryForms[inst.Op], b, a, dst)
	case vec.OpSqrt:
		pick(inst, e.VSQRTPS, e.VSQRTPD)(a, dst)
	case vec.OpMulAdd:
		e.mulAdd(inst, dst, a, b, c)
	case vec.OpShift:
		if inst.Imm < 0 {
			pick(inst, e.VPSRLD, e.VPSRLQ)(operand.U8(-inst.Imm), a, dst)
		} else {
			pick(inst, e.VPSLLD, e.VPSLLQ)(operand.U8(inst.Imm), a, dst)
		}
	case vec.OpRound:
		pick(inst, e.VROUNDPS, e.VROUNDPD)(nearest, a, dst)
	case vec.OpRemainder:
		pick(inst, e.VREDUCEPS, e.VREDUCEPD)(nearest, a, dst)
	case vec.OpScale:
		const greater = operand.U8(0x1e)
		pick(inst, e.VCMPPS, e.VCMPPD)(greater, c, a, normal)
		pick(inst, e.VSCALEFPS_Z, e.VSCALEFPD_Z)(a, b, normal, dst)
	case vec.OpZip:
		if inst.Imm == 0 {
			pick(inst, e.VUNPCKLPS, e.VUNPCKLPD)(b, a, dst)
		} else {
			pick(inst, e.VUNPCKHPS, e.VUNPCKHPD)(b, a, dst)
		}
	case vec.OpSwap:
		e.swap(inst.Imm, a, dst)
	case vec.OpWiden:
		e.widen(inst)
	default:
		panic(fmt.Sprint("x86: no spelling for operation ", inst.Op))
	}
}

// inPlace readies dst for a two-operand instruction on src.
func (e emitter) inPlace(src, dst operand.Op) operand.Op {
	if src != dst {
		e.MOVQ(src, dst)
	}
	return dst
}

// arithmetic emits an instruction whose first operand may be a folded load.
func (e emitter) arithmetic(inst *vec.Inst, forms [2]form, operands ...operand.Op) {
	spelled, err := pick(inst, forms[0], forms[1])(operands...)
	if err != nil {
		panic(err)
	}
	for _, arg := range inst.Args {
		if arg.Memory != nil && arg.Memory.Op == vec.OpBroadcast {
			spelled.Suffixes = []string{"BCST"}
		}
	}
	e.Instruction(spelled)
}

// mulAdd chooses the form of addend + x·y that overwrites what dst already holds.
func (e emitter) mulAdd(inst *vec.Inst, dst, addend, x, y operand.Op) {
	if y == dst {
		x, y = y, x
	}
	switch {
	case x != dst || addend == dst:
		if addend != dst {
			e.copyAddend(inst.Args[0], addend, dst)
		}
		e.arithmetic(&vec.Inst{Type: inst.Type, Args: inst.Args[1:]}, [2]form{isa.VFMADD231PS, isa.VFMADD231PD}, y, x, dst)
	case operand.IsMem(y):
		e.arithmetic(inst, [2]form{isa.VFMADD132PS, isa.VFMADD132PD}, y, addend, dst)
	default:
		e.arithmetic(inst, [2]form{isa.VFMADD213PS, isa.VFMADD213PD}, addend, y, dst)
	}
}

func (e emitter) copyAddend(v *vec.Value, src, dst operand.Op) {
	if v.Memory != nil && v.Memory.Op == vec.OpBroadcast {
		pick(v.Memory, e.VBROADCASTSS, e.VBROADCASTSD)(src, dst)
	} else {
		e.VMOVUPS(src, dst)
	}
}
