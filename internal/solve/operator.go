package solve

import (
	"cmp"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/kernel"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// Operator is a matrix that is known by its products.
type Operator[T dense.Float] interface {
	// Apply sets each row of dst to the matrix times that row of vectors. pass
	// counts the products before this one.
	Apply(c engine.Call, dst, vectors dense.Matrix[T], pass int) error
}

// ApplyWide is a.Apply for vectors in float64.
func ApplyWide[T dense.Float](c engine.Call, a Operator[T], dst, vectors dense.Matrix[float64], pass int) error {
	defer c.Arena.Rewind(c.Arena.Mark())
	products := engine.TakeMatrix[T](c.Arena, dst.Rows, dst.Cols)
	if err := a.Apply(c, products, dense.Convert(engine.TakeMatrix[T](c.Arena, vectors.Rows, vectors.Cols), vectors), pass); err != nil {
		return err
	}
	_, err := engine.Largest(dense.Convert(dst, products))
	return err
}

// Stored is the operator of a matrix in memory. It reads it once for all vectors.
type Stored[T dense.Float] struct{ A dense.Matrix[T] }

// Apply implements Operator. Every other pass goes upward, so that each starts
// with the rows that are still in cache.
func (s Stored[T]) Apply(c engine.Call, dst, vectors dense.Matrix[T], pass int) error {
	const readCycles = 3
	grid := engine.Grid{
		Shape: engine.Shape{Rows: s.A.Rows, Cols: s.A.Cols}, Tile: engine.Shape{Rows: engine.Unit, Cols: s.A.Cols},
		Cycles: readCycles / float64(simd.For[T]().Lanes),
	}
	return multiply(c, dst, vectors, s, grid, pass%2 == 1)
}

func (s Stored[T]) tile(at engine.Rect, _ *engine.Arena) dense.Matrix[T] { return engine.In(s.A, at) }

// Gram is the operator of a kernel between the rows of X and those of Y. It is
// computed anew for each product, a tile at a time.
type Gram[T dense.Float] struct {
	Kernel kernel.Spec
	X, Y   dense.Matrix[T]
}

// Apply implements Operator. It returns engine.ErrNotFinite if a product is not.
func (g Gram[T]) Apply(c engine.Call, dst, vectors dense.Matrix[T], _ int) error {
	if !kernel.NeedsDouble[T](g.Kernel) {
		// A part of a kernel may leave float32's range although the whole does not.
		if err := g.multiply(c, dst, vectors); err != engine.ErrNotFinite || dense.SizeOf[T]() == 8 {
			return err
		}
	}
	defer c.Arena.Rewind(c.Arena.Mark())
	wide := Gram[float64]{g.Kernel, engine.Widen(c.Arena, g.X), engine.Widen(c.Arena, g.Y)}
	products := engine.TakeMatrix[float64](c.Arena, dst.Rows, dst.Cols)
	if err := wide.multiply(c, products, engine.Widen(c.Arena, vectors)); err != nil {
		return err
	}
	_, err := engine.Largest(dense.Convert(dst, products))
	return err
}

func (g Gram[T]) multiply(c engine.Call, dst, vectors dense.Matrix[T]) error {
	defer c.Arena.Rewind(c.Arena.Mark())
	m, err := kernel.Prepare(c, g.Kernel, g.X, g.Y)
	if err != nil {
		return err
	}
	err = multiply(c, dst, vectors, prepared[T]{&m}, engine.NewGrid[T](g.X.Rows, g.Y.Rows, g.Kernel.Depth(g.X.Cols), false), false)
	_, notFinite := engine.Largest(dst)
	return cmp.Or(err, m.Fault(), notFinite)
}

// Columns is Apply with the products as the columns of dst, each with its entry
// of bias added unless that is nil.
func (g Gram[T]) Columns(c engine.Call, dst, vectors dense.Matrix[T], bias []T) error {
	defer c.Arena.Rewind(c.Arena.Mark())
	products := engine.TakeMatrix[T](c.Arena, dst.Cols, dst.Rows)
	if err := g.Apply(c, products, vectors, 0); err != nil {
		return err
	}
	zeros := engine.Zeros[T](c.Arena, dst.Rows)
	for j := range bias {
		row := products.View(j, 0, 1, products.Cols)
		simd.For[T]().Offset(row, row, -bias[j], 1, zeros, zeros)
	}
	Transpose(dst, products)
	_, err := engine.Largest(products)
	return err
}

type prepared[T dense.Float] struct{ *kernel.Matrix[T] }

func (p prepared[T]) tile(at engine.Rect, a *engine.Arena) dense.Matrix[T] {
	tile := newTile[T](a, at)
	p.Entries(tile, at, a)
	return tile
}

// Func is the operator of a function that takes its vectors as columns.
type Func[T dense.Float] func(dst, v dense.Matrix[T]) error

// Apply implements Operator. f gets a copy of the vectors, and zeros in dst.
func (f Func[T]) Apply(c engine.Call, dst, vectors dense.Matrix[T], _ int) error {
	defer c.Arena.Rewind(c.Arena.Mark())
	n, count := vectors.Cols, vectors.Rows
	columns, products := engine.TakeMatrix[T](c.Arena, n, count), dense.Of(n, count, engine.Zeros[T](c.Arena, n*count))
	Transpose(columns, vectors)
	if err := f(products, columns); err != nil {
		return err
	}
	Transpose(dst, products)
	return nil
}

// Transpose writes the transpose of src to dst.
func Transpose[T dense.Float](dst, src dense.Matrix[T]) {
	routines := simd.For[T]()
	whole := src.Rows / routines.Lanes * routines.Lanes
	if whole > 0 {
		routines.Transpose(dst, src.View(0, 0, whole, src.Cols))
	}
	for i := whole; i < src.Rows; i++ {
		for j, x := range src.Row(i) {
			dst.Data[j*dst.Stride+i] = x
		}
	}
}
