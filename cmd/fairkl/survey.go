package main

import (
	"math/rand/v2"

	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/table"
)

// A survey is what must be known of a whole stream before its first row is used.
type survey[F fairkl.Float] struct {
	scaler scaler[F]        // for --standardize
	sample fairkl.Matrix[F] // for the median bandwidth, and already standardized
}

// rowsForMedian returns how many rows of stream its median bandwidth is taken from.
func rowsForMedian[F fairkl.Float](stream *table.Stream[F]) int {
	const mostBytes, leastRows = 64 << 20, 512
	if stream.InMemory() {
		return stream.Rows
	}
	return min(stream.Rows, max(leastRows, mostBytes/dense.SizeOf[F]()/stream.Cols))
}

// takeSurvey reads all of stream, and rewinds it.
func takeSurvey[F fairkl.Float](j *job, stream *table.Stream[F], sampleRows int) (s survey[F], err error) {
	sampler := sampler[F]{wanted: sampleRows, left: stream.Rows, random: rand.NewPCG(0, 0)}
	report := j.progress.stage("reading")
	for done := 0; done < stream.Rows; {
		batch, err := stream.Next(batchRows[F](stream.Width))
		if err != nil {
			return s, err
		}
		sampler.offer(batch)
		if j.standardize {
			s.scaler.observe(fairkl.Matrix[F](batch))
		}
		done += batch.Rows
		report(float64(done) / float64(stream.Rows))
	}
	s.sample = fairkl.FromSlice(sampleRows, stream.Cols, sampler.kept)
	if j.standardize {
		s.scaler.apply(s.sample)
	}
	return s, stream.Rewind()
}

// A sampler keeps the wanted number of the rows that are left, in order and each
// with the same chance (Knuth's Algorithm S).
type sampler[F fairkl.Float] struct {
	wanted, left int
	random       *rand.PCG
	kept         []F
}

func (s *sampler[F]) offer(batch dense.Matrix[F]) {
	if s.kept == nil {
		s.kept = make([]F, 0, s.wanted*batch.Cols)
	}
	for i := range batch.Rows {
		if s.random.Uint64()%uint64(s.left) < uint64(s.wanted) {
			s.kept = append(s.kept, batch.Row(i)...)
			s.wanted--
		}
		s.left--
	}
}
