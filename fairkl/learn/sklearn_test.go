package learn_test

import (
	"encoding/json"
	"os"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/fairkl/learn"
	"github.com/fairkl/fairkl-go/internal/dense"
)

func TestAgreesWithScikitLearn(t *testing.T) { inBothPrecisions(t, agrees[float32], agrees[float64]) }

func agrees[F fairkl.Float](t *testing.T) {
	skipIfShort(t)
	var cases []struct {
		Learner, Data string
		Kernel        fairkl.Kernel
		Values        []float64
		Labels        []int
	}
	if err := json.Unmarshal(must(os.ReadFile("testdata/sklearn.json")), &cases); err != nil || len(cases) != 32 {
		t.Fatal(len(cases), "cases:", err)
	}
	sets := map[string]data[F]{"digits": load[F]("digits"), "diabetes": load[F]("diabetes")}
	for _, c := range cases {
		t.Run(c.Learner+"/"+c.Data+"/"+c.Kernel.String(), func(t *testing.T) {
			const scored = 8
			train, test, few := sets[c.Data].rows(0, 250), sets[c.Data].rows(250, 350).x, sets[c.Data].rows(250, 250+scored).x
			var values mat.Matrix
			var labels []int
			tolerance := dense.Pick[F](1e-4, 1e-9)
			switch c.Learner {
			case "ridge":
				values = must(must(learn.FitRidge(c.Kernel, train.x, train.y, 0.5)).Predict(few))
			case "pca":
				values = must(must(learn.FitPCA(c.Kernel, train.x, 4)).Transform(few))
			case "svm":
				m := must(learn.FitSVM(c.Kernel, train.x, train.labels, 2, fairkl.Tolerance(1e-9)))
				values, labels, tolerance = must(m.Scores(few)), must(m.Predict(test)), 1e-4 // LIBSVM rounds K to float32
			case "logistic":
				m := must(learn.FitLogistic(c.Kernel, train.x, train.labels, 2, fairkl.Tolerance(1e-6)))
				values, labels, tolerance = must(m.Probabilities(few)), must(m.Predict(test)), dense.Pick[F](1e-4, 2e-6)
			case "perceptron":
				m, err := learn.FitPerceptron(c.Kernel, train.x, train.labels, fairkl.MaxIterations(3))
				expectError(t, err, fairkl.ErrNotConverged, "pass 3 still made")
				values, labels = must(m.Scores(few)), must(m.Predict(test))
			case "neighbors":
				m := must(learn.FitNeighbors(c.Kernel, train.x, train.labels, 5))
				nearest, indices := must(m.Nearest(few)), mat.NewDense(scored, 5, nil)
				indices.Apply(func(i, j int, _ float64) float64 { return float64(nearest[i][j]) }, indices)
				values, labels = indices, must(m.Predict(test))
			}
			near(t, "the result", values, mat.NewDense(scored, len(c.Values)/scored, c.Values), tolerance)
			if !slices.Equal(labels, c.Labels) {
				t.Errorf("the labels are %v, want %v", labels, c.Labels)
			}
		})
	}
}
