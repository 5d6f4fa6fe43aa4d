// Package routines describes each assembly routine once, for every element
// type and instruction set.
package routines

import (
	"slices"

	"github.com/fairkl/fairkl-go/gen/vec"
)

// Routine is a description, with the comment that its callers will read.
type Routine struct {
	Name  string
	Write func(vec.Builder)
	Doc   string
}

// All lists the routines in the order that a job uses them: pack, pair, map,
// consume. Each has a twin of the same name in internal/simd.
var All = slices.Concat(tileRoutines, kernelRoutines, featureRoutines, statisticRoutines, lowRankRoutines)

var tileRoutines = []Routine{
	{"PackRows", packRows, `
PackRows writes (src − shift)·scale as panels of Lanes rows, and adds each
row's squared length to norms. Entry (i, k) goes to
dst[(i/Lanes·src.Cols + k)·Lanes + i%Lanes]. src.Rows is a multiple of Lanes.`},
	{"PackColumns", packColumns, `
PackColumns writes the transpose of (src − shift)·scale in PackRows' layout,
padded with zeros, and adds each column's sum to sums, which is padded likewise.`},

	{"Dot", dot, `
Dot sets tile[i][j] to scale·(aᵢ·bⱼ) + (rowBias[i] + colBias[j]) for packed a
and b, or adds the first term to it if rowBias is empty. It works in whole
vectors and whole micro-tiles, so all arguments must be padded to Step.`},
	{"DotRow", dotRow, `
DotRow is Dot for a tile of one row, with a not packed. It gives the same bits.`},
	{"SquaredDistance", squaredDistance, `
SquaredDistance is Dot with ‖aᵢ − bⱼ‖² for aᵢ·bⱼ. It subtracts before squaring.`},

	{"Exp", exp, `
Exp sets dst to 2^min(src, 0) − shift, without cancelling near src = 0 if
shift is 1. Below floor the power is at most 2^floor, and it is exactly 0 if
floor is the exponent of the subnormal numbers.`},
	{"DistanceExp", distanceExp, `
DistanceExp is SquaredDistance without biases and then Exp, in one step, for a
depth from 1 to 4 and a negative scale. dst needs no padding.`},
	{"Cos", cos, `
Cos sets dst to amplitude·cos(2π·src). It returns NaN if src is not finite, or
nearly so, and otherwise 0.`},
	{"Power", power, `
Power sets dst to (center + src)^degree − center^degree, without cancelling.`},
	{"Offset", offset, `
Offset sets dst[i][j] to (src[i][j] − shift)·scale − (rowOffset[i] + colOffset[j]).`},
	{"Copy", copyEntries, `
Copy sets dst to src.`},
	{"Transpose", transpose, `
Transpose sets dst to the transpose of src. src.Rows is a multiple of Lanes.`},

	{"Uniform", uniform, `
Uniform fills dst, whose length is a multiple of 16, with fractions of 23 bits
from Threefry-2x32. schedule has the six pairs of words that are added before
every fourth of its 20 rounds and after the last. Element i adds i to the second.`},
	{"Normal", normal, `
Normal sets dst to scale·erfinv(2·src − 1 + 2⁻²⁴), for fractions from Uniform.`},

	{"Sum", sum, `
Sum adds every entry of src to total[0].`},
	{"ExpSum", expSum, `
ExpSum adds 2^src − shift, over every entry, to total[0]. floor is as in Exp,
but should be well above the subnormal numbers.`},
	{"Margins", margins, `
Margins adds each row's sum to rows and each column's to cols, which is padded
to whole vectors.`},
	{"Moments", moments, `
Moments is Margins for both k and l. It also adds Σk·l, Σk² and Σl² to products.`},
	{"Accumulate", accumulate, `
Accumulate adds every row of src to dst, in float64.`},
	{"MatVec", matVec, `
MatVec adds the product of a and the vector x to dst.`},
	{"VecMat", vecMat, `
VecMat adds the product of the vector x and a to dst.`},
	{"Extremes", extremes, `
Extremes returns the least and the greatest entry of src, which is not empty.
Both are NaN if any entry is NaN or infinite.`},
}

// unroll returns how many vectors a map works on at once, to hide the latency
// of a polynomial. In Exp each needs three registers, and one more where a
// coefficient cannot be shared.
func unroll(b vec.Builder) int {
	if b.Target.LoadStore {
		return b.Target.VectorRegisters / 5
	}
	return b.Target.VectorRegisters / 4
}
