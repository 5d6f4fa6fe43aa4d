package vec

import (
	"fmt"
	"slices"
)

// holder returns the value whose register must be live for v to be read.
func (v *Value) holder() *Value {
	switch {
	case v.Memory != nil:
		return v.Memory.Addr.Base
	case v.Vector != nil:
		return v.Vector
	}
	return v
}

// values lists what needs a register during inst.
func (inst *Inst) values() []*Value {
	all := append([]*Value{inst.Dst, inst.Addr.Base}, inst.Temps...)
	for _, arg := range inst.Args {
		all = append(all, arg.holder())
	}
	return slices.DeleteFunc(all, func(v *Value) bool { return v == nil })
}

// lastUses returns the index of the last instruction that needs each value.
func (b Builder) lastUses() map[*Value]int {
	first, last, labels := map[*Value]int{}, map[*Value]int{}, map[string]int{}
	for i, inst := range b.Insts {
		for _, v := range inst.values() {
			if _, seen := first[v]; !seen {
				first[v] = i
			}
			last[v] = i
		}
		if inst.Op == OpLabel {
			labels[inst.Label] = i
		} else if top, backward := labels[inst.Label]; backward {
			// What enters a loop and is used there must survive every turn.
			for v := range first {
				if first[v] < top && last[v] > top {
					last[v] = i
				}
			}
		}
	}
	return last
}

// allocate assigns registers by linear scan. It never spills: a routine that
// runs out of registers is a mistake to mend in the routine.
func (b Builder) allocate() {
	last := b.lastUses()
	owners := map[bool][]*Value{
		false: make([]*Value, b.Target.IntRegisters),
		true:  make([]*Value, b.Target.VectorRegisters),
	}
	for i, inst := range b.Insts {
		for _, v := range append(slices.Clone(inst.Temps), inst.Dst) {
			if v == nil || slices.Contains(owners[v.IsVector], v) {
				continue
			}
			file := owners[v.IsVector]
			v.Register = slices.IndexFunc(file, func(owner *Value) bool { return owner == nil || last[owner] < i })
			for _, donor := range b.overwritable(inst) {
				if donor != nil && donor.holder() == donor && donor.IsVector == v.IsVector && last[donor] == i {
					v.Register = donor.Register
					break
				}
			}
			if v.Register < 0 {
				panic(fmt.Sprintf("vec: %s runs out of registers on %s", b.Name, b.Target.Name))
			}
			file[v.Register] = v
		}
	}
}

// overwritable lists, best first, the inputs whose register may take inst's result.
func (b Builder) overwritable(inst *Inst) []*Value {
	switch {
	case inst.Op == OpGather, inst.Op == OpLoadMasked:
		return nil
	case inst.Op == OpIntSub, b.Target.LoadStore && (inst.Op == OpMulAdd || inst.Op == OpSelect):
		return inst.Args[:1]
	}
	return append(slices.Clone(inst.Args), inst.Addr.Base)
}
