package reference

import (
	"math"

	"github.com/viterin/vek"
	"gonum.org/v1/gonum/mat"

	"github.com/fairkl/fairkl-go/bench/internal/job"
	"github.com/fairkl/fairkl-go/internal/dense"
)

// Fourier checks √(2/D)·cos(xw + b).
func Fourier(_ job.Call, in []Matrix) *Check {
	x, b := in[0], in[2].Data
	w := transposed(in[1])
	amplitude := math.Sqrt(2 / float64(w.Rows))
	return sampled(x.Rows, w.Rows, amplitude*(1+longestRow(x)*longestRow(w)/10), func(i, j int) float64 {
		return amplitude * math.Cos(vek.Dot(x.Row(i), w.Row(j))+b[j])
	})
}

// Embed checks features from weights that each contestant draws in its own
// way. Those of the first two rows must give their kernel value, to within six
// standard deviations.
func Embed(c job.Call, in []Matrix) *Check {
	x, count := in[0], c.Count
	return digested(x.Rows*count, 2*count, gram(c.Kernel, x, x)(0, 1), 6/math.Sqrt(float64(count)),
		func(z []float64) float64 { return vek.Dot(z[:count], z[count:]) })
}

// productRows is how many rows show, by their dot products, whether features are right.
const productRows = 32

func products(features []float64) []float64 {
	z := dense.Of(productRows, len(features)/productRows, features)
	return dots(z, z).Data
}

// Structured checks any Count features of an RBF kernel. The error
// is the root mean square one of the kernel that they give, which is under 1/√D on average.
func Structured(c job.Call, in []Matrix) *Check {
	x, count := head(in[0], productRows), c.Count
	want := storedGram(c.Kernel, x, x).Data
	return digested(in[0].Rows*count, productRows*count, 0, 1.25/math.Sqrt(float64(count)),
		func(z []float64) float64 { return vek.Distance(products(z), want) / productRows })
}

// rotated checks features that are defined only up to a rotation, by their dot products.
func rotated(rows, cols int, dot entries) *Check {
	want := store(productRows, productRows, dot).Data
	return &Check{Size: rows * cols, Positions: upTo(productRows * cols), Values: want, Scale: 1, digest: products}
}

// throughInverse returns fa⁻¹fᵀ for a well-conditioned a, from the rows of f.
func throughInverse(a Matrix, f func(i int) []float64) entries {
	var factor mat.Cholesky
	var inverse mat.SymDense
	if !factor.Factorize(mat.NewSymDense(a.Rows, a.Data)) || factor.InverseTo(&inverse) != nil {
		panic("reference: a workload has an ill-conditioned matrix")
	}
	return func(i, j int) float64 {
		return mat.Inner(mat.NewVecDense(a.Rows, f(i)), &inverse, mat.NewVecDense(a.Rows, f(j)))
	}
}

// nystrom returns Kxz Kzz⁻¹ Kzx.
func nystrom(k job.Kernel, x, z Matrix) entries {
	return throughInverse(storedGram(k, z, z), func(i int) []float64 { return storedGram(k, x.View(i, 0, 1, x.Cols), z).Data })
}

// Nystrom checks the approximate Gram matrix, for landmarks on which Kzz is well conditioned.
func Nystrom(c job.Call, in []Matrix) *Check {
	return sampled(in[0].Rows, in[0].Rows, 1, nystrom(c.Kernel, in[0], in[1]))
}

// NystromFeatures checks the features whose dot products are that matrix.
func NystromFeatures(c job.Call, in []Matrix) *Check {
	return rotated(in[0].Rows, in[1].Rows, nystrom(c.Kernel, in[0], in[1]))
}
