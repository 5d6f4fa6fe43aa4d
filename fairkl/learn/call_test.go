package learn_test

import (
	"context"
	"errors"
	"io"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/fairkl/learn"
	"github.com/fairkl/fairkl-go/internal/dense"
)

func second[V any](_ V, err error) error { return err }

func TestOptions(t *testing.T) {
	n, k := 300, fairkl.RBF(1)
	if testing.Short() {
		n = 60
	}
	d := noisy[float32](1, n, 6, 3)
	for _, l := range learners[float32]() {
		t.Run(l.name, func(t *testing.T) {
			var reports []float64
			alone := must(l.fit(k, d, fairkl.Threads(1), fairkl.Progress(func(done float64) { reports = append(reports, math.Round(done*1e9)/1e9) })))
			if !slices.IsSorted(reports) || reports[len(reports)-1] != 1 {
				t.Errorf("progress was %v", reports)
			}
			want := must(alone.apply(d.x, fairkl.Threads(1)))
			if got := must(must(l.fit(k, d, fairkl.Threads(3))).apply(d.x, fairkl.Threads(3))); !slices.Equal(got.Data, want.Data) {
				t.Error("three threads give other bits than one")
			}

			ctx, cancel := context.WithCancel(t.Context())
			m, err := l.fit(k, d, fairkl.Context(ctx), fairkl.Progress(func(done float64) {
				if done > 0.5 {
					cancel()
				}
			}))
			if cancel(); !errors.Is(err, context.Canceled) || m.apply != nil {
				t.Errorf("a cancelled fit returned %v", err)
			}
			expectError(t, second(alone.apply(d.x, fairkl.Context(ctx))), context.Canceled, "")
			expectError(t, second(l.fit(k, d, fairkl.MemoryLimit(200))), fairkl.ErrTooLarge, "limit")
			expectError(t, second(alone.apply(d.x, fairkl.MemoryLimit(200))), fairkl.ErrTooLarge, "limit")

			if l.iterates {
				m, err := l.fit(k, d, fairkl.MaxIterations(1))
				expectError(t, err, fairkl.ErrNotConverged, "1")
				must(m.apply(d.x))
			}
		})
	}
}

func TestIteratesWithoutRoomForK(t *testing.T) {
	const n = 200
	d, k := noisy[float64](1, n, 3, 2), fairkl.RBF(1)
	stored, computed := must(learn.FitLogistic(k, d.x, d.labels, 1)), must(learn.FitLogistic(k, d.x, d.labels, 1, fairkl.MemoryLimit(4*n*n)))
	near(t, "the probability", must(computed.Probabilities(d.x)), must(stored.Probabilities(d.x)), 1e-9)
}

func TestBadInput(t *testing.T) { inBothPrecisions(t, badInput[float32], badInput[float64]) }

