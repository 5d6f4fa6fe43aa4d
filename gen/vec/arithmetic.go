package vec

import (
	"math"
	"slices"
)

// Vec is a bundle of vectors. An operation applies to each of them, and a
// bundle of one goes with all of a longer one. A formula therefore reads as if
// on one number, while each of its steps is emitted across the whole bundle,
// which is the order that keeps the pipelines full.
type Vec []*Value

func (b Builder) apply(inst Inst, args ...Vec) Vec {
	out := make(Vec, len(slices.MaxFunc(args, func(x, y Vec) int { return len(x) - len(y) })))
	for i := range out {
		inst.Args = nil
		for _, arg := range args {
			inst.Args = append(inst.Args, arg[i%len(arg)])
		}
		out[i] = b.define(true, inst)
	}
	return out
}

// Repeat bundles the results of n calls of next.
func Repeat(n int, next func() Vec) Vec {
	var out Vec
	for range n {
		out = append(out, next()...)
	}
	return out
}

// Set makes the instructions that just produced x write to variable instead.
func (b Builder) Set(variable, x Vec) {
	for i, v := range x {
		v.definition.Dst = variable[i]
	}
}

// Zero returns a vector of zeros.
func (b Builder) Zero() Vec { return Vec{b.define(true, Inst{Op: OpZero})} }

// Add returns x + y.
func (b Builder) Add(x, y Vec) Vec { return b.apply(Inst{Op: OpAdd}, x, y) }

// Sub returns x − y.
func (b Builder) Sub(x, y Vec) Vec { return b.apply(Inst{Op: OpSub}, x, y) }

// Distance returns |x − y|.
func (b Builder) Distance(x, y Vec) Vec {
	if b.Target.LoadStore {
		return b.apply(Inst{Op: OpDistance}, x, y)
	}
	return b.Abs(b.Sub(x, y))
}

// Mul returns x·y.
func (b Builder) Mul(x, y Vec) Vec { return b.apply(Inst{Op: OpMul}, x, y) }

// Div returns x/y.
func (b Builder) Div(x, y Vec) Vec { return b.apply(Inst{Op: OpDiv}, x, y) }

// Sqrt returns √x.
func (b Builder) Sqrt(x Vec) Vec { return b.apply(Inst{Op: OpSqrt}, x) }

// MulAdd returns x·y + z, rounded once.
func (b Builder) MulAdd(x, y, z Vec) Vec { return b.apply(Inst{Op: OpMulAdd}, z, x, y) }

// Min returns the smaller of x and y. What NaN gives differs between targets.
func (b Builder) Min(x, y Vec) Vec { return b.apply(Inst{Op: OpMin}, x, y) }

// Max returns the larger of x and y. What NaN gives differs between targets.
func (b Builder) Max(x, y Vec) Vec { return b.apply(Inst{Op: OpMax}, x, y) }

// Remainder returns x less the nearest integer, exactly.
func (b Builder) Remainder(x Vec) Vec {
	if b.Target.Masks {
		return b.apply(Inst{Op: OpRemainder}, x)
	}
	return b.Sub(x, b.apply(Inst{Op: OpRound}, x))
}

// Split returns 2ⁿ and x − n for the integer n nearest to x. At or below floor,
// the power is at most 2^floor, and it is 0 if floor is −Type.Bias.
func (b Builder) Split(x, floor Vec) (power, remainder Vec) {
	if b.Target.Masks {
		remainder = b.Remainder(x)
		return b.apply(Inst{Op: OpScale}, b.Sub(x, remainder), b.Const(1), floor), remainder
	}
	// Adding this leaves n + bias in the lowest bits, one shift from being 2ⁿ.
	x = b.Max(x, floor)
	magic := b.Const(math.Ldexp(1.5, b.Type.Fraction) + float64(b.Type.Bias))
	biased := b.Add(x, magic)
	remainder = b.Sub(x, b.Sub(biased, magic))
	return b.shift(biased, b.Type.Fraction), remainder
}

// Polynomial returns c[0] + c[1]·x + c[2]·x² + … by Horner's rule.
func (b Builder) Polynomial(x Vec, c []float64) Vec {
	// What MulAdd overwrites is loaded once per vector: cheaper than a copy.
	coefficient := func(i int, overwritten bool) Vec {
		if !overwritten {
			return b.Const(c[i])
		}
		return Repeat(len(x), func() Vec { return b.Const(c[i]) })
	}
	sum := coefficient(len(c)-1, !b.Target.LoadStore)
	for i := len(c) - 2; i >= 0; i-- {
		sum = b.MulAdd(sum, x, coefficient(i, b.Target.LoadStore))
	}
	return sum
}

// Merge combines a bundle into one vector, pairwise.
func Merge(combine func(x, y Vec) Vec, x Vec) Vec {
	if len(x) == 1 {
		return x
	}
	return combine(Merge(combine, x[:len(x)/2]), Merge(combine, x[len(x)/2:]))
}

// Fold combines all lanes of a bundle, pairwise, and has the result in each.
func (b Builder) Fold(combine func(x, y Vec) Vec, x Vec) Vec {
	x = Merge(combine, x)
	for distance := b.Lanes() / 2; distance >= 1; distance /= 2 {
		x = combine(x, b.Exchange(x, distance))
	}
	return x
}

// Exchange gives lane i the value of lane i XOR distance, for a power of two below Lanes.
func (b Builder) Exchange(x Vec, distance int) Vec {
	if log2(distance) >= log2(b.Lanes()) {
		panic("vec: an exchange cannot leave its vector")
	}
	return b.apply(Inst{Op: OpSwap, Imm: distance * b.Type.Size}, x)
}

// Widen returns the lanes of x as float64, in order.
func (b Builder) Widen(x Vec) Vec {
	if b.Type == Float64 {
		return x
	}
	var out Vec
	for i := range x {
		out = slices.Concat(out, b.widenHalf(x[i:i+1], 0), b.widenHalf(x[i:i+1], 1))
	}
	return out
}

func (b Builder) widenHalf(x Vec, half int) Vec { return b.apply(Inst{Op: OpWiden, Imm: half}, x) }
