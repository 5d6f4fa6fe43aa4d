package kernel

import (
	"cmp"
	"math"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
)

func (m *Matrix[T]) preparePolynomial(c engine.Call, x, y dense.Matrix[T]) (err error) {
	how := engine.Plain[T](c.Arena, x.Cols)
	if m.spec.IsConstant() {
		m.spec.Degree, m.spec.Scale, m.spec.Coef0, how.Scale = 1, 0, 1, 0
	}
	// A power multiplies the relative error of its base by the degree, so it gets shorter sums.
	how.Chunk = int(min(engine.Chunk, max(3*engine.Chunk/max(m.spec.Gain(), m.spec.outerGain), 16)))
	if m.Product, err = engine.NewProduct(c, x, y, how); err != nil {
		return err
	}
	m.Scale = T(m.spec.Scale)
	if m.spec.Coef0 != 0 {
		m.setBias(c.Arena, m.spec.Coef0)
	}
	xLength, yLength := m.lengths()
	return m.bound(math.Pow(m.spec.Scale*xLength*yLength+math.Abs(m.spec.Coef0), float64(m.spec.Degree)), x, y)
}

func (m *Matrix[T]) prepareDistance(c engine.Call, x, y dense.Matrix[T]) (err error) {
	how := engine.Plain[T](c.Arena, x.Cols)
	how.Scale = T(cmp.Or(m.spec.Scale, 1))
	if m.Product, err = engine.NewProduct(c, x, y, how); err != nil {
		return err
	}
	m.Pairing = engine.SquaredDistance
	xLength, yLength := m.lengths()
	return m.bound((xLength+yLength)*(xLength+yLength), x, y)
}

// lengths returns the length of each sample's longest row, or NaN.
func (m *Matrix[T]) lengths() (x, y float64) {
	return math.Sqrt(engine.Greatest(m.A.Norms)), math.Sqrt(engine.Greatest(m.B.Norms))
}

// bound notes whether entries up to limit fit T. Only where they might not do
// the samples need a look for NaN.
func (m *Matrix[T]) bound(limit float64, x, y dense.Matrix[T]) error {
	if m.bounded = limit < engine.MaxOf[T]()/2; m.bounded {
		return nil
	}
	_, err := engine.Largest(x, y)
	return err
}

func (m *Matrix[T]) setBias(a *engine.Arena, total float64) {
	m.RowBias = engine.Bias(a, max(m.A.Rows, m.B.Rows), T(total/2))
	m.ColBias = m.RowBias
}
