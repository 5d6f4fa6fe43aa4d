package features

import (
	"errors"
	"math"
	"math/bits"

	"gonum.org/v1/gonum/mat"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/kernel"
	"github.com/fairkl/fairkl-go/internal/solve"
)

// basis is the pseudo-inverse of the landmarks' Gram matrix, as WᵀSW for a
// diagonal S of signs. A row's features are W times its kernel values.
type basis struct {
	weights dense.Matrix[float64]
	// negative is the number of rows, at the top, whose sign is −1.
	negative int
	// chosen, if not nil, has the landmark of each column of a triangular W.
	chosen []int
}

// Pivots of up to this many roundings of the entries are taken for noise.
const noisePivot = 16

// triangularBasis is for a positive semi-definite kernel. The landmarks that add
// nothing to the rank then add nothing for any row, and can be left out.
func triangularBasis(c engine.Call, gram dense.Matrix[float64], rounding float64) (basis, error) {
	factor, err := solve.PivotedCholesky(c.Part(0, 0.5), gram, noisePivot*rounding)
	rank := factor.U.Rows
	if err != nil || rank == 0 {
		return basis{}, err
	}
	u := solve.TriangleOf(c.Arena, factor.U.View(0, 0, rank, rank))
	weights := dense.Of(rank, rank, factor.U.Data)
	setIdentity(weights)
	return basis{weights: weights, chosen: factor.Order[:rank]}, u.Forward(c.Part(0.5, 1), weights, weights)
}

// generalBasis is for any symmetric matrix.
func generalBasis[T dense.Float](c engine.Call, gram dense.Matrix[T], rounding float64) (basis, error) {
	// Entries may be worse than their type. That shows as a remainder above the cutoff.
	for _, slack := range [...]float64{1, 4, 16} {
		mark, cutoff := c.Arena.Mark(), slack*noisePivot*rounding
		factor, err := solve.PivotedCholesky(c.Aside(), gram, cutoff)
		if err != nil {
			return basis{}, err
		}
		if factor.Remainder <= 2*cutoff {
			b, err := leastSquaresBasis(c, factor)
			if _, failed := errors.AsType[solve.IndefiniteError](err); !failed {
				return b, err
			}
		}
		c.Arena.Rewind(mark)
	}
	return spectralBasis(c, gram, rounding)
}

// leastSquaresBasis returns W = (Uᵀ)⁺. With R the square part of U, and
// B = R⁻¹U, that is R⁻ᵀ(BBᵀ)⁻¹B. Pivoting keeps BBᵀ well conditioned.
func leastSquaresBasis(c engine.Call, factor solve.Pivoted) (basis, error) {
	b, rank := factor.U, factor.U.Rows
	if rank == 0 {
		return basis{}, nil
	}
	square := b.View(0, 0, rank, rank)
	r := solve.TriangleOf(c.Arena, square)
	setIdentity(square)
	if rank < b.Cols {
		rest, outer := b.View(0, rank, rank, b.Cols-rank), engine.TakeMatrix[float64](c.Arena, rank, rank)
		if err := r.Backward(c.Aside(), rest, rest); err != nil {
			return basis{}, err
		}
		if err := kernel.Gram(c.Aside(), outer, linear, b, b); err != nil {
			return basis{}, err
		}
		u, err := solve.Cholesky(c.Aside(), outer)
		if err == nil {
			err = u.Solve(c.Aside(), b, b)
		}
		if err != nil {
			return basis{}, err
		}
	}
	err := r.Forward(c, b, b)
	pivoted := engine.Take[float64](c.Arena, b.Cols)
	for i := range rank {
		copy(pivoted, b.Row(i))
		for j, landmark := range factor.Order {
			b.Row(i)[landmark] = pivoted[j]
		}
	}
	return basis{weights: b}, err
}

// spectralBasis returns W = |Λ|^−½ Vᵀ, without the eigenvalues that are noise.
func spectralBasis[T dense.Float](c engine.Call, gram dense.Matrix[T], rounding float64) (basis, error) {
	m := gram.Rows
	largest, _ := engine.Largest(gram)
	room := dense.Convert(engine.TakeMatrix[float64](c.Arena, m, m), gram)
	var eigen mat.EigenSym
	if !eigen.Factorize(mat.NewSymDense(m, room.Data), true) {
		return basis{}, engine.ErrNotFinite
	}
	values, vectors := eigen.RawValues(), eigen.RawQ()

	// Independent errors move eigenvalues by √m of one, and the factorisation by a few roundings of the largest.
	cutoff := 4*math.Sqrt(float64(m))*rounding*largest + noisePivot*solve.Epsilon[float64]()*max(-values[0], values[m-1])
	if -values[0] < noisePivot*cutoff {
		cutoff = max(cutoff, -2*values[0]) // only noise is negative, and it shows its size
	}
	b := basis{weights: room.View(0, 0, 0, m)}
	for k, value := range values {
		if math.Abs(value) <= cutoff {
			continue
		}
		if value < 0 {
			b.negative++
		}
		row, root := room.Row(b.weights.Rows), math.Sqrt(math.Abs(value))
		for j := range row {
			row[j] = vectors.At(j, k) / root
		}
		b.weights.Rows++
	}
	return b, c.Checkpoint(1)
}

// roundingOf returns the epsilon of the type that m was computed in, which may
// not be T. Entries that fill a float32, but no more, were rounded to one.
func roundingOf[T dense.Float](m dense.Matrix[T]) float64 {
	used := uint64(1) << 52
	for i := range m.Rows {
		for _, x := range m.Row(i) {
			used |= math.Float64bits(float64(x))
		}
	}
	if digits := 53 - bits.TrailingZeros64(used); digits > 16 && digits <= 24 {
		return solve.Epsilon[float32]()
	}
	return solve.Epsilon[float64]()
}

func setIdentity(m dense.Matrix[float64]) {
	for i := range m.Rows {
		clear(m.Row(i))
		m.Row(i)[i] = 1
	}
}
