package routines

// All lists the routines in the order that a job uses them: pack, pair, map,
// consume, solve. Each has a twin of the same name in internal/simd.
var All = []Routine{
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
	{"AbsoluteDistance", absoluteDistance, `
AbsoluteDistance is Dot with ‖aᵢ − bⱼ‖₁ for aᵢ·bⱼ.`},
	{"Inner", inner, `
Inner adds aᵢ·bⱼ to dst[i·stride + j], for rows that are not packed. That suits
few long rows. Their length is a multiple of Lanes.`},
	{"Spread", spread, `
Spread returns the sum of the squares of ((x − origin) − rest)·scale.`},

	{"Exp", exp, `
Exp sets dst to 2^min(src, 0) − shift, without cancelling near src = 0 if
shift is 1. Below floor the power is at most 2^floor, and it is exactly 0 if
floor is the exponent of the subnormal numbers.`},
	{"DistanceExp", distanceExp, `
DistanceExp is SquaredDistance without biases and then Exp, in one step, for a
depth from 1 to 4 and a negative scale. dst needs no padding.`},
	{"Exponential", exponential, `
Exponential sets dst to amplitude·(2^(scale·src) − shift), with floor as in Exp.
The result is not finite if src is not, or if the power overflows or nearly so.`},
	{"Matern", matern, `
Matern sets dst to (1 + ln 2·t·(linear + quadratic·t))·2^−t − shift, for
t = scale·√src, without cancelling near t = 0 if shift is 1. linear is 0 or 1,
and floor is as in Exp.`},
	{"Arcsine", arcsine, `
Arcsine sets dst to 1 − 2θ/π − shift, for the angle θ between unit vectors with
near = ‖u − v‖² and far = ‖u + v‖². Any far from ¼ up gives the same result.`},
	{"ReluLayer", reluLayer, `
ReluLayer takes near, as in Arcsine, and the neural tangent kernel of two unit
vectors through one wide layer of ReLUs, in place.`},
	{"Cos", cos, `
Cos sets dst to amplitude·cos(2π·src). It returns NaN if src is not finite, or
nearly so, and otherwise 0.`},
	{"Wave", wave, `
Wave is Cos of src[j]·frequencies[j] + phase, for each j of dst.`},
	{"Sign", sign, `
Sign sets dst to amplitude·sign(src), for an amplitude from 0 to 1 and with
sign(0) = 0. It returns what Cos does.`},
	{"Power", power, `
Power sets dst to (center + src)^degree − center^degree, without cancelling.`},
	{"Bilinear", bilinear, `
Bilinear sets dst to ofBoth·k·l + ofK·k + ofL·l − shift, entry by entry.`},
	{"Offset", offset, `
Offset sets dst[i][j] to (src[i][j] − shift)·scale − (rowOffset[i] + colOffset[j]).`},
	{"StreamOffset", streamOffset, `
StreamOffset is Offset for a dst that is too large for the caches, and passes them
by. It has at least Lanes columns, and its entries are aligned as Go aligns them.`},
	{"Weigh", weigh, `
Weigh sets w[i][j] to (wScale·w[i][j] + kScale·k[i][j] − (rowOffset[i] + colOffset[j]))
times max(slope[i][j] + shift, least).`},

	{"Copy", copyEntries, `
Copy sets dst to src.`},
	{"Transpose", transpose, `
Transpose sets dst to the transpose of src. src.Rows is a multiple of Lanes.`},
	{"Hadamard", hadamard, `
Hadamard sets each row of dst to the Walsh–Hadamard transform, not normalised, of
that of src times that of signs. dst gives the shape, and may be src. Its width is
a power of two, and at least 128. Every back end gives the same bits.`},
	{"Recurrence", recurrence, `
Recurrence fills the rows of dst after the first two, for each k in alpha: row
k + 2 is alpha[k]·x·(row k + 1) + beta[k]·(row k), entry by entry.`},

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
	{"ShiftedMoments", shiftedMoments, `
ShiftedMoments is Moments of k − kShift and l − lShift, for tiles of matrices in memory.`},
	{"Accumulate", accumulate, `
Accumulate adds every row of src to dst, in float64.`},
	{"SubtractSquares", subtractSquares, `
SubtractSquares takes the squares of every row of src from dst.`},
	{"MatVec", matVec, `
MatVec adds the product of a and the vector x to dst.`},
	{"VecMat", vecMat, `
VecMat adds the product of the vector x and a to dst.`},
	{"Blend", blend, `
Blend adds Σⱼ w[i][j]·bⱼ to aSums' vector i and, unless bSums is empty,
Σᵢ w[i][j]·aᵢ to bSums' vector j. Each slice is a panel in PackColumns' layout.`},
	{"Attract", attract, `
Attract is Blend with bⱼ − aᵢ for bⱼ, and aᵢ − bⱼ for aᵢ. It subtracts before multiplying.`},
	{"Compare", compare, `
Compare sets bit i of below[j] to whether src[i][j] < limit, and of above[j] to whether
src[i][j] > limit. src has a row for each bit of T, and no NaN or −0. limit is finite.`},
	{"Extremes", extremes, `
Extremes returns the least and the greatest entry of src, which is not empty.
Both are NaN if any entry is NaN or infinite.`},

	{"MatMul", matMul, `
MatMul adds the product of a and b to dst. Nothing is packed or padded.`},
	{"MatVecMat", matVecMat, `
MatVecMat is MatVec(rows, a, y) and VecMat(cols, x, a), for one reading of a.`},
	{"RowDots", rowDots, `
RowDots sets dst[i] to aᵢ·bᵢ, for each row of a.`},
	{"MixRows", mixRows, `
MixRows sets dst[i][j] to ofDst[i]·dst[i][j] + ofSrc[i]·src[i][j].`},
	{"Asymmetry", asymmetry, `
Asymmetry returns the greatest |a[i][j] − mirror[j][i]|, or NaN if their sum is
not finite. a.Cols is a multiple of Lanes.`},

	{"Forward", forward, `
Forward turns tile into u⁻ᵀ·tile, for the upper triangle of u. tile.Rows is a
multiple of 4, and its rows are padded to whole vectors.`},
	{"Backward", backward, `
Backward is Forward for u⁻¹·tile.`},
	{"Factor", factor, `
Factor turns the upper triangle of u, which is padded like Forward's tile, into its
Cholesky factor. The diagonal goes to roots, and is NaN or 0 at the first row
without a positive pivot. In u, it and what lies below it end up arbitrary.`},
}