func badInput[F fairkl.Float](t *testing.T) {
	k, good, nan, huge := fairkl.RBF(1), noisy[F](1, 20, 3, 2), noisy[F](1, 20, 3, 2), noisy[F](1, 20, 3, 2)
	nan.x.Row(7)[2], huge.x.Row(7)[2] = F(math.NaN()), F(dense.Pick[F](1e30, 1e200))
	uneven := good.rows(0, 19)
	uneven.x = good.x
	for _, l := range learners[F]() {
		t.Run(l.name, func(t *testing.T) {
			expectError(t, second(l.fit(k, nan)), fairkl.ErrNotFinite, "x has NaN at row 7, column 2")
			expectError(t, second(l.fit(k, data[F]{})), fairkl.ErrEmpty, "x has no rows")
			expectError(t, second(l.fit(fairkl.RBF(-1), good)), fairkl.ErrParameter, "sigma is -1")
			if l.name != "pca" {
				expectError(t, second(l.fit(k, uneven)), fairkl.ErrShape, "has 19")
			}
			m, err := l.fit(fairkl.Polynomial(8, 1), huge)
			if err == nil {
				_, err = m.apply(good.x)
			}
			expectError(t, err, fairkl.ErrOverflow, "scale the input down")

			own := noisy[F](1, 20, 3, 2)
			m = must(l.fit(k, own))
			want := must(m.apply(good.x))
			if !slices.Equal(own.x.Data, good.x.Data) || !slices.Equal(own.y.Data, good.y.Data) || !slices.Equal(own.labels, good.labels) {
				t.Error("the fit has changed its input")
			}
			if clear(own.x.Data); !slices.Equal(must(m.apply(good.x)).Data, want.Data) {
				t.Error("the model shares memory with its input")
			}
			expectError(t, second(m.apply(nan.x)), fairkl.ErrNotFinite, "x has NaN at row 7, column 2")
			expectError(t, second(m.apply(good.y)), fairkl.ErrShape, "x has 1 columns but the model was fitted on 3")
		})
	}
	x, y, labels := good.x, good.y, good.labels
	expectError(t, second(learn.FitRidge(k, x, nan.x, 1)), fairkl.ErrNotFinite, "y has NaN")
	expectError(t, second(learn.FitRidge(k, x, y, 0)), fairkl.ErrParameter, "lambda is 0")
	expectError(t, second(learn.FitRidge(fairkl.Linear(), x, y, 1e-30)), fairkl.ErrNotPositiveDefinite, "lambda of 1e-30")
	expectError(t, second(learn.FitSVM(k, x, labels, math.NaN())), fairkl.ErrParameter, "cost is NaN")
	expectError(t, second(learn.FitLogistic(k, x, make([]int, 20), 1)), fairkl.ErrParameter, "every label is 0")
	expectError(t, second(learn.FitNeighbors(k, x, labels, 21)), fairkl.ErrTooFewRows, "count is 21")
	expectError(t, second(learn.FitPCA(k, x, 0)), fairkl.ErrParameter, "components is 0")
	expectError(t, second(learn.FitFairRidge(k, x, y, 1, learn.Fairness[F]{Mu: -1, Sensitive: y})), fairkl.ErrParameter, "Mu is -1")
	expectError(t, second(learn.FitFairRidge(k, x, y, 1, learn.Fairness[F]{Sensitive: nan.x, PredictionKernel: k, SensitiveKernel: k})), fairkl.ErrNotFinite, "Sensitive has NaN")
	flat := learn.Fairness[F]{Sensitive: y, PredictionKernel: fairkl.Delta(), SensitiveKernel: k}
	expectError(t, second(learn.FitFairRidge(k, x, y, 1, flat)), fairkl.ErrParameter, "PredictionKernel is Delta()")
	expectError(t, second(new(learn.SVM[F]).Predict(x)), fairkl.ErrShape, "fitted on 0")
}

func TestTakesAnyKernel(t *testing.T) {
	// These are one kernel, whose diagonal varies, in two ways.
	combined := fairkl.Sum(fairkl.Laplacian(2), fairkl.Scaled(0.5, fairkl.Linear()))
	called := fairkl.FuncKernel(func(x, y []float64) float64 { return math.Exp(-floats.Distance(x, y, 1)/2) + floats.Dot(x, y)/2 })
	train, test := noisy[float64](1, 50, 3, 3), noisy[float64](2, 9, 3, 3).x
	for _, l := range learners[float64]() {
		m, other := must(l.fit(combined, train)), must(l.fit(called, train))
		near(t, l.name, must(must(l.load(saved(t, m.save))).apply(test)), must(other.apply(test)), 2e-3) // twice the optimisers' tolerance
		expectError(t, other.save(io.Discard), fairkl.ErrParameter, "function")
	}
}

func TestDegenerateData(t *testing.T) {
	skipIfShort(t)
	inBothPrecisions(t, degenerate[float32], degenerate[float64])
}

// Equal rows leave nothing to learn, so each model must settle for a constant.
func degenerate[F fairkl.Float](t *testing.T) {
	d := noisy[F](1, 150, 2, 3)
	for i := range d.x.Data {
		d.x.Data[i] = 0.3
	}
	for _, k := range []fairkl.Kernel{fairkl.RBFMedian(), fairkl.Linear()} {
		for _, l := range learners[F]() {
			m, err := l.fit(k, d)
			if (l.name == "perceptron") != (err != nil) {
				t.Fatalf("%s with %v: %v", l.name, k, err)
			}
			got := must(m.apply(d.rows(0, 1).x))
			if reach := max(slices.Max(got.Data), -slices.Min(got.Data)); (l.name == "pca" || l.name == "cca") && !(reach < 1e-3) {
				t.Errorf("%s with %v gives %v", l.name, k, got.Data)
			}
		}
	}
}
