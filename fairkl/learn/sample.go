package learn

import (
	"cmp"

	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/internal/check"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/kernel"
	"github.com/fairkl/fairkl-go/internal/recipe"
	"github.com/fairkl/fairkl-go/internal/simd"
	"github.com/fairkl/fairkl-go/internal/solve"
)

// sample is a copy of the training rows, and a kernel with its bandwidths fixed on them.
type sample[F fairkl.Float] struct {
	kernel recipe.Kernel
	rows   dense.Matrix[F]
}

func newSample[F fairkl.Float](c call[F], k fairkl.Kernel, x fairkl.Matrix[F]) (sample[F], error) {
	if err := cmp.Or(recipe.Kernel(k).Check(), c.Fits(x.Rows, x.Cols)); err != nil {
		return sample[F]{}, err
	}
	rows := dense.New[F](x.Rows, x.Cols)
	for i := range x.Rows {
		copy(rows.Row(i), x.Row(i))
	}
	fixed := recipe.Kernel(k)
	err := c.Resolve(&fixed, rows)
	if err == nil {
		_, err = engine.Largest(rows)
	}
	return sample[F]{fixed, rows}, err
}

// accepts checks that x is like the training rows.
func (s sample[F]) accepts(name string, x fairkl.Matrix[F]) error {
	if x.Cols != s.rows.Cols {
		return check.Fail(fairkl.ErrShape, "%s has %d columns but the model was fitted on %d", name, x.Cols, s.rows.Cols)
	}
	return nil
}

// against returns the operator of the kernel between x and the training rows.
func (s sample[F]) against(x dense.Matrix[F]) solve.Gram[F] {
	return solve.Gram[F]{Kernel: s.kernel.Spec(), X: x, Y: s.rows}
}

// gram stores K in the call's arena.
func (s sample[F]) gram(c call[F]) (dense.Matrix[F], error) {
	if err := c.Fits(s.rows.Rows, s.rows.Rows); err != nil {
		return dense.Matrix[F]{}, err
	}
	return store(c.Engine, s.kernel.Spec(), s.rows)
}

func store[T fairkl.Float](c engine.Call, spec kernel.Spec, rows dense.Matrix[T]) (dense.Matrix[T], error) {
	k := engine.TakeMatrix[T](c.Arena, rows.Rows, rows.Rows)
	return k, kernel.Gram(c, k, spec, rows, rows)
}

// operator returns K for an iteration. It is stored if that takes little memory.
func operator[F, T fairkl.Float](c call[F], spec kernel.Spec, rows dense.Matrix[T]) (solve.Operator[T], error) {
	const mostStoredBytes = 1 << 30
	if n, size := rows.Rows, dense.SizeOf[T](); n > mostStoredBytes/size/n || c.Fits(n, n*size/dense.SizeOf[F]()) != nil {
		return solve.Gram[T]{Kernel: spec, X: rows, Y: rows}, nil
	}
	k, err := store(c.Engine, spec, rows)
	return solve.Stored[T]{A: k}, err
}

// centered is the operator HKH.
type centered[F fairkl.Float] struct{ k solve.Operator[F] }

func (h centered[F]) Apply(c engine.Call, dst, vectors dense.Matrix[F], pass int) error {
	defer c.Arena.Rewind(c.Arena.Mark())
	deviations := engine.TakeMatrix[F](c.Arena, vectors.Rows, vectors.Cols)
	subtractMeans(deviations, vectors)
	if err := h.k.Apply(c, dst, deviations, pass); err != nil {
		return err
	}
	subtractMeans(dst, dst)
	return nil
}

// subtractMeans writes each row of src, less its mean, to dst. It returns the means.
func subtractMeans[F fairkl.Float](dst, src dense.Matrix[F]) (means []F) {
	const summed = 256 // in F, before a sum moves to float64
	routines, zeros := simd.For[F](), make([]F, src.Cols)
	for i := range src.Rows {
		total := []float64{0}
		for j := 0; j < src.Cols; j += summed {
			routines.Sum(total, src.View(i, j, 1, min(summed, src.Cols-j)))
		}
		means = append(means, F(total[0]/float64(src.Cols)))
		routines.Offset(dst.View(i, 0, 1, src.Cols), src.View(i, 0, 1, src.Cols), means[i], 1, zeros, zeros)
	}
	return means
}

// gather copies the chosen rows of src to the top of dst, and returns that part.
func gather[D, S fairkl.Float](dst dense.Matrix[D], src dense.Matrix[S], chosen []int) dense.Matrix[D] {
	for k, i := range chosen {
		dense.Convert(dst.View(k, 0, 1, src.Cols), src.View(i, 0, 1, src.Cols))
	}
	return dst.View(0, 0, len(chosen), src.Cols)
}
