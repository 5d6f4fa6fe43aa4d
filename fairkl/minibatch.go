package fairkl

import (
	"slices"

	"github.com/fairkl/fairkl-go/internal/check"
	"github.com/fairkl/fairkl-go/internal/statistic"
)

// MinibatchCKA estimates a [CKAMatrix] from batches of rows, as Nguyen, Raghu and
// Kornblith (2021) do. It sums each batch's debiased [HSIC] and divides once:
//
//	Σ HSIC(x, y) / √(Σ HSIC(x, x) · Σ HSIC(y, y))
//
// Every batch counts the same, and should be a random sample of the rows. For
// linear kernels and one pair of layers, [LinearStream] is exact instead.
//
// It is safe from many goroutines, and a method that fails leaves it as it was.
type MinibatchCKA[F Float] struct {
	kx, ky Kernel
	state  snapshots[minibatches]
}

type minibatches struct {
	sum  statistic.Comparison
	rows int
	cols []float64 // of xs and then of ys, in the type that files hold
}

// NewMinibatchCKA returns an empty accumulator for xs under kx and ys under ky.
// [RBFMedian] gives each layer of each batch its own bandwidth.
func NewMinibatchCKA[F Float](kx, ky Kernel) *MinibatchCKA[F] {
	return &MinibatchCKA[F]{kx: kx, ky: ky}
}

// Add adds a batch of at least 4 rows, as the layers of [CKAMatrix]. The first
// batch sets the number of layers and their widths.
func (m *MinibatchCKA[F]) Add(xs, ys []Matrix[F], opts ...Option) error {
	sum, err := compare(m.kx, m.ky, xs, ys, append(slices.Clip(opts), Debiased()))
	if err != nil {
		return err
	}
	batch := minibatches{sum: sum, rows: xs[0].Rows}
	for _, layer := range slices.Concat(xs, ys) {
		batch.cols = append(batch.cols, float64(layer.Cols))
	}
	return m.state.update(batch.plus)
}

// Merge adds the batches of other, which has the same kernels, and leaves other as it is.
func (m *MinibatchCKA[F]) Merge(other *MinibatchCKA[F]) error {
	if other == nil || other.kx.String() != m.kx.String() || other.ky.String() != m.ky.String() {
		return check.Fail(ErrParameter, "other must be an accumulator with the same kernels, %v and %v", m.kx, m.ky)
	}
	return m.state.update(other.state.load().plus)
}

func (b minibatches) plus(earlier minibatches) (minibatches, error) {
	if b.rows == 0 {
		return earlier, nil
	}
	split, before := b.sum.Products.Rows, earlier.sum.Products.Rows
	if earlier.rows > 0 && (split != before || !slices.Equal(b.cols, earlier.cols)) {
		return earlier, check.Fail(ErrShape, "the layers have %.0f and %.0f columns, but earlier ones had %.0f and %.0f",
			b.cols[:split], b.cols[split:], earlier.cols[:before], earlier.cols[before:])
	}
	return minibatches{earlier.sum.Plus(b.sum), earlier.rows + b.rows, b.cols}, nil
}

// Reset forgets all batches, and their shapes.
func (m *MinibatchCKA[F]) Reset() { m.state.reset() }

// Rows returns the number of rows seen.
func (m *MinibatchCKA[F]) Rows() int { return m.state.load().rows }

// CKA returns the len(xs) × len(ys) estimate from the batches so far. An entry
// is 0 if either layer was constant within every batch.
func (m *MinibatchCKA[F]) CKA(opts ...Option) (Matrix[float64], error) {
	now := m.state.load()
	if now.rows == 0 {
		return Matrix[float64]{}, check.Fail(ErrEmpty, "no batch has been added")
	}
	return ckaOf(now.sum, opts)
}
