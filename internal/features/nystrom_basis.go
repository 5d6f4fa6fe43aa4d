package features

import (
	"errors"
	"math"
	"math/bits"

	"gonum.org/v1/gonum/floats"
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
	// amplification, for a triangular W, is the most that a feature magnifies
	// independent errors in the kernel values, each relative to its scale.
	amplification float64
}

// Pivots of up to this many roundings of the entries are taken for noise.
const noisePivot = 16

// triangularBasis is for a positive semi-definite kernel. The landmarks that add
// nothing to the rank then add nothing for any row, and can be left out.
func triangularBasis(c engine.Call, gram dense.Matrix[float64], rounding float64) (basis, error) {
	// The landmarks' own order is faster, and has no ties for rounding to break. It
	// serves if no order has a pivot that is noise: none is below 1/(m·amplification²).
	mark, cutoff := c.Arena.Mark(), noisePivot*rounding
	u, err := solve.Cholesky(c.Part(0, 0.1), gram)
	if err == nil {
		b, err := invert(c.Part(0.1, 0.4), u, gram, firstRows(gram.Rows))
		if err != nil || float64(gram.Rows)*b.amplification*b.amplification*cutoff < 1 {
			return b, err
		}
	} else if _, singular := errors.AsType[solve.IndefiniteError](err); !singular {
		return basis{}, err
	}
	c.Arena.Rewind(mark)
	factor, err := solve.PivotedCholesky(c.Part(0.4, 0.7), gram, cutoff)
	rank := factor.U.Rows
	if err != nil || rank == 0 {
		return basis{}, err
	}
	return invert(c.Part(0.7, 1), solve.TriangleOf(c.Arena, factor.U.View(0, 0, rank, rank)), gram, factor.Order[:rank])
}

// invert returns the basis U⁻ᵀ, for the factor U of the chosen rows and columns of gram.
func invert(c engine.Call, u solve.Triangle[float64], gram dense.Matrix[float64], chosen []int) (basis, error) {
	b := basis{weights: engine.TakeMatrix[float64](c.Arena, len(chosen), len(chosen)), chosen: chosen}
	setIdentity(b.weights)
	if err := u.Forward(c, b.weights, b.weights); err != nil {
		return basis{}, err
	}
	scales, scaled := engine.Take[float64](c.Arena, len(chosen)), engine.Take[float64](c.Arena, len(chosen))
	for i, landmark := range chosen {
		scales[i] = gram.Row(landmark)[landmark]
		row := b.weights.Row(i)[:i+1]
		b.amplification = max(b.amplification, math.Sqrt(floats.Dot(row, floats.MulTo(scaled[:i+1], row, scales[:i+1]))))
	}
	return b, nil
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
