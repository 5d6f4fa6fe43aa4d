package solve

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// EigenStop returns the default end of TopEigen, for an operator in T.
func EigenStop[T dense.Float]() Stop {
	return Stop{Iterations: 300, Tolerance: dense.Pick[T](1e-6, 1e-11)}
}

// krylovSizes returns how many vectors are multiplied at once, and the most in the basis.
func krylovSizes(n, count int) (block, most int) {
	block = min(engine.RoundUp(count+2, 6), n)
	return block, min(max(4*block, 144), n)
}

// EigenWorkspace returns how many columns, of n entries of T, TopEigen takes.
func EigenWorkspace[T dense.Float](n, count int) int {
	block, most := krylovSizes(n, count)
	return (2*most + 8*block + int(5*int64(most)*int64(most)/int64(n))) * dense.Pick[T](2, 1)
}

// TopEigen returns the count greatest eigenpairs of a symmetric n × n operator,
// in c's arena. It ends when no residual ‖Av − λv‖ is above the tolerance times
// the largest |λ|, or above the noise of the operator's products if that is more.
// With a ConvergenceError come the best pairs so far.
//
// This is block Lanczos with thick restarts. The block is wider than count, so
// repeated eigenvalues are all found.
func TopEigen[T dense.Float](c engine.Call, a Operator[T], n, count int, stop Stop) (Spectrum, error) {
	width, most := krylovSizes(n, count)
	take := func(rows, cols int) dense.Matrix[float64] { return engine.TakeMatrix[float64](c.Arena, rows, cols) }
	result := Spectrum{Values: engine.Take[float64](c.Arena, count), Vectors: take(count, n)}
	defer c.Arena.Rewind(c.Arena.Mark())
	k := krylov{c: c.Aside(), basis: take(most, n), images: take(most, n), projected: take(most, most)}
	k.resize(0)
	block, random := take(width, n), rand.New(rand.NewPCG(0, 0))
	for i := range block.Data {
		block.Data[i] = random.Float64() - 0.5
	}
	const tiny = 0x1p-1020 // the least length that can be inverted
	done := 0.0
	for pass, mark := 0, c.Arena.Mark(); ; pass++ {
		c.Arena.Rewind(mark)
		k.c = c.Part(done, done)
		added, err := k.extend(block, func(dst, vectors dense.Matrix[float64]) error { return ApplyWide(k.c, a, dst, vectors, pass) })
		if err != nil {
			return result, err
		}
		size := k.basis.Rows
		ritz, err := Eigen(k.c, k.projected, min(2*width, size))
		if err != nil {
			return result, err
		}
		block.Rows = width
		if result.Noise, err = k.residuals(block, ritz); err != nil {
			return result, err
		}
		scale, worst := max(ritz.Values[0], -ritz.Values[size-1], tiny), ConvergenceError{Iterations: pass + 1, Tolerance: stop.Tolerance}
		tolerance := max(stop.Tolerance, result.Noise/scale)
		block.Rows = 0
		for i := range width {
			length := floats.Norm(block.Row(i), 2)
			residual := length / scale
			if i < count && residual > worst.Residual {
				worst.Col, worst.Residual = i, residual
			}
			if residual > tolerance && length > tiny {
				floats.ScaleTo(block.Row(block.Rows), 1/length, block.Row(i))
				block.Rows++
			}
		}
		if converged := worst.Residual <= tolerance || size == n; converged || added == 0 || pass+1 >= stop.Iterations {
			copy(result.Values, ritz.Values)
			err := combine(c.Part(1, 1), result.Vectors, ritz.Vectors.View(0, 0, count, size), k.basis)
			if result.fixSigns(); err == nil && !converged {
				err = worst
			}
			return result, err
		}
		done = max(done, stop.Done(worst.Residual))
		if size+block.Rows > most && most < n {
			if err := k.restart(ritz); err != nil {
				return result, err
			}
		}
	}
}

// Done returns the share of the digits that a relative residual has gained.
func (s Stop) Done(residual float64) float64 {
	if !(s.Tolerance < residual && residual < 1) {
		return 0
	}
	return math.Log(residual) / math.Log(s.Tolerance)
}

// krylov is orthonormal rows, their images under the operator, and the upper
// triangle of the products of the two.
type krylov struct {
	c                        engine.Call
	basis, images, projected dense.Matrix[float64]
}

