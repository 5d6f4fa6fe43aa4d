package main

import (
	"math"
	"testing"
)

// The values are those of testdata/conformance/oracle.py.
func TestStatisticsMatchTheOracle(t *testing.T) {
	workIn(t, nil)
	const paired, grouped = " diabetes.csv --x bmi,bp,s5 --y progression ", " diabetes.csv --x bmi,bp,s5 --by sex "
	for line, want := range map[string]float64{
		"cka" + paired: 0.18334123151219406,
		"cka" + paired + "--debiased --threads 1":      0.17874768112688413,
		"cka" + paired + "--sigma 20":                  0.11293776176197727,
		"cka" + paired + "--sigma 20 --sigma-y median": 0.19516205350526464,
		"cka" + paired + "--sigma-y 30":                0.12907593551538943,
		"cka" + paired + "--kernel linear":             0.22567432895822856,
		"cka" + paired + "--standardize":               0.34916280487301954,

		"cka diabetes.csv diabetes.csv --x 3,4,9 --y 11": 0.18334123151219406,

		"hsic" + paired:                     0.014904768270739374,
		"hsic" + paired + "--debiased":      0.014526199777981991,
		"hsic" + paired + "--kernel linear": 260840.0234536109,

		"hsic" + paired + "--standardize --kernel poly --degree 2 --coef0 0.5": 2.0438420801576163,

		"mmd" + grouped: 0.06717297172348882,
		"mmd" + grouped + "--debiased --sigma 20": 0.05428794330267584,
		"mmd" + grouped + "--standardize":         0.03736469953999572,
		"mmd" + grouped + "--kernel linear":       45.159103458121606,
	} {
		expectNear(t, line, []float64{number(t, line, "value")}, want)
	}
}

func TestPrecisionFollowsTheFiles(t *testing.T) {
	workIn(t, map[string]string{"single.npy": encoded[float32](1, 0, 1), "double.npy": encoded[float64](1, 0, 1)})
	for files, dtype := range map[string]string{"single.npy single.npy": "float32", "single.npy double.npy": "float64"} {
		got := object(t, "mmd --debiased --sigma 1 "+files)
		if got["dtype"] != dtype {
			t.Errorf("%s: computed in %v, want %s", files, got["dtype"], dtype)
		}
		expectNear(t, files, []float32{float32(got["value"].(float64))}, math.Exp(-0.5)-1)
	}
}
