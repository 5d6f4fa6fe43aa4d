package routines

import (
	"math"
	"math/big"

	"github.com/fairkl/fairkl-go/gen/vec"
)

func exp(b vec.Builder) {
	dst, src := b.MatrixParam("dst"), b.MatrixParam("src")
	shiftedExp := shiftedExp(b, false)
	mapping(b, unroll(b), dst, src, func(x vec.Vec) vec.Vec { return shiftedExp(b.Min(x, b.Zero())) })
}

func expSum(b vec.Builder) {
	total, src := b.DoublesParam("total"), b.MatrixParam("src")
	summing(b, total, src, shiftedExp(b, true))
}

// With so few columns, a micro-kernel spends more on its tile than on its sums.
func distanceExp(b vec.Builder) {
	dst, left, right := b.MatrixParam("dst"), b.SliceParam("a"), b.SliceParam("b")
	depthParam, scale := b.IntParam("depth"), b.Broadcast(b.ScalarParam("scale"))
	shiftedExp, size := shiftedExp(b, false), b.Target.VectorBytes
	b.Switch(b.Read(depthParam), 1, 4, func(depth int) {
		b.Each(dst.Rows, func(row vec.Int) {
			out, x, panels := dst.Row(row), packedRow(b, left, row, b.Lanes(), depthParam), right.Start()
			b.Sweep(dst.Cols, unroll(b), []vec.Int{out}, func(s vec.Span) {
				var sum vec.Vec
				for k := range depth {
					var difference vec.Vec
					element := b.Broadcast(x.At(k * size))
					for j := range s.Vectors {
						difference = append(difference, b.Sub(element, b.Load(panels.At((j*depth+k)*size), 1))...)
					}
					if k == 0 {
						sum = b.Mul(difference, difference)
					} else {
						sum = b.MulAdd(difference, difference, sum)
					}
				}
				prefetchNextTile(b, s, out)
				s.Store(out, shiftedExp(b.Mul(sum, scale)))
				b.Advance(s.Vectors*depth*size, panels)
			})
		})
	})
}

// shiftedExp declares the parameters floor and shift, and returns the function
// 2^x − shift. With x = n + r it is 2ⁿ·r·q(r) + (2ⁿ − shift), in which nothing
// cancels after rounding. Taking 2ⁿ·r first is quicker, but needs a high floor
// to stay clear of the subnormal numbers.
func shiftedExp(b vec.Builder, highFloor bool) func(x vec.Vec) vec.Vec {
	floor, shift := b.Broadcast(b.ScalarParam("floor")), b.Broadcast(b.ScalarParam("shift"))
	q := expCoefficients(b.Type)
	return func(x vec.Vec) vec.Vec {
		power, r := b.Split(x, floor)
		if highFloor {
			return b.MulAdd(b.Polynomial(r, q), b.Mul(power, r), b.Sub(power, shift))
		}
		return b.MulAdd(b.Mul(b.Polynomial(r, q), r), power, b.Sub(power, shift))
	}
}

// expCoefficients approximates q(r) = (2^r − 1)/r for |r| ≤ ½.
func expCoefficients(t vec.Type) []float64 {
	terms := map[vec.Type]int{vec.Float32: 5, vec.Float64: 11}[t]
	return economize(taylor(math.Ln2)[1:], big.NewRat(1, 2), terms)
}
