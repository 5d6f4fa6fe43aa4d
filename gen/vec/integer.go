package vec

import "math/bits"

// Int is an integer or a pointer.
type Int struct{ *Value }

// At returns the address that is offset bytes past the pointer p.
func (p Int) At(offset int) Addr { return Addr{Base: p.Value, Offset: offset} }

func (b Builder) integer(op Op, imm int, args ...Int) Int {
	inst := Inst{Op: op, Imm: imm}
	for _, arg := range args {
		inst.Args = append(inst.Args, arg.Value)
	}
	return Int{b.define(false, inst)}
}

// Read returns the integer at addr.
func (b Builder) Read(addr Addr) Int { return Int{b.define(false, Inst{Op: OpIntRead, Addr: addr})} }

// Int returns a variable that starts as n.
func (b Builder) Int(n int) Int { return b.integer(OpIntConst, n) }

func (b Builder) address(addr Addr) Int {
	return Int{b.define(false, Inst{Op: OpIntAddress, Addr: addr})}
}

// Offset returns x + n.
func (b Builder) Offset(x Int, n int) Int { return b.address(x.At(n)) }

// Plus returns x + y.
func (b Builder) Plus(x, y Int) Int { return b.integer(OpIntAdd, 1, x, y) }

// Minus returns x − y.
func (b Builder) Minus(x, y Int) Int { return b.integer(OpIntSub, 0, x, y) }

// Index returns the pointer that is i elements past p.
func (b Builder) Index(p, i Int) Int { return b.integer(OpIntAdd, b.Type.Size, p, i) }

// Product returns x·y.
func (b Builder) Product(x, y Int) Int { return b.integer(OpIntMul, 0, x, y) }

// Times returns x·n for a power of two n.
func (b Builder) Times(x Int, n int) Int { return b.integer(OpIntShift, log2(n), x) }

// Quotient returns x/n for a power of two n.
func (b Builder) Quotient(x Int, n int) Int { return b.integer(OpIntShift, -log2(n), x) }

// Modulo returns x mod n for a power of two n.
func (b Builder) Modulo(x Int, n int) Int { return b.integer(OpIntAnd, n-1, x) }

// Assign makes the instruction that just produced x write to variable instead.
func (b Builder) Assign(variable, x Int) { x.definition.Dst = variable.Value }

// Advance adds n to each variable.
func (b Builder) Advance(n int, variables ...Int) {
	for _, v := range variables {
		b.Assign(v, b.Offset(v, n))
	}
}

// Ladder returns count pointers, step bytes apart, of which first is the first.
func (b Builder) Ladder(first, step Int, count int) []Int {
	pointers := []Int{first}
	for len(pointers) < count {
		pointers = append(pointers, b.Plus(pointers[len(pointers)-1], step))
	}
	return pointers
}

func log2(n int) int {
	if bits.OnesCount(uint(n)) != 1 {
		panic("vec: not a power of two")
	}
	return bits.TrailingZeros(uint(n))
}