func (k *krylov) resize(rows int) {
	k.basis.Rows, k.images.Rows, k.projected.Rows, k.projected.Cols = rows, rows, rows, rows
}

// extend adds what is new in block, whose rows have a length near 1 and have been projected once.
func (k *krylov) extend(block dense.Matrix[float64], apply func(dst, vectors dense.Matrix[float64]) error) (added int, err error) {
	// Rows that nearly cancel come out with their errors magnified, which a second round removes.
	block = orthonormalize(block, 1e-13, k.c.Arena)
	if _, err := k.project(block); err != nil {
		return 0, err
	}
	block = orthonormalize(block, 0.5, k.c.Arena)
	old, n := k.basis.Rows, block.Cols
	if added = min(block.Rows, n-old); added == 0 {
		return 0, nil
	}
	k.resize(old + added)
	vectors, images := k.basis.View(old, 0, added, n), k.images.View(old, 0, added, n)
	copy(vectors.Data[:added*n], block.Data)
	if err := apply(images, vectors); err != nil {
		return 0, err
	}
	return added, Stored[float64]{images}.Apply(k.c, k.projected.View(0, old, old+added, added), k.basis, 0)
}

// residuals writes what the basis leaves of the first Ritz vectors' images. The
// part within it would be λv if products were exact, and so shows their noise.
func (k *krylov) residuals(dst dense.Matrix[float64], ritz Spectrum) (noise float64, err error) {
	if err := combine(k.c, dst, ritz.Vectors.View(0, 0, dst.Rows, k.basis.Rows), k.images); err != nil {
		return 0, err
	}
	shares, err := k.project(dst)
	for i := range dst.Rows {
		floats.AddScaled(shares.Row(i), -ritz.Values[i], ritz.Vectors.Row(i))
		noise = max(noise, floats.Norm(shares.Row(i), 2))
	}
	return noise, err
}

// project takes from each row of block its part within the basis, and returns the coordinates of that.
func (k *krylov) project(block dense.Matrix[float64]) (dense.Matrix[float64], error) {
	shares := engine.TakeMatrix[float64](k.c.Arena, block.Rows, k.basis.Rows)
	if len(shares.Data) == 0 {
		return shares, nil
	}
	defer k.c.Arena.Rewind(k.c.Arena.Mark())
	if err := (Stored[float64]{k.basis}).Apply(k.c, shares, block, 0); err != nil {
		return shares, err
	}
	parts := engine.TakeMatrix[float64](k.c.Arena, block.Rows, block.Cols)
	err := combine(k.c, parts, shares, k.basis)
	floats.Sub(block.Data[:len(parts.Data)], parts.Data)
	return shares, err
}

// restart shrinks the basis to the Ritz vectors.
func (k *krylov) restart(ritz Spectrum) error {
	kept := engine.TakeMatrix[float64](k.c.Arena, ritz.Vectors.Rows, k.basis.Cols)
	for _, rows := range []dense.Matrix[float64]{k.basis, k.images} {
		if err := combine(k.c, kept, ritz.Vectors, rows); err != nil {
			return err
		}
		copy(rows.Data, kept.Data)
	}
	k.resize(kept.Rows)
	for i := range kept.Rows {
		clear(k.projected.Row(i))
		k.projected.Row(i)[i] = ritz.Values[i]
	}
	return nil
}

// orthonormalize is Gram–Schmidt in place. It drops a row of which no more than the length least is left.
func orthonormalize(block dense.Matrix[float64], least float64, a *engine.Arena) dense.Matrix[float64] {
	routines, done, shares := simd.For[float64](), block.View(0, 0, 0, block.Cols), engine.Take[float64](a, block.Rows)
	for i := range block.Rows {
		row := block.Row(i)
		for range 2 { // once leaves a row that mostly cancels askew
			clear(shares)
			routines.MatVec(shares, done, row)
			floats.Scale(-1, shares)
			routines.VecMat(row, shares, done)
		}
		routines.RowDots(shares, block.View(i, 0, 1, block.Cols), block.View(i, 0, 1, block.Cols))
		if left := math.Sqrt(shares[0]); left > least {
			floats.ScaleTo(block.Row(done.Rows), 1/left, row)
			done.Rows++
		}
	}
	return done
}
