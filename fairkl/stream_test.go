package fairkl_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"

	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/internal/dense"
)

func rowsOf[F fairkl.Float](m fairkl.Matrix[F], from, to int) fairkl.Matrix[F] {
	return fairkl.Matrix[F](dense.Matrix[F](m).View(from, 0, min(to, m.Rows)-from, m.Cols))
}

// streamed deals batches of the given sizes, in turn, to some streams, and merges those.
func streamed[F fairkl.Float](x, y fairkl.Matrix[F], streams int, sizes []int, opts ...fairkl.Option) *fairkl.LinearStream[F] {
	parts := make([]*fairkl.LinearStream[F], streams)
	for i := range parts {
		parts[i] = fairkl.NewLinearStream[F](opts...)
	}
	for batch, top := 0, 0; top < x.Rows; batch++ {
		end := top + sizes[batch%len(sizes)]
		must(0, parts[batch%streams].Add(rowsOf(x, top, end), rowsOf(y, top, end), opts...))
		top = end
	}
	for _, part := range parts[1:] {
		must(0, parts[0].Merge(part, opts...))
	}
	return parts[0]
}

// streamHazards are entries of n rows that are hard to sum, from standard normal noise.
func streamHazards(n int) map[string]func(i, j int, noise float64) float64 {
	when := func(condition bool, value float64) float64 {
		if condition {
			return value
		}
		return 0
	}
	return map[string]func(i, j int, noise float64) float64{
		"plain":         func(_, _ int, e float64) float64 { return e },
		"far":           func(_, j int, e float64) float64 { return e + 1e6*float64(j+1) },
		"drifting":      func(i, _ int, e float64) float64 { return e + float64(i) },
		"jumping":       func(i, _ int, e float64) float64 { return e + when(i > n/2, 1e5) },
		"outlier first": func(i, _ int, e float64) float64 { return e + when(i == 0, 1e7*e) },
		"outliers":      func(i, _ int, e float64) float64 { return e + when(i%(n/3) == 5, float64(i*i)*e) },
		"sentinels":     func(i, j int, e float64) float64 { return e + when(i == 7*j, 999999) },
		"heavy tails":   func(_, _ int, e float64) float64 { return 1 / e },
		"tied":          func(i, j int, _ float64) float64 { return when((i+j)%3 == 0, 0.1) },
		"rare classes":  func(i, j int, e float64) float64 { return when(i == 50*j, 0.7) + e/1000 },
		"late start":    func(i, _ int, e float64) float64 { return when(i > 2*n/3, 1e-25*e) },
		"huge":          func(i, _ int, e float64) float64 { return e + when(i > n/2, 1e35*e) },
	}
}

func TestLinearStreamMatchesAllRowsAtOnce(t *testing.T) {
	inBothPrecisions(t, streamMatches[float32], streamMatches[float64])
}

func streamMatches[F fairkl.Float](t *testing.T) {
	const n, cols = 2400, 19
	linear, noise := fairkl.Linear(), normal[F](1, n, cols)
	for name, entry := range streamHazards(n) {
		if testing.Short() && name != "outliers" {
			continue
		}
		x := generate[F](n, cols, func(i, j int) float64 { return entry(i, j, noise.At(i, j)) })
		y := generate[F](n, cols, func(i, j int) float64 { return entry(i, j, noise.At(i, j)+noise.At(n-1-i, j)) })
		y.Cols = 13
		for _, debiased := range []bool{false, true} {
			estimator, wx, wy := debiasedIf(debiased), widen(x), widen(y)
			want := must(fairkl.HSIC(linear, linear, wx, wy, estimator))
			scale := math.Sqrt(must(fairkl.HSIC(linear, linear, wx, wx, estimator))) * math.Sqrt(must(fairkl.HSIC(linear, linear, wy, wy, estimator)))
			for streams, sizes := range [][]int{{1}, {1100, 7, 1050}} {
				s, what := streamed(x, y, streams+1, sizes, estimator), fmt.Sprintf("of %s in batches of %v, debiased %v,", name, sizes, debiased)
				near[F](t, "HSIC "+what, must(s.HSIC()), want, scale)
				near[F](t, "CKA "+what, must(s.CKA()), want/scale, 1)
			}
		}
	}
}

func TestLinearStreamAtEveryStage(t *testing.T) {
	inBothPrecisions(t, streamStages[float32], streamStages[float64])
}

// The widths lie on each side of a vector and of a block.
func streamStages[F fairkl.Float](t *testing.T) {
	linear := fairkl.Linear()
	for _, shape := range [][3]int{{40_000, 1, 1}, {2100, 16, 33}, {1030, 578, 3}} {
		if backend, _ := fairkl.Backend(); testing.Short() && shape[1] != 16 || backend == "generic" && shape[1] > 100 {
			continue
		}
		n, x := shape[0], normal[F](2, shape[0], shape[1])
		y := noisyCopy(x, shape[2])
		for _, estimator := range []fairkl.Option{nil, fairkl.Debiased()} {
			s := fairkl.NewLinearStream[F](estimator)
			for _, end := range []int{4, n} {
				must(0, s.Add(rowsOf(x, s.Rows(), end), rowsOf(y, s.Rows(), end)))
				want := must(fairkl.CKA(linear, linear, rowsOf(x, 0, end), rowsOf(y, 0, end), estimator))
				near[F](t, fmt.Sprint("CKA after ", end, " rows of ", shape), must(s.CKA()), want, 1)
			}
		}
	}
}

