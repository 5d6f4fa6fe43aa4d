package kernel

import (
	"math"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
)

// The products of a Gaussian are exponents of two: −rate·‖x − y‖²/σ².
const rate = math.Log2E / 2

// Up to this depth, subtracting first costs no more than finding out whether it
// is needed, and one routine does it together with exp.
const narrowDepth = 4

func (m *Matrix[T]) prepareGaussian(c engine.Call, x, y dense.Matrix[T]) error {
	m.bounded = true
	if x.Cols > narrowDepth {
		if done, err := m.expand(c, x, y); done || err != nil {
			return err
		}
	}
	return m.subtractFirst(c, x, y)
}

// factor returns what multiplies squared distances once rows are divided by 2^e.
func (m *Matrix[T]) factor(e int) T {
	sigma := math.Ldexp(m.spec.Sigma, -e)
	return T(min(rate/(sigma*sigma), engine.MaxOf[T]()/2))
}

// expand tries ‖x‖² + ‖y‖² − 2x·y, which is half the arithmetic, about the
// middle of the rows. It gives up, and its memory back, if that could cancel too much.
func (m *Matrix[T]) expand(c engine.Call, x, y dense.Matrix[T]) (done bool, err error) {
	mark, e := c.Arena.Mark(), engine.Exponent[T](m.spec.Sigma)
	how := engine.Packing[T]{Scale: T(math.Ldexp(1, -e)), Chunk: engine.Chunk}
	if m.symmetric {
		how.Shift = engine.Middle(c.Arena, x)
	} else {
		how.Shift = engine.Middle(c.Arena, x, y)
	}
	if m.Product, err = engine.NewProduct(c, x, y, how); err != nil {
		return false, err
	}
	factor := float64(m.factor(e))
	reach := factor * max(engine.Greatest(m.A.Norms), engine.Greatest(m.B.Norms))
	limit := safeReach[T](x.Cols)
	if m.spec.outerGain > 0 {
		// A combination magnifies the error, and its Gain tells of no cancelling.
		limit = min(limit/m.spec.outerGain, 2)
	}
	if !(reach <= limit) {
		c.Arena.Rewind(mark)
		return false, nil
	}
	m.Scale = T(2 * factor)
	for i, norm := range m.A.Norms {
		m.RowBias[i] = T(m.spec.Lift/2 - factor*norm)
	}
	if !m.symmetric {
		for j, norm := range m.B.Norms {
			m.ColBias[j] = T(m.spec.Lift/2 - factor*norm)
		}
	}
	return true, nil
}

// safeReach returns the largest rate·‖x‖²/σ² at which the expansion keeps the
// contract even if all roundings of a sum point the same way. The error of an
// entry is then, in roundings of that reach: 0.92 for each term of a chunk (a
// third in each norm and two thirds in 2x·y, times ln 2), 0.7 for each chunk
// added in T, and 7 for packing and the bias.
func safeReach[T dense.Float](depth int) float64 {
	roundings := 0.92*float64(min(depth, engine.Chunk)) + 0.7*float64(min(depth/engine.Chunk, engine.ChunksInTile)) + 7
	// MMD's contract is narrower than an entry's. Beyond this, measured errors on repeated rows approach it.
	forMMD := dense.Pick[T, float64](5, 256)
	return min(dense.Pick[T](1e-5/0x1p-24, 1e-11/0x1p-53)/roundings, forMMD)
}

// subtractFirst is accurate for any rows, because it only scales them by a power of two.
func (m *Matrix[T]) subtractFirst(c engine.Call, x, y dense.Matrix[T]) error {
	e, err := packDifferences(c, &m.Product, x, y, m.spec.Sigma)
	if err != nil {
		return err
	}
	m.Scale = -m.factor(e)
	if m.spec.Lift != 0 {
		m.setBias(c.Arena, m.spec.Lift)
	} else {
		m.narrow = x.Cols <= narrowDepth
	}
	return nil
}

// packDifferences makes p the squared distances of the rows once they are divided
// by 2^e. That unit is near sigma, unless the rows would then overflow or vanish.
func packDifferences[T dense.Float](c engine.Call, p *engine.Product[T], x, y dense.Matrix[T], sigma float64) (e int, err error) {
	largest, err := largestOfBoth(x, y)
	if err != nil {
		return 0, err
	}
	e = engine.Exponent[T](max(min(sigma, largest), largest/(engine.MaxOf[T]()/4)))
	how := engine.Plain[T](c.Arena, x.Cols)
	how.Scale = T(math.Ldexp(1, -e))
	*p, err = engine.NewProduct(c, x, y, how)
	p.Pairing = engine.SquaredDistance
	return e, err
}

func largestOfBoth[T dense.Float](x, y dense.Matrix[T]) (float64, error) {
	if x.Same(y) {
		return engine.Largest(x)
	}
	return engine.Largest(x, y)
}
