// Package gopeer is what an expert would build on Go's other numerical
// libraries: each one's best product and best exp, on tiles that stay in cache,
// with symmetry used and all threads busy.
package gopeer

import (
	"math"
	"slices"

	"github.com/tphakala/simd/f32"
	"github.com/tphakala/simd/f64"
	"github.com/viterin/vek"
	"github.com/viterin/vek/vek32"
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"

	"github.com/fairkl/fairkl-go/internal/dense"
)

// Modules gives the module of each peer.
var Modules = map[string]string{
	"gonum": "gonum.org/v1/gonum",
	"vek":   "github.com/viterin/vek",
	"simd":  "github.com/tphakala/simd",
}

// Library is the routines of one peer. Where it lacks one, a loop stands in.
type Library[F dense.Float] struct {
	times    func(b dense.Matrix[F]) multiplier[F]
	exp, cos func(x []F)
	dot      func(x, y []F) F
	sum      func(x []F) F
	add      func(dst, x []F)
	shift    func(dst []F, c F)
	scale    func(dst []F, c F)
}

// multiplier sets dst to abᵀ for the b that it was prepared from. All three are contiguous.
type multiplier[F dense.Float] func(dst, a dense.Matrix[F])

// Open returns the peer with one of the names in Modules.
func Open[F dense.Float](name string) Library[F] {
	return dense.Pick[F, any](singles[name], doubles[name]).(Library[F])
}

var singles = map[string]Library[float32]{
	"gonum": {
		times: gemm(func(t blas.Transpose, dst, a, b dense.Matrix[float32]) {
			blas32.Gemm(blas.NoTrans, t, 1, general32(a), general32(b), 0, general32(dst))
		}),
		exp: expLoop[float32], cos: cosLoop[float32], sum: sumLoop[float32], shift: shiftLoop[float32],
		dot:   func(x, y []float32) float32 { return blas32.Implementation().Sdot(len(x), x, 1, y, 1) },
		add:   func(dst, x []float32) { blas32.Implementation().Saxpy(len(x), 1, x, 1, dst, 1) },
		scale: func(dst []float32, c float32) { blas32.Implementation().Sscal(len(dst), c, dst, 1) },
	},
	"vek": {
		times: matMul(vek32.MatMul_Into), exp: vek32.Exp_Inplace, cos: vek32.Cos_Inplace, dot: vek32.Dot, sum: vek32.Sum,
		add: vek32.Add_Inplace, shift: vek32.AddNumber_Inplace, scale: vek32.MulNumber_Inplace,
	},
	"simd": {
		times: byDepth(rowSums(f32.AddScaled), dotBatches(f32.DotProductBatch)),
		exp:   f32.ExpInPlace, cos: cosLoop[float32], dot: f32.DotProduct, sum: f32.Sum,
		add:   func(dst, x []float32) { f32.Add(dst, dst, x) },
		shift: func(dst []float32, c float32) { f32.AddScalar(dst, dst, c) },
		scale: func(dst []float32, c float32) { f32.Scale(dst, dst, c) },
	},
}

var doubles = map[string]Library[float64]{
	"gonum": {
		times: gemm(func(t blas.Transpose, dst, a, b dense.Matrix[float64]) {
			blas64.Gemm(blas.NoTrans, t, 1, blas64.General(a), blas64.General(b), 0, blas64.General(dst))
		}),
		exp: expLoop[float64], cos: cosLoop[float64], dot: floats.Dot, sum: floats.Sum, add: floats.Add,
		shift: func(dst []float64, c float64) { floats.AddConst(c, dst) },
		scale: func(dst []float64, c float64) { floats.Scale(c, dst) },
	},
	"vek": {
		times: matMul(vek.MatMul_Into), exp: expLoop[float64], cos: cosLoop[float64], dot: vek.Dot, sum: vek.Sum,
		add: vek.Add_Inplace, shift: vek.AddNumber_Inplace, scale: vek.MulNumber_Inplace,
	},
	"simd": {
		times: byDepth(byRows(func(dst, x []float64, columns dense.Matrix[float64]) {
			f64.VecMat(dst, x, columns.Data, columns.Stride)
		}), dotBatches(f64.DotProductBatch)),
		exp: f64.ExpInPlace, cos: cosLoop[float64], dot: f64.DotProduct, sum: f64.Sum,
		add:   func(dst, x []float64) { f64.Add(dst, dst, x) },
		shift: func(dst []float64, c float64) { f64.AddScalar(dst, dst, c) },
		scale: func(dst []float64, c float64) { f64.Scale(dst, dst, c) },
	},
}

