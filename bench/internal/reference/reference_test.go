package reference

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/fairkl/fairkl-go/bench/internal/job"
	"github.com/fairkl/fairkl-go/internal/dense"
)

func flatten(value any) (flat []float64) {
	if number, ok := value.(float64); ok {
		return []float64{number}
	}
	for _, item := range value.([]any) {
		flat = append(flat, flatten(item)...)
	}
	return flat
}

// The references judge fairkl, so they must be well inside the contract themselves, and use its scales.
func TestAgreesWithOracle(t *testing.T) {
	text, err := os.ReadFile("../../../testdata/conformance/cases.json")
	if err != nil {
		t.Fatal(err)
	}
	var suite struct {
		Inputs map[string][]any
		Cases  []struct {
			Function, About string
			Args            map[string]any
			Want            any
			Tolerance       map[string]float64
		}
	}
	if err := json.Unmarshal(text, &suite); err != nil {
		t.Fatal(err)
	}
	checks := map[string]func(job.Call, []Matrix) *Check{
		"rbf_kernel": Gram, "linear_kernel": Gram, "polynomial_kernel": Gram, "random_kitchen_sinks": Fourier,
		"hsic_rbf": HSIC, "hsic_linear": HSIC, "cka_rbf": CKA, "cka_linear": CKA, "mmd_rbf": MMD,
	}
	tried := map[string]bool{}
	for _, c := range suite.Cases {
		if checks[c.Function] == nil {
			continue
		}
		tried[c.Function] = true
		var in []Matrix
		for _, name := range []string{"X", "Y", "W", "b", "f", "q"} {
			if key, ok := c.Args[name].(string); ok {
				rows, data := len(suite.Inputs[key]), flatten(suite.Inputs[key])
				in = append(in, dense.Of(rows, len(data)/rows, data))
			}
		}
		number := func(name string) float64 { x, _ := c.Args[name].(float64); return x }
		call := job.Call{Debiased: c.Args["debiased"] == true}
		for _, name := range []string{job.RBF, job.Linear, job.Polynomial} {
			if strings.Contains(c.Function, name) {
				call.Kernel = job.Kernel{Name: name, Sigma: number("sigma") + number("sigma_f"), Degree: int(number("degree")), Coef0: number("coef0")}
				call.KernelY = job.Kernel{Name: name, Sigma: number("sigma_q")}
			}
		}

		check, want, tolerance := checks[c.Function](call, in), flatten(c.Want), c.Tolerance[job.Float64]
		for i, p := range check.Positions {
			if !(math.Abs(check.Values[i]-want[p]) <= tolerance/10) {
				t.Errorf("%s, %s, %v: entry %d is %v, want %v ± %v", c.Function, c.About, c.Args, p, check.Values[i], want[p], tolerance/10)
				break
			}
		}
		if allowed := check.Scale * check.Tolerance(job.Float64); !(math.Abs(allowed-tolerance) <= tolerance/100) {
			t.Errorf("%s, %s, %v: allows %v, want %v", c.Function, c.About, c.Args, allowed, tolerance)
		}
	}
	if len(tried) != len(checks) {
		t.Errorf("cases for only %v", tried)
	}
}

func TestError(t *testing.T) {
	for _, c := range []struct {
		about  string
		size   int
		sample []float64
		want   float64
	}{
		{"exact", 1, []float64{3}, 0},
		{"off", 1, []float64{2}, 0.25},
		{"NaN", 1, []float64{math.NaN()}, Unusable},
		{"infinite", 1, []float64{math.Inf(1)}, Unusable},
		{"too large", 2, []float64{3}, Unusable},
		{"not sampled", 1, nil, Unusable},
	} {
		if got := scalar(3, 4).Error(c.size, c.sample); got != c.want {
			t.Errorf("%s: got %v, want %v", c.about, got, c.want)
		}
	}
}

func TestColumnsAgreeWithPairs(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	x := tabulate(700, func(int) float64 { return random.NormFloat64() })
	y := tabulate(len(x), func(i int) float64 { return indicator(x[i] > random.NormFloat64()) })
	c := job.Call{Kernel: job.Kernel{Name: job.RBF, Sigma: 0.8}, KernelY: job.Kernel{Name: job.RBF, Sigma: 2}}
	wantCross, wantNorm := align(c, dense.Of(len(x), 1, x), dense.Of(len(y), 1, y))
	if cross, norm := alignColumns(newBumps(0.8, x), newBumps(2, y)); !(math.Hypot(cross-wantCross, norm-wantNorm) < 1e-13*wantNorm) {
		t.Errorf("got %v and %v, want %v and %v", cross, norm, wantCross, wantNorm)
	}
}

func TestStatisticAndPValueBothCount(t *testing.T) {
	// No order has a smaller statistic than the observed one, so p is 1.
	check := scalar(3, 4).followedBy(pValue(4, 1000, func(order []int) float64 { return float64(order[0]) }))
	if check.Error(2, []float64{3, 1}) != 0 || check.Error(2, []float64{2, 1}) != 0.25 || check.Error(2, []float64{3, 0.9}) < 0.09 {
		t.Error("the error is not that of the worse part")
	}
}
