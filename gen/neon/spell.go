package neon

import (
	"fmt"
	"math/bits"

	"github.com/fairkl/fairkl-go/gen/vec"
)

func (e *emitter) spell(inst *vec.Inst) {
	var args [3]string
	for i, arg := range inst.Args {
		args[i] = name(arg)
	}
	dst, a, b, c := name(inst.Dst), args[0], args[1], args[2]
	lane, lanes := "S", "S4"
	if inst.Type == vec.Float64 {
		lane, lanes = "D", "D2"
	}

	switch inst.Op {
	case vec.OpLabel:
		e.mark(inst.Label)
	case vec.OpJump:
		e.line("B %s", inst.Label)
	case vec.OpJumpBelow:
		e.line("CMP $%d, %s", inst.Imm, a)
		e.line("BLT %s", inst.Label)
	case vec.OpJumpAtLeast:
		e.line("CMP $%d, %s", inst.Imm, a)
		e.line("BGE %s", inst.Label)

	case vec.OpIntRead:
		e.line("MOVD %s, %s", memory(inst.Addr), dst)
	case vec.OpIntAddress:
		e.line("ADD $%d, %s, %s", inst.Addr.Offset, base(inst.Addr), dst)
	case vec.OpIntConst:
		e.line("MOVD $%d, %s", inst.Imm, dst)
	case vec.OpIntAdd:
		e.line("ADD %s<<%d, %s, %s", b, bits.TrailingZeros(uint(inst.Imm)), a, dst)
	case vec.OpIntSub:
		e.line("SUB %s, %s, %s", b, a, dst)
	case vec.OpIntMul:
		e.line("MUL %s, %s, %s", b, a, dst)
	case vec.OpIntShift:
		if inst.Imm < 0 {
			e.line("ASR $%d, %s, %s", -inst.Imm, a, dst)
		} else {
			e.line("LSL $%d, %s, %s", inst.Imm, a, dst)
		}
	case vec.OpIntAnd:
		e.line("AND $%d, %s, %s", inst.Imm, a, dst)

	case vec.OpPrefetch:
		e.line("PRFM %s, PLDL2KEEP", memory(inst.Addr))
	case vec.OpLoad:
		e.line("FMOVQ %s, %s", memory(inst.Addr), scalar(inst.Dst))
	case vec.OpBroadcast:
		if inst.Addr.Param != "" {
			e.line("FMOV%s %s, %s", lane, memory(inst.Addr), scalar(inst.Dst))
			e.line("VDUP %s.%s[0], %[1]s.%[3]s", dst, lane, lanes)
		} else {
			e.line("VLD1R (%s), [%s.%s]", e.pointer(inst.Addr), dst, lanes)
		}
	case vec.OpGather:
		if inst.Imm == vec.GroupBytes {
			e.line("FMOVQ (%s), %s", a, scalar(inst.Dst))
			break
		}
		e.line("FMOV%s (%s), %s", lane, a, scalar(inst.Dst))
		e.line("ADD %s, %s, %s", b, a, scratchRegister)
		for i := 1; i < vec.GroupBytes/inst.Imm; i++ {
			e.line("VLD1.P (%s)(%s), %s.%s[%d]", scratchRegister, b, dst, lane, i)
		}
	case vec.OpFence:
	case vec.OpStore, vec.OpStream: // Arm cores notice by themselves that whole lines are written
		e.line("FMOVQ %s, %s", scalar(inst.Args[0]), memory(inst.Addr))
	case vec.OpStoreFirst:
		e.line("FMOV%s %s, %s", lane, scalar(inst.Args[0]), memory(inst.Addr))
	case vec.OpLoadMasked:
		e.line("FMOV%s %s, %s", lane, memory(inst.Addr), scalar(inst.Dst))
		e.laterLanes(inst, b, func(p string, i int) { e.line("VLD1 (%s), %s.%s[%d]", p, dst, lane, i) })
	case vec.OpStoreMasked:
		e.line("FMOV%s %s, %s", lane, scalar(inst.Args[0]), memory(inst.Addr))
		e.laterLanes(inst, c, func(p string, i int) { e.line("VST1 %s.%s[%d], (%s)", a, lane, i, p) })
	case vec.OpSelect:
		e.inPlace(inst)
		e.line("VBIF %s.B16, %s.B16, %s.B16", c, b, dst)

	case vec.OpZero:
		e.line("VMOVI $0, %s.B16", dst)
	case vec.OpAdd, vec.OpSub, vec.OpDistance, vec.OpMul, vec.OpDiv, vec.OpSqrt, vec.OpMin, vec.OpMax, vec.OpRound:
		e.lanewise(inst)
	case vec.OpMulAdd:
		if e.inPlace(inst); inst.Args[2].Vector != nil {
			e.mulAddLane(inst)
		} else {
			e.line("VFMLA %s.%[4]s, %[2]s.%[4]s, %[3]s.%[4]s", c, b, dst, lanes)
		}
	case vec.OpAnd:
		e.line("VAND %s.B16, %s.B16, %s.B16", b, a, dst)
	case vec.OpOr:
		e.line("VORR %s.B16, %s.B16, %s.B16", b, a, dst)
	case vec.OpXor:
		e.line("VEOR %s.B16, %s.B16, %s.B16", b, a, dst)
	case vec.OpAddWords:
		e.line("VADD %s.S4, %s.S4, %s.S4", b, a, dst)
	case vec.OpShift:
		if inst.Imm < 0 {
			e.line("VUSHR $%d, %s.%[4]s, %[3]s.%[4]s", -inst.Imm, a, dst, lanes)
		} else {
			e.line("VSHL $%d, %s.%[4]s, %[3]s.%[4]s", inst.Imm, a, dst, lanes)
		}
	case vec.OpSpread:
		e.line("VDUP %s.%s[%d], %s.%s", name(inst.Args[0].Vector), lane, inst.Args[0].Lane, dst, lanes)
	case vec.OpZip:
		e.line("VZIP%d %s.%[5]s, %[3]s.%[5]s, %[4]s.%[5]s", inst.Imm+1, b, a, dst, lanes)
	case vec.OpSwap:
		if inst.Imm == 8 {
			e.line("VEXT $8, %s.B16, %[1]s.B16, %s.B16", a, dst)
		} else {
			e.line("VREV64 %s.S4, %s.S4", a, dst)
		}
	case vec.OpWiden:
		e.widen(inst)
	default:
		panic(fmt.Sprint("neon: no spelling for operation ", inst.Op))
	}
}

// inPlace readies the destination of an instruction that overwrites its first argument.
func (e *emitter) inPlace(inst *vec.Inst) {
	if inst.Dst.Register == inst.Args[0].Register {
		return
	}
	for _, arg := range inst.Args[1:] {
		if arg.Vector == nil && arg.Register == inst.Dst.Register {
			panic("neon: the result would overwrite a later argument")
		}
	}
	e.line("VMOV %s.B16, %s.B16", name(inst.Args[0]), name(inst.Dst))
}

// laterLanes moves lanes 1 to count−1 one by one, since NEON has no masked moves.
func (e *emitter) laterLanes(inst *vec.Inst, count string, move func(pointer string, lane int)) {
	most := Target.VectorBytes/inst.Type.Size - 1
	if most == 1 {
		return
	}
	e.labels++
	done, addr := fmt.Sprint("moved", e.labels), inst.Addr
	for lane := 1; lane < most; lane++ {
		e.line("CMP $%d, %s", lane, count)
		e.line("BLE %s", done)
		addr.Offset += inst.Type.Size
		move(e.pointer(addr), lane)
	}
	e.mark(done)
}
