package reference

import (
	"math"

	"github.com/viterin/vek"
	"gonum.org/v1/gonum/mat"

	"github.com/fairkl/fairkl-go/bench/internal/job"
)

// Fourier checks √(2/D)·cos(xw + b).
func Fourier(_ job.Call, in []Matrix) *Check {
	x, b := in[0], in[2].Data
	w := Matrix(mat.DenseCopyOf(gonum(in[1]).T()).RawMatrix())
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

// Nystrom checks Kxz Kzz⁻¹ Kzx for landmarks on which Kzz is well conditioned.
func Nystrom(c job.Call, in []Matrix) *Check {
	x, z := in[0], in[1]
	kxz, kzz, m := gram(c.Kernel, x, z), gram(c.Kernel, z, z), z.Rows
	row := func(k entries, i int) []float64 {
		values := make([]float64, m)
		for j := range values {
			values[j] = k(i, j)
		}
		return values
	}
	var data []float64
	for i := range m {
		data = append(data, row(kzz, i)...)
	}
	var factor mat.Cholesky
	var inverse mat.SymDense
	if !factor.Factorize(mat.NewSymDense(m, data)) || factor.InverseTo(&inverse) != nil {
		panic("reference: a Nyström workload has ill-conditioned landmarks")
	}
	return sampled(x.Rows, x.Rows, 1, func(i, j int) float64 {
		return mat.Inner(mat.NewVecDense(m, row(kxz, i)), &inverse, mat.NewVecDense(m, row(kxz, j)))
	})
}
