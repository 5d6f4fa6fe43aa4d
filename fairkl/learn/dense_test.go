package learn_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/fairkl/learn"
	"github.com/fairkl/fairkl-go/internal/dense"
)

// These tests compare with direct solutions in gonum's dense algebra.

func gram[F fairkl.Float](k fairkl.Kernel, x, y fairkl.Matrix[F]) *mat.Dense {
	return fairkl.ToDense(must(fairkl.CrossGram(k, convert[float64](x), convert[float64](y))))
}

func product(factors ...mat.Matrix) *mat.Dense {
	var p mat.Dense
	p.Product(factors...)
	return &p
}

// ridged returns (a + λI)⁻¹b.
func ridged(a mat.Matrix, lambda float64, b mat.Matrix) *mat.Dense {
	var sum, x mat.Dense
	sum.Apply(func(i, j int, entry float64) float64 {
		if i == j {
			return entry + lambda
		}
		return entry
	}, a)
	return must(&x, x.Solve(&sum, b))
}

func TestQuadraticKernelIsQuadraticFeatures(t *testing.T) {
	// (x·y + 1)² is the dot product of all products of two of the entries and 1.
	features := func(x fairkl.Matrix[float64]) *mat.Dense {
		side := x.Cols + 1
		z := mat.NewDense(x.Rows, side*side, nil)
		for i := range x.Rows {
			row := mat.NewVecDense(side, append(x.Row(i), 1))
			mat.NewDense(side, side, z.RawRowView(i)).Outer(1, row, row)
		}
		return z
	}
	all := load[float64]("diabetes")
	train, test := all.rows(0, 300), all.rows(300, 442)
	targets := columns(train.x, 2, 5) // three at once
	z := features(train.x)
	for _, y := range []fairkl.Matrix[float64]{train.y, targets} {
		m := must(learn.FitRidge(fairkl.Polynomial(2, 1), train.x, y, 3))
		near(t, "the prediction", must(m.Predict(test.x)), product(features(test.x), ridged(product(z.T(), z), 3, product(z.T(), y))), 1e-10)
	}
}

func TestCCA(t *testing.T) { inBothPrecisions(t, cca[float32], cca[float64]) }

func cca[F fairkl.Float](t *testing.T) {
	skipIfShort(t)
	const n, components, lambda = 160, 3, 0.5
	all, kx, ky := load[F]("digits").rows(0, n+20).x, fairkl.RBF(2), fairkl.Polynomial(2, 1)
	train := all
	train.Rows = n
	m := must(learn.FitCCA(kx, ky, columns(train, 0, 32), columns(train, 32, 64), components, lambda))

	h := fairkl.ToDense(must(fairkl.CenteringMatrix[float64](n)))
	k, l := gram(kx, columns(all, 0, 32), columns(train, 0, 32)), gram(ky, columns(all, 32, 64), columns(train, 32, 64))
	centeredK, centeredL := product(h, k.Slice(0, n, 0, n), h), product(h, l.Slice(0, n, 0, n), h)
	var svd mat.SVD
	var u, v mat.Dense
	svd.Factorize(product(ridged(centeredK, lambda, centeredK), ridged(centeredL, lambda, centeredL)), mat.SVDThin)
	svd.UTo(&u)
	svd.VTo(&v)
	tolerance := dense.Pick[F](1e-3, 1e-8)
	near(t, "the correlations", fairkl.Column(m.Correlations()), fairkl.Column(svd.Values(nil)[:components]), tolerance/100)

	f, g := must(m.TransformX(columns(all, 0, 32))), must(m.TransformY(columns(all, 32, 64)))
	wantF, wantG := product(k, h, ridged(centeredK, lambda, &u)), product(l, h, ridged(centeredL, lambda, &v))
	for j := range components {
		sign := math.Copysign(1, stat.Correlation(mat.Col(nil, j, f), mat.Col(nil, j, wantF), nil))
		for name, side := range map[string][2]mat.Matrix{"x": {f, wantF}, "y": {g, wantG}} {
			want := mat.Col(nil, j, side[1])
			mean, deviation := stat.PopMeanStdDev(want[:n], nil)
			for i := range want {
				want[i] = sign * (want[i] - mean) / deviation
			}
			near(t, "the function of "+name, fairkl.Column(mat.Col(nil, j, side[0])), fairkl.Column(want), tolerance)
		}
	}
}

func TestFairRidge(t *testing.T) { inBothPrecisions(t, fairRidge[float32], fairRidge[float64]) }

