package vec

import (
	"encoding/binary"
	"math"
)

func (b Builder) shift(x Vec, left int) Vec { return b.apply(Inst{Op: OpShift, Imm: left}, x) }
func (b Builder) and(x, y Vec) Vec          { return b.apply(Inst{Op: OpAnd}, x, y) }
func (b Builder) or(x, y Vec) Vec           { return b.apply(Inst{Op: OpOr}, x, y) }

// Xor returns the bits in which x and y differ.
func (b Builder) Xor(x, y Vec) Vec { return b.apply(Inst{Op: OpXor}, x, y) }

// Abs returns |x|.
func (b Builder) Abs(x Vec) Vec { return b.and(x, b.constBits(1<<(8*b.Type.Size-1)-1)) }

// FlipSign returns −x where the sign bit of y is set, as it is in −0, and x elsewhere.
func (b Builder) FlipSign(x, y Vec) Vec { return b.Xor(x, b.signBit(y)) }

// PushSign shifts the bits of queue down by one, and puts the sign bit of x on top.
func (b Builder) PushSign(queue, x Vec) Vec {
	sign := b.signBit(x)
	return b.or(b.shift(queue, -1), sign)
}

func (b Builder) signBit(x Vec) Vec { return b.and(x, b.constBits(1<<(8*b.Type.Size-1))) }

// Decompose returns e and m with x = m·2^e and 1 ≤ m < 2, for a positive normal x.
func (b Builder) Decompose(x Vec) (e, m Vec) {
	// An integer in the lowest bits of 2^Fraction adds its value to it.
	magic := math.Ldexp(1, b.Type.Fraction)
	e = b.Sub(b.or(b.shift(x, -b.Type.Fraction), b.Const(magic)), b.Const(magic+float64(b.Type.Bias)))
	return e, b.or(b.and(x, b.constBits(1<<b.Type.Fraction-1)), b.Const(1))
}

// The rest take the lanes of a float32 builder as 32-bit words.

// Word returns n in every lane.
func (b Builder) Word(n uint32) Vec { return b.constBits(uint64(n)) }

// Counting returns n vectors whose lanes count up from 0.
func (b Builder) Counting(n int) Vec {
	var words []byte
	for i := range uint32(n * b.Lanes()) {
		words = binary.LittleEndian.AppendUint32(words, i)
	}
	return b.Load(b.table(words), n)
}

// AddWords returns x + y, wrapping around.
func (b Builder) AddWords(x, y Vec) Vec { return b.apply(Inst{Op: OpAddWords}, x, y) }

// Rotate returns x rotated left by n bits.
func (b Builder) Rotate(x Vec, n int) Vec { return b.or(b.shift(x, n), b.shift(x, n-32)) }

// Fraction returns the top 23 bits of x as a number in [0, 1).
func (b Builder) Fraction(x Vec) Vec {
	one := b.Const(1)
	return b.Sub(b.or(b.shift(x, Float32.Fraction-32), one), one)
}
