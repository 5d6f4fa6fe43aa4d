package fairkl_test

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"testing"

	"github.com/fairkl/fairkl-go/fairkl"
)

// conformanceCase is a call of a Python function, with what the oracle returns.
type conformanceCase struct {
	Function, About string
	Args            map[string]any // a string names one of the inputs
	Want            any
	Tolerance       map[string]float64
}

func TestConformance(t *testing.T) {
	text, err := os.ReadFile("../testdata/conformance/cases.json")
	if err != nil {
		t.Fatal(err)
	}
	var suite struct {
		Inputs map[string]any
		Cases  []conformanceCase
	}
	if err := json.Unmarshal(text, &suite); err != nil || len(suite.Cases) == 0 {
		t.Fatal("no cases: ", err)
	}
	inBothPrecisions(t,
		func(t *testing.T) { conform[float32](t, suite.Inputs, suite.Cases) },
		func(t *testing.T) { conform[float64](t, suite.Inputs, suite.Cases) })
}

func conform[F fairkl.Float](t *testing.T, inputs map[string]any, cases []conformanceCase) {
	var worst float64
	for _, c := range cases {
		got, err := evaluate[F](c, inputs)
		want, tolerance := flatten[float64](c.Want), c.Tolerance[fmt.Sprintf("%T", F(0))]
		if err != nil || len(got) != len(want) {
			t.Errorf("%s, %s, %v: got %d values for %d, and error %v", c.Function, c.About, c.Args, len(got), len(want), err)
			continue
		}
		for i := range want {
			if difference := math.Abs(got[i] - want[i]); !(difference <= tolerance) {
				t.Errorf("%s, %s, %v: entry %d is %v, want %v ± %v", c.Function, c.About, c.Args, i, got[i], want[i], tolerance)
				break
			} else if difference > 0 {
				worst = max(worst, difference/tolerance)
			}
		}
	}
	t.Logf("%d cases; the worst error is %.2g of the tolerance", len(cases), worst)
}

func flatten[F fairkl.Float](value any) (flat []F) {
	if number, ok := value.(float64); ok {
		return []F{F(number)}
	}
	for _, item := range value.([]any) {
		flat = append(flat, flatten[F](item)...)
	}
	return flat
}

// evaluate calls the Go counterpart of a case's function.
func evaluate[F fairkl.Float](c conformanceCase, inputs map[string]any) ([]float64, error) {
	number := func(name string) float64 { return c.Args[name].(float64) }
	matrix := func(name string) fairkl.Matrix[F] {
		rows := inputs[c.Args[name].(string)].([]any)
		data := flatten[F](rows)
		return fairkl.FromSlice(len(rows), len(data)/len(rows), data)
	}
	entries := func(m fairkl.Matrix[F], err error) ([]float64, error) { return widen(m).Data, err }
	scalar := func(v float64, err error) ([]float64, error) { return []float64{v}, err }
	gram := func(k fairkl.Kernel) ([]float64, error) {
		if c.Args["Y"] == nil {
			return entries(fairkl.Gram(k, matrix("X")))
		}
		return entries(fairkl.CrossGram(k, matrix("X"), matrix("Y")))
	}
	transform := func(m *fairkl.FeatureMap[F], err error) ([]float64, error) {
		if err != nil {
			return nil, err
		}
		return entries(m.Transform(matrix("X")))
	}
	estimator, linear := debiasedIf(c.Args["debiased"] == true), fairkl.Linear()

	switch c.Function {
	case "rbf_kernel":
		return gram(fairkl.RBF(number("sigma")))
	case "linear_kernel":
		return gram(linear)
	case "polynomial_kernel":
		return gram(fairkl.Polynomial(int(number("degree")), number("coef0")))
	case "center_kernel":
		return entries(fairkl.Center(matrix("K")))
	case "center_gram_unbiased":
		return entries(fairkl.UCenter(matrix("K")))
	case "hsic_biased":
		return scalar(fairkl.HSICFromGram(matrix("K_f"), matrix("K_q")))
	case "cka_biased", "cka_debiased":
		return scalar(fairkl.CKAFromGram(matrix("K_f"), matrix("K_q"), debiasedIf(c.Function == "cka_debiased")))
	case "hsic_rbf":
		return scalar(fairkl.HSIC(fairkl.RBF(number("sigma_f")), fairkl.RBF(number("sigma_q")), matrix("f"), matrix("q"), estimator))
	case "cka_rbf":
		return scalar(fairkl.CKA(fairkl.RBF(number("sigma_f")), fairkl.RBF(number("sigma_q")), matrix("f"), matrix("q"), estimator))
	case "hsic_linear":
		return scalar(fairkl.HSIC(linear, linear, matrix("f"), matrix("q"), estimator))
	case "cka_linear":
		return scalar(fairkl.CKA(linear, linear, matrix("f"), matrix("q"), estimator))
	case "mmd_rbf":
		return scalar(fairkl.MMD(fairkl.RBF(number("sigma")), matrix("X"), matrix("Y"), estimator))
	case "random_kitchen_sinks":
		return transform(fairkl.FourierMapFrom(matrix("W"), matrix("b").Data))
	case "random_fourier_features":
		return transform(fairkl.NewFourierMap[F](matrix("X").Cols, int(number("n_features")), number("sigma"), uint32(number("seed"))))
	}
	return nil, fmt.Errorf("no counterpart for %s", c.Function)
}
