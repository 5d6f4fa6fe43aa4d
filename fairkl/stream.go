package fairkl

import (
	"cmp"

	"github.com/fairkl/fairkl-go/internal/api"
	"github.com/fairkl/fairkl-go/internal/check"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/statistic"
	"github.com/fairkl/fairkl-go/internal/stream"
)

// LinearStream gives the [HSIC] and [CKA], under [Linear] kernels, of paired rows
// that arrive in batches. The results are those of all rows at once, within the
// accuracy contract, however they were batched, ordered or merged.
//
// For d columns in all it keeps d²/2 float64 sums and a thousand rows, or ¾d if that is
// more. It is safe from many goroutines, and a method that fails leaves it as it was.
// The zero value is an empty stream for the biased estimator.
type LinearStream[F Float] struct {
	debiased bool
	state    snapshots[stream.Linear[F]]
}

// NewLinearStream returns an empty stream. [Debiased] must be given here, since it
// decides what is summed. The other options belong to each method.
func NewLinearStream[F Float](opts ...Option) *LinearStream[F] {
	var o api.Options
	api.Apply(&o, opts)
	return &LinearStream[F]{debiased: o.Debiased}
}

// Add adds the paired rows of x and y, of which one is enough. The first batch sets
// the number of columns on each side. The stream keeps no reference to them.
func (s *LinearStream[F]) Add(x, y Matrix[F], opts ...Option) (err error) {
	in := []check.Input[F]{check.Named("x", x), check.Named("y", y)}
	c, err := begin(opts, in, check.SameRows(in[0], in[1]))
	if err != nil {
		return err
	}
	defer c.End(&err)
	return s.state.update(func(now stream.Linear[F]) (stream.Linear[F], error) {
		now.Request = s.request()
		if err := cmp.Or(s.sameEstimator(c.Debiased), c.admits(now, x.Cols, y.Cols)); err != nil {
			return now, err
		}
		return now.Add(c.Engine, x.view(), y.view())
	})
}

// Merge adds all rows that other has seen, and leaves other as it is.
func (s *LinearStream[F]) Merge(other *LinearStream[F], opts ...Option) (err error) {
	if other == nil || other.debiased != s.debiased {
		return check.Fail(ErrParameter, "other must be a stream with the same estimator, biased or debiased")
	}
	c, err := begin[F](opts, nil)
	if err != nil {
		return err
	}
	defer c.End(&err)
	added := other.state.load()
	if added.Rows() == 0 {
		return nil
	}
	return s.state.update(func(now stream.Linear[F]) (stream.Linear[F], error) {
		now.Request = s.request()
		xCols, yCols := added.Cols()
		if err := c.admits(now, xCols, yCols); err != nil {
			return now, err
		}
		return now.Merge(c.Engine, added)
	})
}

// Reset forgets all rows, and their numbers of columns.
func (s *LinearStream[F]) Reset() { s.state.reset() }

// Rows returns the number of rows seen.
func (s *LinearStream[F]) Rows() int { return s.state.load().Rows() }

// HSIC returns the [HSIC] of the rows seen so far.
func (s *LinearStream[F]) HSIC(opts ...Option) (float64, error) { return s.value(false, opts) }

// CKA returns the [CKA] of the rows seen so far.
func (s *LinearStream[F]) CKA(opts ...Option) (float64, error) { return s.value(true, opts) }

func (s *LinearStream[F]) value(normalized bool, opts []Option) (_ float64, err error) {
	c, err := begin[F](opts, nil)
	if err != nil {
		return 0, err
	}
	defer c.End(&err)
	now := s.state.load()
	if err := cmp.Or(enoughSeen("the stream", now.Rows(), s.debiased, 4), s.sameEstimator(c.Debiased)); err != nil {
		return 0, err
	}
	return now.Value(c.Engine, normalized)
}

func (s *LinearStream[F]) request() statistic.Request {
	return statistic.Request{Debiased: s.debiased, Normalized: true}
}

// sameEstimator refuses a Debiased that would otherwise be ignored.
func (s *LinearStream[F]) sameEstimator(debiased bool) error {
	if debiased && !s.debiased {
		return check.Fail(ErrParameter, "the stream is biased; give Debiased to NewLinearStream")
	}
	return nil
}

// admits checks that rows with these numbers of columns may join a stream.
func (c *call[F]) admits(s stream.Linear[F], xCols, yCols int) error {
	if s.Rows() == 0 {
		return c.Affords(s.Footprint(xCols, yCols)/float64(dense.SizeOf[F]()), "a stream with %d and %d columns", xCols, yCols)
	}
	if x, y := s.Cols(); x != xCols || y != yCols {
		return check.Fail(ErrShape, "x and y have %d and %d columns, but the stream has %d and %d", xCols, yCols, x, y)
	}
	return nil
}
