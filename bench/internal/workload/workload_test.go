package workload

import (
	"slices"
	"testing"

	"github.com/fairkl/fairkl-go/bench/internal/job"
)

func names(workloads []Workload) (all []string) {
	for _, w := range workloads {
		all = append(all, w.Name())
	}
	return all
}

func TestSweepFollowsItsSeed(t *testing.T) {
	if !slices.Equal(names(Sweep(1)), names(Sweep(1))) || slices.Equal(names(Sweep(1)), names(Sweep(2))) {
		t.Error("the sweep is not a function of the seed alone")
	}
}

func TestSuitesCoverEveryFunction(t *testing.T) {
	all := slices.Concat(Sweep(1), Answers(), Embedding(), Learning())
	for function := range functions {
		if !slices.ContainsFunc(all, func(w Workload) bool { return w.Function == function }) {
			t.Errorf("no workload calls %s", function)
		}
	}
}

// References are remembered by name, across suites.
func TestNameDecidesTheCall(t *testing.T) {
	all := slices.Concat(Headline(), Sweep(1), Answers(), Embedding(), Learning(), Large())
	for _, w := range Answers() {
		if w.Baseline != nil {
			all = append(all, *w.Baseline)
		}
	}
	for _, ladder := range Ladders() {
		all = append(all, ladder.Rungs...)
	}
	calls := map[string]job.Call{}
	for _, w := range all {
		if call, seen := calls[w.Name()]; seen && call != w.Call {
			t.Errorf("%s is both %v and %v", w.Name(), call, w.Call)
		}
		calls[w.Name()] = w.Call
	}
}

func TestMatricesAreSeededAndRounded(t *testing.T) {
	w := with(rbf, "mmd", normal(3, 2), normal(3, 2))
	draw := func(seed uint64, precision string) (x, y []float64) {
		in, err := w.Matrices(seed, precision)
		if err != nil {
			t.Fatal(err)
		}
		return in[0].Data, in[1].Data
	}
	x, y := draw(1, job.Float64)
	other, _ := draw(2, job.Float64)
	if slices.Equal(x, y) || slices.Equal(x, other) {
		t.Error("two inputs, or two seeds, gave the same numbers")
	}
	rounded, _ := draw(1, job.Float32)
	for i := range x {
		if rounded[i] != float64(float32(x[i])) {
			t.Errorf("%v became %v", x[i], rounded[i])
		}
	}
}

func TestOnlyNeededMultiplyAddsCount(t *testing.T) {
	for _, c := range []struct {
		Workload
		want float64
	}{
		{with(rbf, "gram", normal(100, 8)), 100 * 100 * 8 / 2},
		{with(rbf, "gram", normal(100, 8), normal(10, 8)), 100 * 10 * 8},
		{with(rbf, "mmd", normal(100, 8), normal(10, 8)), (100*100/2 + 10*10/2 + 100*10) * 8},
		{with(rbf, "cka", normal(100, 8), normal(100, 4)), 100 * 100 / 2 * (8 + 4)},
		{with(linear, "cka", normal(100, 8), normal(100, 2)), (8*8/2 + 2*2/2 + 8*2) * 100},
		{with(linear, "hsic", normal(100, 8), normal(100, 2)), 8 * 2 * 100},
		{plain("center", gramMatrix(100)), 0},
		{with(rbf, "hsic", normal(100, 8), normal(100, 1)), 0},
		{with(fixed(job.Kernel{Name: job.Delta}), "gram", normal(100, 8)), 0},
	} {
		if got := c.Products(); got != c.want {
			t.Errorf("%s: got %v, want %v", c.Name(), got, c.want)
		}
	}
}

// On independent columns, HSIC at a million rows would be within the tolerance of 0.
func TestGroupedInputsAreDependent(t *testing.T) {
	for _, sensitive := range []source{grouped, binary, categories} {
		w := with(rbf, "cka", grouped(1000, 1), sensitive(1000, 1))
		in, err := w.Matrices(1, job.Float64)
		if err != nil {
			t.Fatal(err)
		}
		if cka := w.Check(in).Values[0]; cka < 0.02 {
			t.Errorf("%s is only %v", w.Name(), cka)
		}
	}
}