func general32(m dense.Matrix[float32]) blas32.General {
	return blas32.General{Rows: m.Rows, Cols: m.Cols, Data: m.Data, Stride: m.Stride}
}

type preparer[F dense.Float] = func(b dense.Matrix[F]) multiplier[F]

// longRow is about where dot products overtake sums of scaled rows, in both gonum and simd.
const longRow = 56

func byDepth[F dense.Float](shallow, deep preparer[F]) preparer[F] {
	return func(b dense.Matrix[F]) multiplier[F] {
		if b.Cols < longRow {
			return shallow(b)
		}
		return deep(b)
	}
}

func gemm[F dense.Float](multiply func(t blas.Transpose, dst, a, b dense.Matrix[F])) preparer[F] {
	return byDepth(func(b dense.Matrix[F]) multiplier[F] {
		columns := transposed(b)
		return func(dst, a dense.Matrix[F]) { multiply(blas.NoTrans, dst, a, columns) }
	}, func(b dense.Matrix[F]) multiplier[F] {
		return func(dst, a dense.Matrix[F]) { multiply(blas.Trans, dst, a, b) }
	})
}

func matMul[F dense.Float](multiply func(dst, x, y []F, depth int) []F) preparer[F] {
	return func(b dense.Matrix[F]) multiplier[F] {
		columns := transposed(b)
		return func(dst, a dense.Matrix[F]) { multiply(dst.Data, a.Data, columns.Data, a.Cols) }
	}
}

func byRows[F dense.Float](multiply func(dst, x []F, columns dense.Matrix[F])) preparer[F] {
	return func(b dense.Matrix[F]) multiplier[F] {
		columns := transposed(b)
		return func(dst, a dense.Matrix[F]) {
			for i := range a.Rows {
				multiply(dst.Row(i), a.Row(i), columns)
			}
		}
	}
}

func rowSums[F dense.Float](addScaled func(dst []F, c F, x []F)) preparer[F] {
	return byRows(func(dst, x []F, columns dense.Matrix[F]) {
		clear(dst)
		for k, c := range x {
			addScaled(dst, c, columns.Row(k))
		}
	})
}

func dotBatches[F dense.Float](dots func(dst []F, rows [][]F, x []F)) preparer[F] {
	return func(b dense.Matrix[F]) multiplier[F] {
		rows := slices.Collect(slices.Chunk(b.Data, b.Cols))
		batch := max(24<<10/(b.Cols*dense.SizeOf[F]())&^3, 8) // whole groups of four, in the first-level cache
		return func(dst, a dense.Matrix[F]) {
			for j := 0; j < len(rows); j += batch {
				for i := range a.Rows {
					dots(dst.Row(i)[j:], rows[j:min(j+batch, len(rows))], a.Row(i))
				}
			}
		}
	}
}

func expLoop[F dense.Float](x []F) {
	for i, v := range x {
		x[i] = F(math.Exp(float64(v)))
	}
}

func cosLoop[F dense.Float](x []F) {
	for i, v := range x {
		x[i] = F(math.Cos(float64(v)))
	}
}

func sumLoop[F dense.Float](x []F) F {
	sum := 0.0
	for _, v := range x {
		sum += float64(v)
	}
	return F(sum)
}

func shiftLoop[F dense.Float](x []F, c F) {
	for i := range x {
		x[i] += c
	}
}
