package vec

import (
	"slices"
	"testing"
)

func TestLoadFolding(t *testing.T) {
	type source func(b Builder, p Int) Vec
	var (
		load      source = func(b Builder, p Int) Vec { return b.Load(p.At(0), 1) }
		broadcast source = func(b Builder, p Int) Vec { return b.Broadcast(p.At(0)) }
		parameter source = func(b Builder, _ Int) Vec { return b.Broadcast(b.ScalarParam("scale")) }
	)
	add := func(b Builder, _ Int, x Vec) { b.Add(b.Zero(), x) }
	for _, test := range []struct {
		name   string
		target Target
		source source
		use    func(b Builder, p Int, x Vec)
		folded bool
	}{
		{"the last operand", plain, load, add, true},
		{"a factor", plain, load, func(b Builder, _ Int, x Vec) { b.MulAdd(b.Zero(), x, b.Zero()) }, true},
		{"an addend", plain, load, func(b Builder, _ Int, x Vec) { b.MulAdd(b.Zero(), b.Zero(), x) }, true},
		{"an addend beside a folded factor", plain, load, func(b Builder, p Int, x Vec) { b.MulAdd(b.Zero(), load(b, p), x) }, false},
		{"the first operand", plain, load, func(b Builder, _ Int, x Vec) { b.Sub(x, b.Zero()) }, false},
		{"two uses", plain, load, func(b Builder, p Int, x Vec) { add(b, p, x); add(b, p, x) }, false},
		{"across a store", plain, load, func(b Builder, p Int, x Vec) { b.Store(p.At(0), b.Zero()); add(b, p, x) }, false},
		{"across a change of pointer", plain, load, func(b Builder, p Int, x Vec) { b.Advance(4, p); add(b, p, x) }, false},
		{"into a loop", plain, load, func(b Builder, p Int, x Vec) { b.While(p, 1, func() { add(b, p, x) }) }, false},
		{"without memory operands", loadStore, load, add, false},
		{"a broadcast", masked, broadcast, add, true},
		{"a broadcast that cannot be embedded", plain, broadcast, add, false},
		{"a broadcast of a parameter", masked, parameter, add, false},
	} {
		var x *Value
		program := build(test.target, func(b Builder, p Int) {
			loaded := test.source(b, p)
			test.use(b, p, loaded)
			x = loaded[0]
		})
		if folded, kept := x.Memory != nil, slices.Contains(program.Insts, x.definition); folded != test.folded || kept == folded {
			t.Errorf("%s: folded is %v, and the load's being kept is %v", test.name, folded, kept)
		}
	}
}
