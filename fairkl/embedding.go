package fairkl

import (
	"cmp"

	"github.com/fairkl/fairkl-go/internal/check"
	"github.com/fairkl/fairkl-go/internal/features"
)

// MeanEmbedding is the mean of the features of rows that arrive in batches. Two of
// them give the [ApproximateMMD] of all their rows. It keeps one float64 for each
// feature, is safe from many goroutines, and stays as it was if a method fails.
type MeanEmbedding[F Float] struct {
	features *FeatureMap[F]
	state    snapshots[features.Mean]
}

// NewMeanEmbedding returns the embedding, by m, of no rows.
func NewMeanEmbedding[F Float](m *FeatureMap[F]) *MeanEmbedding[F] {
	return &MeanEmbedding[F]{features: m}
}

// Add adds the rows of x.
func (e *MeanEmbedding[F]) Add(x Matrix[F], opts ...Option) (err error) {
	in := []check.Input[F]{check.Named("x", x)}
	c, err := begin(opts, in, e.features.takes("the map", in[0]))
	if err != nil {
		return err
	}
	defer c.End(&err)
	added, err := features.MeanOf(c.Engine, e.features.built, x.view())
	if err != nil {
		return err
	}
	return e.join(added)
}

// Merge adds all rows that other has seen, and leaves other as it is.
func (e *MeanEmbedding[F]) Merge(other *MeanEmbedding[F]) error {
	if err := e.sameMap(other); err != nil {
		return err
	}
	return e.join(other.state.load())
}

func (e *MeanEmbedding[F]) join(added features.Mean) error {
	return e.state.update(func(now features.Mean) (features.Mean, error) { return now.With(added), nil })
}

// Reset forgets all rows.
func (e *MeanEmbedding[F]) Reset() { e.state.reset() }

// Rows returns the number of rows seen.
func (e *MeanEmbedding[F]) Rows() int { return e.state.load().Rows }

// MMD returns the [ApproximateMMD] between the rows that e has seen and those that other has.
func (e *MeanEmbedding[F]) MMD(other *MeanEmbedding[F], opts ...Option) (_ float64, err error) {
	c, err := begin[F](opts, nil, e.sameMap(other))
	if err != nil {
		return 0, err
	}
	defer c.End(&err)
	x, y := e.state.load(), other.state.load()
	if err := cmp.Or(enoughSeen("the embedding", x.Rows, c.Debiased, 2), enoughSeen("other", y.Rows, c.Debiased, 2)); err != nil {
		return 0, err
	}
	return x.Discrepancy(y, c.Debiased)
}

func (e *MeanEmbedding[F]) sameMap(other *MeanEmbedding[F]) error {
	if other == nil || other.features != e.features {
		return check.Fail(ErrParameter, "other must be an embedding by the same FeatureMap")
	}
	return nil
}
