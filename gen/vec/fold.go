package vec

import "slices"

// foldLoads turns a load with one use into that instruction's memory operand,
// which on x86 saves a register and a slot in the front end.
func (b Builder) foldLoads() {
	mentions := map[*Value]int{}
	for _, inst := range b.Insts {
		for _, v := range inst.values() {
			mentions[v]++
		}
	}
	pending := map[*Value]bool{} // loaded since memory or an address last changed
	for _, inst := range b.Insts {
		switch inst.Op {
		case OpLoad, OpBroadcast:
			embeddable := inst.Op == OpLoad || b.Target.Masks && inst.Addr.Param == ""
			pending[inst.Dst] = embeddable && mentions[inst.Dst] == 2
		case OpAdd, OpSub, OpMul, OpMulAdd, OpMin, OpMax, OpAnd:
			if last := inst.Args[len(inst.Args)-1]; pending[last] {
				last.Memory = last.definition
			} else if addend := inst.Args[0]; inst.Op == OpMulAdd && pending[addend] {
				addend.Memory = addend.definition
			}
		default:
			if inst.Dst == nil || !inst.Dst.IsVector {
				clear(pending)
			}
		}
	}
	b.Insts = slices.DeleteFunc(b.Insts, func(inst *Inst) bool { return inst.Dst != nil && inst.Dst.Memory != nil })
}
