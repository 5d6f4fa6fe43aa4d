package learn

import (
	"cmp"
	"io"
	"math"
	"slices"

	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/internal/api"
	"github.com/fairkl/fairkl-go/internal/archive"
	"github.com/fairkl/fairkl-go/internal/check"
)

// version counts the formats of a model's file. All of them must stay readable.
const version = 1

// Save writes the model as a .npz file, for [LoadRidge].
func (m *Ridge[F]) Save(w io.Writer) error { return save(w, "ridge", m.fitted.put) }

// LoadRidge reads what [Ridge.Save] wrote.
func LoadRidge[F fairkl.Float](r io.Reader, opts ...fairkl.Option) (*Ridge[F], error) {
	return load(r, opts, "ridge", func(f reader[F]) *Ridge[F] { return &Ridge[F]{f.expansion(archive.Any)} })
}

// Save writes the model as a .npz file, for [LoadLogistic].
func (m *Logistic[F]) Save(w io.Writer) error { return save(w, "logistic", m.fitted.put) }

// LoadLogistic reads what [Logistic.Save] wrote.
func LoadLogistic[F fairkl.Float](r io.Reader, opts ...fairkl.Option) (*Logistic[F], error) {
	return load(r, opts, "logistic", func(f reader[F]) *Logistic[F] { return &Logistic[F]{f.classifier(oneEach)} })
}

// Save writes the model as a .npz file, for [LoadSVM].
func (m *SVM[F]) Save(w io.Writer) error { return save(w, "svm", m.fitted.put) }

// LoadSVM reads what [SVM.Save] wrote.
func LoadSVM[F fairkl.Float](r io.Reader, opts ...fairkl.Option) (*SVM[F], error) {
	return load(r, opts, "svm", func(f reader[F]) *SVM[F] { return &SVM[F]{f.classifier(onePerPair)} })
}

// Save writes the model as a .npz file, for [LoadPerceptron].
func (m *Perceptron[F]) Save(w io.Writer) error { return save(w, "perceptron", m.fitted.put) }

// LoadPerceptron reads what [Perceptron.Save] wrote.
func LoadPerceptron[F fairkl.Float](r io.Reader, opts ...fairkl.Option) (*Perceptron[F], error) {
	return load(r, opts, "perceptron", func(f reader[F]) *Perceptron[F] { return &Perceptron[F]{f.classifier(oneEach)} })
}

// Save writes the model as a .npz file, for [LoadNeighbors].
func (m *Neighbors[F]) Save(w io.Writer) error {
	labels := make([]int, len(m.codes))
	for i, code := range m.codes {
		labels[i] = m.classes[code]
	}
	return save(w, "neighbors", func(f *writer) {
		m.training.put(f)
		f.labels("labels", labels)
		f.PutInteger("count", int64(m.count))
	})
}

// LoadNeighbors reads what [Neighbors.Save] wrote.
func LoadNeighbors[F fairkl.Float](r io.Reader, opts ...fairkl.Option) (*Neighbors[F], error) {
	return load(r, opts, "neighbors", func(f reader[F]) *Neighbors[F] {
		s, count := f.sample(), f.Integer("count")
		if count < 1 || count > int64(s.rows.Rows) {
			f.Failf("it asks for %d neighbours among %d rows", count, s.rows.Rows)
		}
		return newNeighbors(s, f.labels("labels", s.rows.Rows), int(count))
	})
}

// Save writes the model as a .npz file, for [LoadPCA].
func (m *PCA[F]) Save(w io.Writer) error {
	return save(w, "pca", func(f *writer) {
		m.fitted.put(f)
		archive.PutVector(f.File, "eigenvalues", m.eigenvalues)
	})
}

// LoadPCA reads what [PCA.Save] wrote.
func LoadPCA[F fairkl.Float](r io.Reader, opts ...fairkl.Option) (*PCA[F], error) {
	return load(r, opts, "pca", func(f reader[F]) *PCA[F] {
		values := archive.Vector[float64](f.File, "eigenvalues", archive.Any)
		return &PCA[F]{f.expansion(len(values)), values}
	})
}

var sidePrefixes = [2]string{"x_", "y_"}

