package main

import (
	"math"

	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/fairkl/learn"
	"gonum.org/v1/gonum/floats"
)

// patients has standardised inputs and a standardised target.
type patients struct{ x, sensitive, y fairkl.Matrix[float64] }

// point is how a model does on some patients.
type point struct{ cka, rootMeanSquare float64 }

var mus = []float64{0, 0.3, 1, 3, 10}

// tradeOff fits a model on train for each of mus, and measures it on train and on test.
func tradeOff(train, test patients) (curves [2][]point, err error) {
	rbf := fairkl.RBF(1)
	for _, mu := range mus {
		fair := learn.Fairness[float64]{Mu: mu, Sensitive: train.sensitive, PredictionKernel: rbf, SensitiveKernel: rbf}
		model, err := learn.FitFairRidge(fairkl.RBFMedian(), train.x, train.y, 3, fair)
		if err != nil {
			return curves, err
		}
		for i, p := range []patients{train, test} {
			f, err := model.Predict(p.x)
			if err != nil {
				return curves, err
			}
			cka, err := fairkl.CKA(rbf, rbf, f, p.sensitive)
			if err != nil {
				return curves, err
			}
			curves[i] = append(curves[i], point{cka, floats.Distance(f.Data, p.y.Data, 2) / math.Sqrt(float64(f.Rows))})
		}
	}
	return curves, nil
}
