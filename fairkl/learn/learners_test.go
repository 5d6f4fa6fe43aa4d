package learn_test

import (
	"io"
	"slices"
	"testing"

	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/fairkl/learn"
)

// model is what all models have in common. The zero value stands for a nil one.
type model[F fairkl.Float] struct {
	apply func(x fairkl.Matrix[F], opts ...fairkl.Option) (fairkl.Matrix[F], error)
	save  func(io.Writer) error
}

type learner[F fairkl.Float] struct {
	name     string
	iterates bool
	fit      func(k fairkl.Kernel, d data[F], opts ...fairkl.Option) (model[F], error)
	load     func(r io.Reader, opts ...fairkl.Option) (model[F], error)
}

func describe[F fairkl.Float, M any, P interface {
	*M
	Save(io.Writer) error
}](
	name string, iterates bool,
	fit func(fairkl.Kernel, data[F], []fairkl.Option) (P, error),
	load func(io.Reader, ...fairkl.Option) (P, error),
	apply func(P, fairkl.Matrix[F], ...fairkl.Option) (fairkl.Matrix[F], error),
) learner[F] {
	wrap := func(m P, err error) (model[F], error) {
		if m == nil {
			return model[F]{}, err
		}
		return model[F]{func(x fairkl.Matrix[F], opts ...fairkl.Option) (fairkl.Matrix[F], error) { return apply(m, x, opts...) }, m.Save}, err
	}
	return learner[F]{
		name, iterates,
		func(k fairkl.Kernel, d data[F], opts ...fairkl.Option) (model[F], error) {
			return wrap(fit(k, d, opts))
		},
		func(r io.Reader, opts ...fairkl.Option) (model[F], error) { return wrap(load(r, opts...)) },
	}
}

func learners[F fairkl.Float]() []learner[F] {
	return []learner[F]{
		describe("ridge", false, func(k fairkl.Kernel, d data[F], o []fairkl.Option) (*learn.Ridge[F], error) {
			return learn.FitRidge(k, d.x, d.y, 1, o...)
		}, learn.LoadRidge[F], (*learn.Ridge[F]).Predict),
		describe("fair", true, func(k fairkl.Kernel, d data[F], o []fairkl.Option) (*learn.Ridge[F], error) {
			fair := learn.Fairness[F]{Mu: 1, Sensitive: columns(d.x, 0, 1), PredictionKernel: fairkl.RBFMedian(), SensitiveKernel: fairkl.RBF(1)}
			return learn.FitFairRidge(k, d.x, d.y, 1, fair, o...)
		}, learn.LoadRidge[F], (*learn.Ridge[F]).Predict),
		describe("logistic", true, func(k fairkl.Kernel, d data[F], o []fairkl.Option) (*learn.Logistic[F], error) {
			return learn.FitLogistic(k, d.x, d.labels, 1, o...)
		}, learn.LoadLogistic[F], (*learn.Logistic[F]).Probabilities),
		describe("svm", true, func(k fairkl.Kernel, d data[F], o []fairkl.Option) (*learn.SVM[F], error) {
			return learn.FitSVM(k, d.x, d.labels, 1, o...)
		}, learn.LoadSVM[F], (*learn.SVM[F]).Scores),
		describe("perceptron", true, func(k fairkl.Kernel, d data[F], o []fairkl.Option) (*learn.Perceptron[F], error) {
			return learn.FitPerceptron(k, d.x, d.labels, o...)
		}, learn.LoadPerceptron[F], (*learn.Perceptron[F]).Scores),
		describe("neighbors", false, func(k fairkl.Kernel, d data[F], o []fairkl.Option) (*learn.Neighbors[F], error) {
			return learn.FitNeighbors(k, d.x, d.labels, 5, o...)
		}, learn.LoadNeighbors[F], func(m *learn.Neighbors[F], x fairkl.Matrix[F], o ...fairkl.Option) (column fairkl.Matrix[F], err error) {
			labels, err := m.Predict(x, o...)
			for _, label := range labels {
				column = fairkl.Column(append(column.Data, F(label)))
			}
			return column, err
		}),
		describe("pca", true, func(k fairkl.Kernel, d data[F], o []fairkl.Option) (*learn.PCA[F], error) {
			return learn.FitPCA(k, d.x, 8, o...)
		}, learn.LoadPCA[F], (*learn.PCA[F]).Transform),
		describe("cca", true, func(k fairkl.Kernel, d data[F], o []fairkl.Option) (*learn.CCA[F], error) {
			return learn.FitCCA(k, fairkl.RBFMedian(), d.x, d.y, 2, 1, o...)
		}, learn.LoadCCA[F], (*learn.CCA[F]).TransformX),
	}
}

func TestClassesAreASortedCopy(t *testing.T) {
	k, labels := fairkl.RBF(1), []int{7, -2, -2, 7}
	for _, model := range []interface{ Classes() []int }{
		must(learn.FitLogistic(k, corners, labels, 1)), must(learn.FitSVM(k, corners, labels, 1)),
		must(learn.FitPerceptron(k, corners, labels)), must(learn.FitNeighbors(k, corners, labels, 1)),
	} {
		if clear(model.Classes()); !slices.Equal(model.Classes(), []int{-2, 7}) {
			t.Errorf("%T has the classes %v", model, model.Classes())
		}
	}
}
