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

func TestSweepCoversEveryFunction(t *testing.T) {
	for function := range functions {
		if !slices.ContainsFunc(Sweep(1), func(w Workload) bool { return w.Function == function }) {
			t.Errorf("no workload calls %s", function)
		}
	}
}

// References are remembered by name, across suites.
func TestNameDecidesTheCall(t *testing.T) {
	all := slices.Concat(Headline(), Sweep(1), Large())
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
		{with(rbf, "cka", normal(100, 8), normal(100, 2)), 100 * 100 / 2 * (8 + 2)},
		{with(linear, "cka", normal(100, 8), normal(100, 2)), (8*8/2 + 2*2/2 + 8*2) * 100},
		{with(linear, "hsic", normal(100, 8), normal(100, 2)), 8 * 2 * 100},
		{plain("center", gramMatrix(100)), 0},
	} {
		if got := c.Cost().MultiplyAdds; got != c.want {
			t.Errorf("%s: got %v, want %v", c.Name(), got, c.want)
		}
	}
}
