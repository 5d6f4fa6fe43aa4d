package x86

import (
	"github.com/mmcloughlin/avo/operand"

	"github.com/fairkl/fairkl-go/gen/vec"
)

// gather inserts piece after piece from memory, which beats VGATHER on most processors.
func (e emitter) gather(inst *vec.Inst) {
	base, step, cursor := inst.Args[0], inst.Args[1], inst.Temps[0]
	taken := 0
	next := func() operand.Mem {
		// An address reaches two steps ahead, so the cursor moves every third piece.
		if taken == 3 {
			e.LEAQ(indexed(base, step, 2), e.operand(cursor))
			base, taken = cursor, 1
		}
		if taken++; taken == 1 {
			return e.memory(vec.Addr{Base: base})
		}
		return indexed(base, step, taken-1)
	}
	group := func(into *vec.Value) operand.Op {
		x := vector(into, vec.GroupBytes)
		switch inst.Imm {
		case 4:
			e.VMOVSS(next(), x)
			for lane := 1; lane < 4; lane++ {
				e.VINSERTPS(operand.U8(lane<<4), next(), x, x)
			}
		case 8:
			e.VMOVSD(next(), x)
			e.VMOVHPD(next(), x, x)
		default:
			return next()
		}
		return x
	}

	dst := e.operand(inst.Dst)
	if first := group(inst.Dst); operand.IsMem(first) {
		e.VMOVUPS(first, vector(inst.Dst, vec.GroupBytes))
	}
	for i := 1; i < e.target.VectorBytes/vec.GroupBytes; i++ {
		if piece := group(inst.Temps[1]); e.target.Masks {
			e.VINSERTF32X4(operand.U8(i), piece, dst, dst)
		} else {
			e.VINSERTF128(operand.U8(i), piece, dst, dst)
		}
	}
}

func (e emitter) swap(size int, src, dst operand.Op) {
	const halves, neighbours = operand.U8(0b01_00_11_10), operand.U8(0b10_11_00_01)
	switch {
	case size == 32:
		e.VSHUFF64X2(halves, src, src, dst)
	case size == 16 && e.target.Masks:
		e.VSHUFF64X2(neighbours, src, src, dst)
	case size == 16:
		e.VPERM2F128(operand.U8(1), src, src, dst)
	case size == 8:
		e.VSHUFPS(halves, src, src, dst)
	default:
		e.VSHUFPS(neighbours, src, src, dst)
	}
}

func (e emitter) widen(inst *vec.Inst) {
	halfBytes := e.target.VectorBytes / 2
	half := vector(inst.Args[0], halfBytes)
	if inst.Imm == 1 {
		half = vector(inst.Dst, halfBytes)
		if src := e.operand(inst.Args[0]); e.target.Masks {
			e.VEXTRACTF32X8(operand.U8(1), src, half)
		} else {
			e.VEXTRACTF128(operand.U8(1), src, half)
		}
	}
	e.VCVTPS2PD(half, e.operand(inst.Dst))
}