// Save writes the model as a .npz file, for [LoadCCA].
func (m *CCA[F]) Save(w io.Writer) error {
	return save(w, "cca", func(f *writer) {
		archive.PutVector(f.File, "correlations", m.correlations)
		for i, side := range m.sides {
			f.prefix = sidePrefixes[i]
			side.put(f)
		}
	})
}

// LoadCCA reads what [CCA.Save] wrote.
func LoadCCA[F fairkl.Float](r io.Reader, opts ...fairkl.Option) (*CCA[F], error) {
	return load(r, opts, "cca", func(f reader[F]) *CCA[F] {
		m := &CCA[F]{correlations: archive.Vector[float64](f.File, "correlations", archive.Any)}
		for i := range m.sides {
			f.prefix = sidePrefixes[i]
			m.sides[i] = f.expansion(len(m.correlations))
		}
		return m
	})
}

// writer keeps the first thing that cannot be saved.
type writer struct {
	*archive.File
	prefix string
	err    error
}

func save(w io.Writer, kind string, put func(*writer)) error {
	f := writer{File: archive.New(kind, version)}
	if put(&f); f.err != nil {
		return f.err
	}
	return f.Write(w)
}

func (s sample[F]) put(f *writer) {
	f.err = cmp.Or(f.err, api.PutKernel(f.File, f.prefix+"kernel", s.kernel))
	archive.PutMatrix(f.File, f.prefix+"rows", s.rows)
}

func (e expansion[F]) put(f *writer) {
	e.sample.put(f)
	archive.PutMatrix(f.File, f.prefix+"weights", e.weights)
	archive.PutVector(f.File, f.prefix+"bias", e.bias)
}

func (m classifier[F]) put(f *writer) {
	m.expansion.put(f)
	f.labels("classes", m.classes)
}

// exactLabel is the magnitude below which a float64 holds every label.
const exactLabel = 1 << 53

func (f *writer) labels(name string, labels []int) {
	values := make([]float64, len(labels))
	for i, label := range labels {
		if values[i] = float64(label); math.Abs(values[i]) >= exactLabel {
			f.err = check.Fail(fairkl.ErrParameter, "a label is %d, but a file holds only those below 2⁵³", label)
		}
	}
	archive.PutVector(f.File, name, values)
}

// reader leaves what is wrong with a file in its Err.
type reader[F fairkl.Float] struct {
	*archive.File
	prefix string
	c      call[F]
}

func load[F fairkl.Float, M any](r io.Reader, opts []fairkl.Option, kind string, get func(reader[F]) M) (M, error) {
	return run(opts, nil, nil, func(c call[F]) (m M, err error) {
		f, err := c.Read(r, version, kind)
		if err != nil {
			return m, err
		}
		m = get(reader[F]{File: f, c: c})
		return m, cmp.Or(c.Engine.Checkpoint(1), f.Err())
	})
}

func (f reader[F]) sample() (s sample[F]) {
	var k fairkl.Kernel
	api.GetKernel(f.File, f.prefix+"kernel", &k)
	rows := archive.Matrix[F](f.File, f.prefix+"rows", archive.Any, archive.Any)
	if f.Err() != nil {
		return s
	}
	s, err := newSample(f.c, k, fairkl.Matrix[F](rows))
	if err != nil {
		f.Failf("its kernel cannot be used: %v", err)
	}
	return s
}

// expansion reads count functions, or archive.Any number.
func (f reader[F]) expansion(count int) expansion[F] {
	s := f.sample()
	weights := archive.Matrix[F](f.File, f.prefix+"weights", count, s.rows.Rows)
	return expansion[F]{s, weights, archive.Vector[F](f.File, f.prefix+"bias", weights.Rows)}
}

func (f reader[F]) classifier(scores func(classes) int) classifier[F] {
	labels := f.labels("classes", archive.Any)
	if cl, _ := encode(labels); len(cl) < 2 || !slices.Equal(cl, labels) {
		f.Failf("its classes are not two or more labels in rising order")
	}
	return classifier[F]{f.expansion(scores(labels)), labels}
}

func (f reader[F]) labels(name string, count int) (labels []int) {
	for _, value := range archive.Vector[float64](f.File, name, count) {
		if labels = append(labels, int(value)); math.Abs(value) >= exactLabel || float64(int(value)) != value {
			f.Failf("%q has %v, which is not an int", name, value)
		}
	}
	return labels
}
