package solve

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
)

// Witness returns nil if the symmetric part of the finite matrix a has no
// eigenvalue below −tolerance·‖a‖, in Frobenius' norm. Otherwise it returns a
// unit vector whose quadratic form is below that. It overwrites a.
//
// It factors a plus that much on the diagonal. The first row that has no positive
// pivot, less its projection on those that had one, is such a vector.
func Witness(c engine.Call, a dense.Matrix[float64], tolerance float64) ([]float64, error) {
	largest, _ := engine.Largest(a)
	if largest == 0 {
		return nil, nil
	}
	var squares float64
	unit := math.Ldexp(1, -engine.Exponent[float64](largest))
	for i := range a.Rows {
		row := a.Row(i)
		floats.Scale(unit, row)
		squares += floats.Dot(row, row)
		for j := range i {
			row[j] = (row[j] + a.Row(j)[i]) / 2
			a.Row(j)[i] = row[j]
		}
	}
	for i := range a.Rows {
		a.Row(i)[i] += tolerance * math.Sqrt(squares)
	}
	factor, err := PivotedCholesky(c, a, 0)
	rank := factor.U.Rows
	if err != nil || rank == a.Rows {
		return nil, err
	}
	alpha := make([]float64, a.Rows)
	alpha[factor.Order[rank]] = 1
	if rank > 0 {
		projection := factor.U.View(0, rank, rank, 1)
		if err := TriangleOf(c.Arena, factor.U.View(0, 0, rank, rank)).Backward(c.Part(1, 1), projection, projection); err != nil {
			return nil, err
		}
		for k, i := range factor.Order[:rank] {
			alpha[i] = -projection.Row(k)[0]
		}
	}
	floats.Scale(1/floats.Norm(alpha, 2), alpha)
	return alpha, engine.Finite(alpha...)
}
