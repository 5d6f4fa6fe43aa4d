package worker

import (
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/fairkl/fairkl-go/bench/internal/job"
	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/fairkl/learn"
)

func (a arguments[F]) learners() (task, error) {
	labels := converted[int](a.y.Data)
	svm := func() (*learn.SVM[F], error) { return learn.FitSVM(a.k, a.x, labels, job.Regularization) }
	switch a.Function {
	case "ridge_fit", "ridge_predict":
		fit := func() (*learn.Ridge[F], error) { return learn.FitRidge(a.k, a.x, a.y, job.Regularization) }
		return learner(a, fit, (*learn.Ridge[F]).Predict)
	case "svm_fit":
		return learner(a, svm, (*learn.SVM[F]).Scores)
	case "svm_predict":
		return learner(a, svm, asColumn((*learn.SVM[F]).Predict))
	case "logistic_fit", "logistic_predict":
		fit := func() (*learn.Logistic[F], error) { return learn.FitLogistic(a.k, a.x, labels, job.Regularization) }
		return learner(a, fit, (*learn.Logistic[F]).Probabilities)
	case "neighbors_fit", "neighbors_predict":
		fit := func() (*learn.Neighbors[F], error) { return learn.FitNeighbors(a.k, a.x, labels, a.Count) }
		return learner(a, fit, asColumn((*learn.Neighbors[F]).Predict))
	case "pca_fit", "pca_transform":
		return learner(a, func() (*learn.PCA[F], error) { return learn.FitPCA(a.k, a.x, a.Count) }, (*learn.PCA[F]).Transform)
	}
	return nil, nil
}

// method is what a model does with rows.
type method[F fairkl.Float, Model, R any] = func(Model, fairkl.Matrix[F], ...fairkl.Option) (R, error)

// learner times either the fit or the use. In both cases the result is that of the use on the last input.
func learner[F fairkl.Float, Model any](a arguments[F], fit func() (Model, error), use method[F, Model, fairkl.Matrix[F]]) (task, error) {
	queries := a.in[len(a.in)-1]
	if strings.HasSuffix(a.Function, "_fit") {
		return &callTask[Model]{call: fit, view: func(m Model) (mat.Matrix, error) { return use(m, queries) }}, nil
	}
	model, err := fit()
	return matrix(func() (fairkl.Matrix[F], error) { return use(model, queries) }), err
}

func asColumn[F fairkl.Float, Model any](predict method[F, Model, []int]) method[F, Model, fairkl.Matrix[F]] {
	return func(m Model, x fairkl.Matrix[F], opts ...fairkl.Option) (fairkl.Matrix[F], error) {
		labels, err := predict(m, x, opts...)
		return fairkl.Column(converted[F](labels)), err
	}
}
