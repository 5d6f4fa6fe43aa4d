package simd

import (
	"math"
	"testing"
)

// wide is the unevaluated sum of two float64, good to about 30 digits.
type wide struct{ high, low float64 }

// Go's constants are exact, so these differences are what float64 rounds away.
var (
	wideLn2 = wide{math.Ln2, math.Ln2 - 0x1.62e42fefa39efp-1}
	wideTau = wide{2 * math.Pi, 2*math.Pi - 0x1.921fb54442d18p+2}
)

func exactSum(x, y float64) wide {
	sum := x + y
	part := sum - x
	return wide{sum, (x - (sum - part)) + (y - part)}
}

func (x wide) plus(y float64) wide {
	sum := exactSum(x.high, y)
	return exactSum(sum.high, sum.low+x.low)
}

func (x wide) times(y wide) wide {
	product := float64(x.high * y.high) // the conversion forbids fusing
	return exactSum(product, math.FMA(x.high, y.high, -product)+(x.high*y.low+x.low*y.high))
}

func (x wide) over(y float64) wide {
	quotient := x.high / y
	return exactSum(quotient, (math.FMA(-quotient, y, x.high)+x.low)/y)
}

// wideExp returns 2^x − shift by Taylor's series, which the routines do not use as it is.
func wideExp(x, shift float64) wide {
	n := math.Round(x)
	r, series := wideLn2.times(wide{high: x - n}), wide{high: 1}
	for k := 20.0; k > 1; k-- {
		series = series.times(r).over(k).plus(1)
	}
	power := math.Ldexp(1, int(n))
	rest := exactSum(power, -shift)
	return series.times(r).times(wide{high: power}).plus(rest.high).plus(rest.low)
}

// wideCos returns cos(2π·turns) likewise.
func wideCos(turns float64) wide {
	angle, series := wideTau.times(wide{high: turns - math.Round(turns)}), wide{high: 1}
	square := angle.times(angle)
	for k := 40.0; k > 0; k -= 2 {
		series = series.times(square).over(-k * (k - 1)).plus(1)
	}
	return series
}

func TestReferenceExceedsFloat64(t *testing.T) {
	for name, root := range map[string]wide{"2^−½": wideExp(-0.5, 0), "cos(π/4)": wideCos(0.125), "cos(3π/4)": wideCos(7.375)} {
		if miss := root.times(root).plus(-0.5).high; !(math.Abs(miss) < 1e-28) {
			t.Errorf("the square of %s misses ½ by %g", name, miss)
		}
	}
}