func TestLinearStreamBeyondFloat32(t *testing.T) {
	const n = 2500
	linear, random := fairkl.Linear(), rand.New(rand.NewPCG(1, 2))
	y := normal[float64](3, n, 16)
	for name, entry := range map[string]func(i int, e float64) float64{
		"far":     func(_ int, e float64) float64 { return 1e13 + e },
		"huge":    func(_ int, e float64) float64 { return 1e250 * e },
		"tiny":    func(_ int, e float64) float64 { return 1e-250 * e },
		"growing": func(i int, e float64) float64 { return 0x1p96 * math.Exp2(float64(i)/500) * e },
		"zeros":   func(i int, e float64) float64 { return float64(i/1500) * 1e-200 * e },
	} {
		x := fairkl.FromSlice(n, 16, make([]float64, n*16))
		for i := range x.Data {
			x.Data[i] = entry(i/16, y.Data[i]+random.NormFloat64())
		}
		for _, estimator := range []fairkl.Option{nil, fairkl.Debiased()} {
			near[float64](t, name, must(streamed(x, y, 1, []int{600}, estimator).CKA()), must(fairkl.CKA(linear, linear, x, y, estimator)), 1)
		}
	}
}

func TestLinearStreamWithAConstantSide(t *testing.T) {
	x, y := fairkl.FromSlice(3000, 20, make([]float64, 60_000)), normal[float64](1, 3000, 20)
	for i := range x.Data {
		x.Data[i] = 0.1
	}
	for _, estimator := range []fairkl.Option{nil, fairkl.Debiased()} {
		if s := streamed(x, y, 2, []int{1111, 13}, estimator); must(s.HSIC()) != 0 || must(s.CKA()) != 0 {
			t.Errorf("HSIC is %v and CKA is %v, want 0", must(s.HSIC()), must(s.CKA()))
		}
	}
}

func TestLinearStreamBitsIgnoreThreads(t *testing.T) {
	x := normal[float32](1, 2500, 200)
	y := noisyCopy(x, 90)
	value := func(threads int) float64 {
		return must(streamed(x, y, 1, []int{1200}, fairkl.Debiased(), fairkl.Threads(threads)).CKA(fairkl.Threads(threads)))
	}
	if one, many := value(1), value(5); one != many {
		t.Errorf("got %v with one thread and %v with five", one, many)
	}
}

func TestLinearStreamSurvivesErrors(t *testing.T) {
	x, y := normal[float64](1, 1500, 30), normal[float64](2, 1500, 5)
	bad := normal[float64](3, 1500, 5)
	bad.Row(2)[4] = math.NaN()
	cancelledMidway := func(s *fairkl.LinearStream[float64]) error {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		return s.Add(x, y, fairkl.Context(ctx), fairkl.Progress(func(done float64) {
			if done > 0.9 {
				cancel()
			}
		}))
	}
	for _, debiased := range []bool{false, true} {
		s := streamed(x, y, 1, []int{1100}, debiasedIf(debiased))
		before := must(s.CKA())
		for _, c := range []struct {
			err, kind error
			says      string
		}{
			{s.Add(x, bad), fairkl.ErrNotFinite, "y has NaN at row 2, column 4"},
			{s.Add(rowsOf(x, 0, 3), rowsOf(bad, 0, 3)), fairkl.ErrNotFinite, "row 2, column 4"},
			{s.Add(y, x), fairkl.ErrShape, "the stream has 30 and 5"},
			{s.Add(x, rowsOf(y, 0, 3)), fairkl.ErrShape, "rows"},
			{s.Merge(streamed(y, x, 1, []int{9}, debiasedIf(debiased))), fairkl.ErrShape, "the stream has 30 and 5"},
			{s.Merge(fairkl.NewLinearStream[float64](debiasedIf(!debiased))), fairkl.ErrParameter, "same estimator"},
			{cancelledMidway(s), context.Canceled, ""},
		} {
			if !errors.Is(c.err, c.kind) || !strings.Contains(c.err.Error(), c.says) {
				t.Errorf("got %v, want %v with %q", c.err, c.kind, c.says)
			}
		}
		if after := must(s.CKA()); after != before || s.Rows() != x.Rows {
			t.Errorf("errors changed the stream: %v from %d rows, was %v", after, s.Rows(), before)
		}
	}

	var s fairkl.LinearStream[float64]
	if err := s.Add(x, y, fairkl.MemoryLimit(1000)); !errors.Is(err, fairkl.ErrTooLarge) {
		t.Errorf("above the memory limit: %v", err)
	}
	must(0, s.Add(x, y))
	if _, err := s.CKA(fairkl.Debiased()); !errors.Is(err, fairkl.ErrParameter) {
		t.Errorf("Debiased on a biased stream: %v", err)
	}
	s.Reset()
	if _, err := s.CKA(); !errors.Is(err, fairkl.ErrEmpty) {
		t.Errorf("after Reset: %v", err)
	}
	if _, err := streamed(rowsOf(x, 0, 3), y, 1, []int{1}, fairkl.Debiased()).HSIC(); !errors.Is(err, fairkl.ErrTooFewRows) {
		t.Errorf("with three rows: %v", err)
	}
}

func TestLinearStreamFromManyGoroutines(t *testing.T) {
	x := normal[float64](1, 1600, 20)
	y, s := noisyCopy(x, 15), fairkl.NewLinearStream[float64]()
	var group sync.WaitGroup
	for top := 0; top < x.Rows; top += 200 {
		group.Go(func() {
			must(0, s.Add(rowsOf(x, top, top+200), rowsOf(y, top, top+200)))
			must(s.CKA())
		})
	}
	group.Wait()
	must(0, s.Merge(s)) // every row twice has the same biased statistics
	near[float64](t, "CKA", must(s.CKA()), must(fairkl.CKA(fairkl.Linear(), fairkl.Linear(), x, y)), 1)
}
