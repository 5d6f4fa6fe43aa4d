package main

import (
	"math"
	"strings"
	"testing"

	"github.com/fairkl/fairkl-go/fairkl"
)

func TestKernelsByName(t *testing.T) {
	// The rows are at right angles, 5 apart, and 7 apart along the axes.
	workIn(t, map[string]string{"x.npy": encoded(2, 3., 0, 0, 4)})
	root3, root5 := math.Sqrt(3), math.Sqrt(5)
	for flags, want := range map[string]float64{
		"laplacian":           1 / math.E,
		"laplacian --sigma 2": math.Exp(-3.5),
		"matern12 --sigma 10": math.Exp(-0.5),
		"matern32":            (1 + root3) * math.Exp(-root3),
		"matern52":            (1 + root5 + 5./3) * math.Exp(-root5),
		"cosine":              0,
		"delta":               0,
		"ntk":                 12 / math.Pi,
	} {
		succeed(t, "gram x.npy -o k.npy --kernel "+flags, "")
		expectNear(t, flags, load[float64](t, "k.npy").Data[1:2], want)
	}
	succeed(t, "gram x.npy -o k.npy --kernel ntk --depth 4", "")
	expectNear(t, "the diagonal of ntk", load[float64](t, "k.npy").Data[:1], 5*9)

	save(t, "y.npy", encoded(2, 1., 1))
	succeed(t, "gram x.npy y.npy -o k.npy --kernel arcsine", "")
	expectNear(t, "arcsine", load[float64](t, "k.npy").Data, 0.5, 0.5)

	if status, _, stderr := execute(t, "gram x.npy -o l.npy --depth 2", ""); status == 0 || !strings.Contains(stderr, "--depth is for --kernel ntk") {
		t.Errorf("--depth without ntk gave status %d and %q", status, stderr)
	}
}

func TestEachSideHasItsOwnMedian(t *testing.T) {
	x, y := []float64{0, 1, 3, 7, 8}, []float64{500, 100, 0, 900, 200}
	workIn(t, map[string]string{"x.npy": encoded(1, x...), "y.npy": encoded(1, y...)})
	for name, k := range map[string]fairkl.Kernel{"laplacian": fairkl.LaplacianMedian(), "matern32": fairkl.MaternMedian(1.5)} {
		want := must(fairkl.HSIC(k, k, fairkl.Column(x), fairkl.Column(y)))
		expectNear(t, name, []float64{number(t, "hsic x.npy y.npy --kernel "+name, "value")}, want)
	}
	want := must(fairkl.HSIC(fairkl.LaplacianMedian(), fairkl.Laplacian(9), fairkl.Column(x), fairkl.Column(y)))
	expectNear(t, "--sigma-y", []float64{number(t, "hsic x.npy y.npy --kernel laplacian --sigma-y 9", "value")}, want)
}
