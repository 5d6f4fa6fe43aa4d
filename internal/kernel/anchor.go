package kernel

import (
	"math"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// Anchored is a kernel between fixed rows and any that come later. How it computes
// is settled by the fixed rows alone, so a later row has the same values in any
// batch. For a Gaussian, the fixed rows are packed only once.
type Anchored[T dense.Float] struct {
	spec   Spec
	rows   dense.Matrix[T] // for any other kernel
	matrix Matrix[T]       // without its first sample
	how    engine.Packing[T]
	factor float64
}

// A later row may lie further out than all fixed ones, but then its values shrink
// faster than their errors grow. At worst it counts as 1/(4 ln 2) more reach.
const strayReach = 0.25 / math.Ln2

// Anchor prepares the finite rows y in a. Both must outlive the result.
func Anchor[T dense.Float](c engine.Call, a *engine.Arena, spec Spec, y dense.Matrix[T]) (Anchored[T], error) {
	k := Anchored[T]{spec: spec}
	if spec.Kind != Gaussian {
		k.rows = y
		if spec.Kind == General {
			k.spec.outerGain = math.Inf(1) // a Gaussian in it then never shifts the rows to their middle
		}
		return k, nil
	}
	c.Arena = a
	k.matrix = Matrix[T]{spec: spec, floor: simd.MinExponent[T]()}
	k.matrix.ColBias = engine.Bias[T](a, y.Rows, 0)
	if mark := a.Mark(); y.Cols > narrowDepth {
		err := k.pack(c, y, engine.Middle(a, y), spec.Sigma)
		if norms := k.matrix.B.Norms; err != nil || k.factor*engine.Greatest(norms)+strayReach <= safeReach[T](y.Cols) {
			k.matrix.Scale = T(2 * k.factor)
			k.bias(k.matrix.ColBias, norms)
			return k, err
		}
		a.Rewind(mark)
	}
	largest, _ := engine.Largest(y)
	err := k.pack(c, y, engine.Zeros[T](a, y.Cols), max(spec.Sigma, largest/(engine.MaxOf[T]()/4)))
	k.matrix.Pairing, k.matrix.Scale, k.matrix.narrow = engine.SquaredDistance, T(-k.factor), y.Cols <= narrowDepth
	return k, err
}

// pack measures rows from shift, in the power of two that is near unit.
func (k *Anchored[T]) pack(c engine.Call, y dense.Matrix[T], shift []T, unit float64) (err error) {
	e := engine.Exponent[T](unit)
	k.how, k.factor = engine.Packing[T]{Shift: shift, Scale: T(math.Ldexp(1, -e)), Chunk: engine.Chunk}, float64(k.matrix.factor(e))
	k.matrix.B, err = engine.Pack(c, y, k.how)
	return err
}

func (k *Anchored[T]) bias(dst []T, norms []float64) {
	for i, norm := range norms {
		dst[i] = T(-k.factor * norm)
	}
}

// Values writes the kernel between the rows of x and the fixed ones to dst.
func (k *Anchored[T]) Values(t engine.Task, dst, x dense.Matrix[T]) error {
	if k.spec.Kind != Gaussian {
		return Gram(engine.Within(t), dst, k.spec, x, k.rows)
	}
	defer t.Arena.Rewind(t.Arena.Mark())
	m := k.matrix
	m.A, m.RowBias = engine.PackHere(t, x, k.how), engine.Bias[T](t.Arena, x.Rows, 0)
	if m.Pairing == engine.Dot {
		k.bias(m.RowBias, m.A.Norms)
	}
	grid := engine.NewGrid[T](dst.Rows, dst.Cols, x.Cols, false)
	grid.Block = grid.Shape
	scratch := engine.NewScratch[T](t.Arena, &grid)
	for at := range grid.At(0).Tiles {
		m.Store(engine.In(dst, at), scratch.For(at), at, t.Arena)
	}
	for i, norm := range m.A.Norms {
		if !(norm*k.factor < engine.MaxOf[T]()/4) {
			if _, err := engine.Largest(x.View(i, 0, 1, x.Cols)); err != nil {
				return err
			}
			if m.Pairing == engine.Dot {
				clear(dst.Row(i)) // so far out that its sums may have overflowed
			}
		}
	}
	return nil
}
