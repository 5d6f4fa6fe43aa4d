package features

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// Mean is what MMD needs of the features of some rows.
type Mean struct {
	Rows     int
	features []float64
	scatter  float64 // the sum of each row's squared distance from features
}

// MeanOf returns the mean of the features of x, which exist only a band at a time.
func MeanOf[T dense.Float](c engine.Call, m Map[T], x dense.Matrix[T]) (Mean, error) {
	const bandEntries = 1 << 18
	_, count := m.Dims()
	job := &meanJob[T]{m: m, x: x, count: count, height: min(engine.Pieces(bandEntries, count), tileHeight)}
	work := engine.Work{Tasks: engine.Pieces(x.Rows, job.height), Cycles: 4 * float64(x.Rows) * float64(count)}
	err := reduceOrFail(c, work, count+1, job)
	return job.total, cmp.Or(err, engine.Finite(job.total.scatter))
}

// meanJob's tasks each leave the mean of a band, and then its scatter.
type meanJob[T dense.Float] struct {
	m             Map[T]
	x             dense.Matrix[T]
	count, height int
	total         Mean
}

func (job *meanJob[T]) band(t engine.Task) dense.Matrix[T] {
	top := t.Index * job.height
	return job.x.View(top, 0, min(job.height, job.x.Rows-top), job.x.Cols)
}

func (job *meanJob[T]) try(t engine.Task) error {
	rows := job.band(t)
	z := engine.TakeMatrix[T](t.Arena, rows.Rows, job.count)
	err := job.m.Transform(engine.Within(t), z, rows)
	summarize(t.Arena, t.Sums[:job.count], t.Sums[job.count:], z)
	return err
}

func (job *meanJob[T]) Merge(t engine.Task) {
	job.total.absorb(Mean{job.band(t).Rows, t.Sums[:job.count], t.Sums[job.count]})
}

// summarize adds the mean of z to mean and its scatter to scatter[0]. It overwrites z.
func summarize[T dense.Float](a *engine.Arena, mean, scatter []float64, z dense.Matrix[T]) {
	routines := simd.For[T]()
	routines.Accumulate(mean, z)
	floats.Scale(1/float64(z.Rows), mean)
	center := dense.Convert(engine.TakeMatrix[T](a, 1, z.Cols), dense.Of(1, z.Cols, mean)).Data
	routines.Offset(z, z, 0, 1, engine.Zeros[T](a, z.Rows), center)
	for i := range z.Rows {
		routines.MatVec(scatter, z.View(i, 0, 1, z.Cols), z.Row(i))
	}
}

// With returns the mean of the rows of both.
func (m Mean) With(other Mean) Mean {
	m.features = slices.Clone(m.features)
	m.absorb(other)
	return m
}

func (m *Mean) absorb(other Mean) {
	if other.Rows == 0 {
		return
	}
	if m.Rows == 0 {
		m.features = make([]float64, len(other.features))
	}
	m.Rows += other.Rows
	share, gap := float64(other.Rows)/float64(m.Rows), 0.0
	for j, feature := range other.features {
		difference := feature - m.features[j]
		m.features[j] += share * difference
		gap += difference * difference
	}
	m.scatter += other.scatter + gap*share*float64(m.Rows-other.Rows)
}

// Discrepancy returns MMD² between the rows of m and those of other.
func (m Mean) Discrepancy(other Mean, debiased bool) (float64, error) {
	distance := floats.Distance(m.features, other.features, 2)
	value := distance * distance
	if debiased {
		value -= m.variance() + other.variance()
	}
	return value, engine.Finite(value)
}

// variance estimates the mean's expected squared error.
func (m Mean) variance() float64 { return m.scatter / float64(m.Rows) / float64(m.Rows-1) }
