package fairkl

import (
	"cmp"
	"io"

	"github.com/fairkl/fairkl-go/internal/api"
	"github.com/fairkl/fairkl-go/internal/archive"
	"github.com/fairkl/fairkl-go/internal/statistic"
	"github.com/fairkl/fairkl-go/internal/stream"
)

// What the files of accumulators say that they hold.
const (
	biasedStreamKind, debiasedStreamKind = "linear stream", "debiased linear stream"
	minibatchKind                        = "minibatch CKA"
	accumulatorVersion                   = 1
)

// Save writes the stream as a .npz file, to be continued or merged elsewhere.
// The file has the rows that the stream holds, as well as its sums.
func (s *LinearStream[F]) Save(w io.Writer) error {
	kind := biasedStreamKind
	if s.debiased {
		kind = debiasedStreamKind
	}
	file := archive.New(kind, accumulatorVersion)
	s.state.load().Put(file)
	return file.Write(w)
}

// LoadLinearStream reads what [LinearStream.Save] wrote. A file that is damaged,
// newer or above the [MemoryLimit] gives [ErrFile].
func LoadLinearStream[F Float](r io.Reader, opts ...Option) (*LinearStream[F], error) {
	file, err := readAccumulator(r, opts, biasedStreamKind, debiasedStreamKind)
	if err != nil {
		return nil, err
	}
	s := &LinearStream[F]{debiased: file.Kind() == debiasedStreamKind}
	state := stream.Load[F](file, s.request())
	if err := file.Err(); err != nil {
		return nil, err
	}
	s.state.latest.Store(&state)
	return s, nil
}

// Save writes the accumulator as a .npz file, to be continued or merged elsewhere.
func (m *MinibatchCKA[F]) Save(w io.Writer) error {
	file, now := archive.New(minibatchKind, accumulatorVersion), m.state.load()
	if err := cmp.Or(api.PutKernel(file, "kx", m.kx), api.PutKernel(file, "ky", m.ky)); err != nil {
		return err
	}
	if file.PutInteger("rows", int64(now.rows)); now.rows > 0 {
		now.sum.Put(file)
		archive.PutVector(file, "columns", now.cols)
	}
	return file.Write(w)
}

// LoadMinibatchCKA reads what [MinibatchCKA.Save] wrote, as [LoadLinearStream] does.
func LoadMinibatchCKA[F Float](r io.Reader, opts ...Option) (*MinibatchCKA[F], error) {
	file, err := readAccumulator(r, opts, minibatchKind)
	if err != nil {
		return nil, err
	}
	m, state := NewMinibatchCKA[F](getKernel(file, "kx"), getKernel(file, "ky")), minibatches{rows: int(file.Integer("rows"))}
	if state.rows < 0 {
		file.Failf("it claims %d rows", state.rows)
	} else if state.rows > 0 {
		state.sum = statistic.LoadComparison(file)
		state.cols = archive.Vector[float64](file, "columns", len(state.sum.Norms))
	}
	if err := file.Err(); err != nil {
		return nil, err
	}
	m.state.latest.Store(&state)
	return m, nil
}

func readAccumulator(r io.Reader, opts []Option, kinds ...string) (_ *archive.File, err error) {
	c, err := begin[float64](opts, nil)
	if err != nil {
		return nil, err
	}
	defer c.End(&err)
	return c.Read(r, accumulatorVersion, kinds...)
}
