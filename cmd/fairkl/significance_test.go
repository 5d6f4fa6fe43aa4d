package main

import (
	"strings"
	"testing"

	"github.com/fairkl/fairkl-go/fairkl"
)

func TestPValuesAreTheLibrarys(t *testing.T) {
	a, b := []float64{3, 1, 4, 1, 5, 9, 2, 6, 5, 3}, []float64{2, 7, 1, 8, 2, 8, 1, 8, 2, 8}
	workIn(t, map[string]string{"a.npy": encoded(1, a...), "b.npy": encoded(1, b...)})
	k, x, y := fairkl.RBFMedian(), fairkl.Column(a), fairkl.Column(b)
	for line, want := range map[string]fairkl.TestResult{
		"hsic a.npy b.npy --permutations 199":                    must(fairkl.HSICTest(k, k, x, y, 199, 0)),
		"cka a.npy b.npy --permutations 199 --seed 5 --debiased": must(fairkl.HSICTest(k, k, x, y, 199, 5, fairkl.Debiased())),
		"cka a.npy b.npy --gamma-test":                           must(fairkl.HSICGammaTest(k, k, x, y)),
		"mmd a.npy b.npy --permutations 99 --seed 7":             must(fairkl.MMDTest(k, x, y, 99, 7)),
	} {
		untested := strings.Join(strings.Fields(line)[:3], " ")
		if strings.HasSuffix(line, "--debiased") {
			untested += " --debiased"
		}
		got := object(t, line)
		expectNear(t, line, []float64{got["p_value"].(float64), got["value"].(float64)}, want.PValue, number(t, untested, "value"))
	}
}

func TestTheLeastPValueSaysSo(t *testing.T) {
	workIn(t, nil)
	got := succeed(t, "hsic diabetes.csv --x bmi --y progression --permutations 99 --seed 3", "")
	for _, want := range []string{"\np-value   0.01, from 99 permutations, none of which reached the observed value\n", "\nseed      3\n"} {
		if !strings.Contains(got, want) {
			t.Errorf("got %q, want %q in it", got, want)
		}
	}
}