// With a linear kernel, the objective is one of a few coefficients, and descent by finite differences will do.
func fairRidge[F fairkl.Float](t *testing.T) {
	skipIfShort(t)
	const n, lambda, mu = 50, 2, 1.5
	d := noisy[F](1, n, 5, 2)
	x, y, sensitive := columns(d.x, 0, 3), columns(d.x, 1, 3), columns(d.x, 1, 2)
	for _, onPredictions := range []fairkl.Kernel{fairkl.Linear(), fairkl.RBF(2)} {
		objective := func(w []float64) float64 {
			weights := mat.NewDense(3, 2, w)
			f := product(x, weights)
			cka := must(fairkl.CKAFromGram(fairkl.FromDense(gram(onPredictions, fairkl.FromDense(f), fairkl.FromDense(f))), fairkl.FromDense(gram(fairkl.RBF(1), sensitive, sensitive))))
			f.Sub(f, y)
			return (math.Pow(f.Norm(2), 2)+lambda*math.Pow(weights.Norm(2), 2))/n + mu*cka
		}
		plain := ridged(product(x.T(), x), lambda, product(x.T(), y))
		best := slices.Clone(plain.RawMatrix().Data)
		for range 150 {
			floats.AddScaled(best, -0.12, fd.Gradient(nil, objective, best, &fd.Settings{Formula: fd.Central}))
		}

		fair := learn.Fairness[F]{Mu: mu, Sensitive: sensitive, PredictionKernel: onPredictions, SensitiveKernel: fairkl.RBF(1)}
		m := must(learn.FitFairRidge(fairkl.Linear(), x, y, lambda, fair, fairkl.Tolerance(dense.Pick[F](1e-3, 1e-7))))
		near(t, onPredictions.String(), must(m.Predict(x)), product(x, mat.NewDense(3, 2, best)), dense.Pick[F](1e-3, 1e-6))

		fair.Mu = 0
		near(t, "without a penalty", must(must(learn.FitFairRidge(fairkl.Linear(), x, y, lambda, fair)).Predict(x)), product(x, plain), dense.Pick[F](1e-4, 1e-11))
	}
}

func TestPerceptronSeparatesWithAKernel(t *testing.T) {
	skipIfShort(t)
	d := load[float64]("digits").rows(0, 300)
	m := must(learn.FitPerceptron(fairkl.RBFMedian(), d.x, d.labels))
	if got := must(m.Predict(d.x)); !slices.Equal(got, d.labels) {
		t.Errorf("it has converged, but predicts %v for %v", got, d.labels)
	}
}

// The duality gap bounds the SVM's error. It needs no second solver, so it suits
// many rows with repeats and contradictions, which take several working sets.
func TestSVMReachesTheMinimum(t *testing.T) {
	skipIfShort(t)
	const n, cost = 700, 10
	d := noisy[float64](1, n, 2, 2)
	copy(d.x.Data[n:], d.x.Data[:n/2])
	k := fairkl.RBF(0.5)
	m := must(learn.FitSVM(k, d.x, d.labels, cost, fairkl.Tolerance(1e-6)))
	file := open(t, m.Save)
	rows, weights := file.matrix("rows"), file.matrix("weights")
	square, scores := product(weights, gram(k, rows, rows), weights.T()).At(0, 0), must(m.Scores(d.x))
	primal, dual := square/2, mat.Norm(weights.T(), 1)-square/2
	for i, label := range d.labels {
		primal += cost * max(0, 1-float64(2*label-1)*scores.At(i, 0))
	}
	if math.Abs(primal-dual) > 1e-6*primal || math.Abs(mat.Sum(weights)) > 1e-9 || max(mat.Max(weights), -mat.Min(weights)) > cost {
		t.Errorf("the primal is %v and the dual %v, with weights from %v to %v that sum to %v", primal, dual, mat.Min(weights), mat.Max(weights), mat.Sum(weights))
	}
}

func TestNearest(t *testing.T) { inBothPrecisions(t, nearest[float32], nearest[float64]) }

func nearest[F fairkl.Float](t *testing.T) {
	// On a line, far from the origin and with every row twice, the order is plain to see.
	const n = 410
	x := fairkl.Column(make([]F, n))
	for i := range n {
		x.Data[i] = 1e5 + F(i%(n/2))
	}
	for _, k := range []fairkl.Kernel{fairkl.RBF(1e-3), fairkl.RBF(1e9), fairkl.Linear()} {
		got := must(must(learn.FitNeighbors(k, x, make([]int, n), 4)).Nearest(fairkl.Column([]F{1e5 + 200.25, 0})))
		if want := [][]int{{200, 405, 201, 406}, {0, 205, 1, 206}}; !slices.EqualFunc(got, want, slices.Equal) {
			t.Errorf("%v gives %v, want %v", k, got, want)
		}
	}

	d, steep := noisy[F](1, 200, 3, 2), fairkl.ScaledPolynomial(20, 1, 0.02)
	k := gram(steep, d.x, d.x)
	for i, got := range must(must(learn.FitNeighbors(steep, d.x, d.labels, 200)).Nearest(d.rows(0, 9).x)) {
		distances := make([]float64, len(got))
		for rank, j := range got {
			distances[rank] = k.At(j, j) - 2*k.At(i, j)
		}
		if !slices.IsSorted(distances) || len(slices.Compact(distances)) != 200 {
			t.Errorf("the neighbours of row %d are out of order: %v", i, got)
		}
	}
}
