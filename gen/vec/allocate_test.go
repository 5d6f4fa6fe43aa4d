package vec

import (
	"fmt"
	"strings"
	"testing"
)

var (
	plain     = Target{Name: "plain", VectorBytes: 32, VectorRegisters: 4, IntRegisters: 4}
	masked    = Target{Name: "masked", VectorBytes: 64, VectorRegisters: 4, IntRegisters: 4, Masks: true}
	loadStore = Target{Name: "loadStore", VectorBytes: 16, VectorRegisters: 4, IntRegisters: 4, LoadStore: true}
)

// build records a routine that is given a pointer.
func build(target Target, write func(b Builder, p Int)) *Program {
	return Build("routine", target, Float32, func(b Builder) { write(b, b.SliceParam("x").Start()) })
}

func TestRegisterSharing(t *testing.T) {
	for _, test := range []struct {
		name   string
		target Target
		shared bool
		write  func(b Builder, p Int) (x, y *Value)
	}{
		{"live values", plain, false, func(b Builder, p Int) (_, _ *Value) {
			x, y := b.Zero(), b.Zero()
			b.Store(p.At(0), append(x, y...))
			return x[0], y[0]
		}},
		{"a dead value and a new one", plain, true, func(b Builder, p Int) (_, _ *Value) {
			x := b.Zero()
			b.Store(p.At(0), x)
			return x[0], b.Zero()[0]
		}},
		{"a result and an input at its last use", plain, true, func(b Builder, p Int) (_, _ *Value) {
			kept, x := b.Zero(), b.Zero()
			sum := b.Add(kept, x)
			b.Store(p.At(0), kept)
			return x[0], sum[0]
		}},
		{"a value from before a loop and one made after its last use there", plain, false, func(b Builder, p Int) (x, y *Value) {
			outer := b.Zero()
			b.While(p, 1, func() {
				b.While(p, 2, func() { b.Store(p.At(0), outer) })
				y = b.Zero()[0]
			})
			return outer[0], y
		}},
		{"two values that live within one turn", plain, true, func(b Builder, p Int) (x, y *Value) {
			b.While(p, 1, func() { x, y = b.Zero()[0], b.Zero()[0] })
			return x, y
		}},
		{"the pointer of a folded load and a later integer", masked, false, func(b Builder, p Int) (_, _ *Value) {
			// Nothing but the folded operand holds p beyond the load.
			zero, x := b.Zero(), b.Load(p.At(0), 1)
			gathered := b.define(true, Inst{Op: OpGather, Temps: []*Value{{}}})
			b.Add(zero, x)
			return p.Value, gathered.definition.Temps[0]
		}},
		{"a vector whose lane is yet to be used and a new one", loadStore, false, func(b Builder, p Int) (_, _ *Value) {
			lane, x := b.Elements(p.At(0), true)(1), b.Zero()
			b.MulAdd(x, lane, x)
			return lane[0].Vector, x[0]
		}},
		{"a result and a factor, where only the addend can be overwritten", loadStore, false, func(b Builder, p Int) (_, _ *Value) {
			factor, addend := b.Zero(), b.Zero()
			sum := b.MulAdd(factor, factor, addend)
			b.Store(p.At(0), addend)
			return factor[0], sum[0]
		}},
		{"a difference and what is subtracted", plain, false, func(b Builder, p Int) (_, _ *Value) {
			n := b.Int(1)
			difference := b.Minus(p, n)
			b.Store(p.At(0), b.Zero())
			return n.Value, difference.Value
		}},
	} {
		var x, y *Value
		build(test.target, func(b Builder, p Int) { x, y = test.write(b, p) })
		if (x.Register == y.Register) != test.shared {
			t.Errorf("%s: registers %d and %d", test.name, x.Register, y.Register)
		}
	}
}

func TestRunningOutOfRegistersIsRefused(t *testing.T) {
	for n, refused := range map[int]bool{plain.VectorRegisters: false, plain.VectorRegisters + 1: true} {
		func() {
			defer func() {
				if message := fmt.Sprint(recover()); strings.Contains(message, "routine runs out of registers on plain") != refused {
					t.Errorf("%d live vectors: %s", n, message)
				}
			}()
			build(plain, func(b Builder, p Int) { b.Store(p.At(0), Repeat(n, b.Zero)) })
		}()
	}
}
