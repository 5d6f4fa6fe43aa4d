package main

import (
	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/features"
	"github.com/fairkl/fairkl-go/internal/table"
)

// A survey is what must be known of a whole stream before its first row is used.
type survey[F fairkl.Float] struct {
	scaler *scaler[F] // for --standardize
	// The sample is for the median bandwidth. Both are already standardized.
	sample, landmarks excerpt[F]
}

// An excerpt is some rows of a stream.
type excerpt[F fairkl.Float] struct {
	fairkl.Matrix[F]
	rows []int // the numbers of all that are wanted, in order
}

// rowsForMedian returns the rows of stream that its median bandwidth is taken from.
func rowsForMedian[F fairkl.Float](stream *table.Stream[F]) []int {
	const mostBytes, leastRows, mostRows = 64 << 20, 512, 1 << 16
	count := stream.Rows
	if !stream.InMemory() {
		count = min(count, max(leastRows, min(mostRows, mostBytes/dense.SizeOf[F]()/stream.Cols)))
	}
	return features.DrawRows(stream.Rows, count, 0)
}

// take reads all of stream, and rewinds it.
func (s *survey[F]) take(j *job, stream *table.Stream[F]) error {
	if j.standardize {
		s.scaler = new(scaler[F])
	}
	report := j.progress.stage("reading")
	for done := 0; done < stream.Rows; {
		batch, err := stream.Next(batchRows[F](stream.Width))
		if err != nil {
			return err
		}
		s.sample.offer(batch, done)
		s.landmarks.offer(batch, done)
		if j.standardize {
			s.scaler.observe(fairkl.Matrix[F](batch))
		}
		done += batch.Rows
		report(float64(done) / float64(stream.Rows))
	}
	if j.standardize {
		s.scaler.apply(s.sample.Matrix)
		s.scaler.apply(s.landmarks.Matrix)
	}
	return stream.Rewind()
}

// offer keeps what is wanted of a batch that starts at the row first.
func (e *excerpt[F]) offer(batch dense.Matrix[F], first int) {
	if first == 0 {
		e.Matrix = fairkl.FromSlice(0, batch.Cols, dense.Allocate[F](len(e.rows) * batch.Cols)[:0])
	}
	for ; e.Rows < len(e.rows) && e.rows[e.Rows] < first+batch.Rows; e.Rows++ {
		e.Data = append(e.Data, batch.Row(e.rows[e.Rows]-first)...)
	}
}
