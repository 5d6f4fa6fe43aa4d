package fairkl_test

import (
	"encoding/json"
	"math"
	"os"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/fairkl/fairkl-go/fairkl"
)

func TestKernelsAgreeWithScikitLearn(t *testing.T) {
	inBothPrecisions(t, agreeWithScikitLearn[float32], agreeWithScikitLearn[float64])
}

func agreeWithScikitLearn[F fairkl.Float](t *testing.T) {
	var fixtures map[string]struct {
		Rows  int
		X, Y  []F
		Grams map[fairkl.Kernel][]float64
	}
	if err := json.Unmarshal(must(os.ReadFile("../testdata/kernels/sklearn.json")), &fixtures); err != nil || len(fixtures["digits"].Grams) == 0 {
		t.Fatal("no fixtures: ", err)
	}
	for name, f := range fixtures {
		x, y := fairkl.FromSlice(f.Rows, len(f.X)/f.Rows, f.X), fairkl.FromSlice(f.Rows, len(f.Y)/f.Rows, f.Y)
		for k, want := range f.Grams {
			gap := worstGap(must(fairkl.CrossGram(k, x, y)), tableOf(fairkl.FromSlice(f.Rows, f.Rows, want)), 0)
			if !(gap <= tolerance[F]()*slices.Max(want)) {
				t.Errorf("%v on %s is off by %v", k, name, gap)
			}
		}
	}
}

// gradientProducts returns ∇f(x)·∇f(y), over all weights of a random network
// whose layers are √(2/width)·relu(Wh), and whose last one is linear.
func gradientProducts(x fairkl.Matrix[float64], depth, width int, seed uint64) *mat.Dense {
	gain := math.Sqrt(2 / float64(width))
	times := func(a, b mat.Matrix) *mat.Dense { var m mat.Dense; m.Mul(a, b); return &m }
	inputs, weights := []*mat.Dense{fairkl.ToDense(x)}, []*mat.Dense{}
	for l := range depth {
		_, cols := inputs[l].Dims()
		weights = append(weights, fairkl.ToDense(normal[float64](seed+uint64(l), cols, width)))
		h := times(inputs[l], weights[l])
		h.Apply(func(_, _ int, v float64) float64 { return gain * max(v, 0) }, h)
		inputs = append(inputs, h)
	}
	last := normal[float64](seed+uint64(depth), 1, width).Data
	total, back := times(inputs[depth], inputs[depth].T()), mat.NewDense(x.Rows, width, slices.Repeat(last, x.Rows))
	for l := depth - 1; l >= 0; l-- {
		back.Apply(func(i, j int, v float64) float64 { return gain * v * math.Ceil(math.Tanh(inputs[l+1].At(i, j))) }, back)
		layer := times(back, back.T())
		layer.MulElem(layer, times(inputs[l], inputs[l].T()))
		total.Add(total, layer)
		back = times(back, weights[l].T())
	}
	return total
}

func TestWideNetworksTendToNTK(t *testing.T) {
	if testing.Short() {
		t.Skip("draws millions of weights")
	}
	const networks = 8
	x := normal[float64](1, 6, 3)
	for depth, width := range map[int]int{1: 4096, 3: 512} {
		want, mean := must(fairkl.Gram(fairkl.NTK(depth), x)).Data, make([]float64, x.Rows*x.Rows)
		for seed := range uint64(networks) {
			floats.AddScaled(mean, 1./networks, gradientProducts(x, depth, width, 10*(seed+1)).RawMatrix().Data)
		}
		// A layer more or less would be off by a fifth.
		if gap := floats.Distance(mean, want, 2) / floats.Norm(want, 2); !(gap < 5/math.Sqrt(float64(networks*width))) {
			t.Errorf("%d layers of %d are off by %v", depth, width, gap)
		}
	}
}
