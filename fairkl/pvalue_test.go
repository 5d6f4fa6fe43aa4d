package fairkl_test

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/fairkl/fairkl-go/fairkl"
)

func ExampleMMDTest() {
	before, after := make([]float64, 20), make([]float64, 20)
	for i := range before {
		before[i], after[i] = float64(i), float64(100+i)
	}
	result, err := fairkl.MMDTest(fairkl.RBFMedian(), fairkl.Column(before), fairkl.Column(after), 99, 0)
	fmt.Println(result.PValue, err)
	// Output: 0.01 <nil>
}

func ExampleHSICTest() {
	score := fairkl.Column([]float64{0.1, 0.2, 0.3, 0.2, 0.1, 0.3, 0.2, 0.1, 0.8, 0.7, 0.9, 0.8, 0.9, 0.7, 0.8, 0.6})
	group := fairkl.Column([]float64{0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1})
	result, err := fairkl.HSICTest(fairkl.RBFMedian(), fairkl.RBFMedian(), score, group, 999, 0)
	fmt.Println(result.PValue < 0.01, err)
	// Output: true <nil>
}

func ExampleHSICGammaTest() {
	x, square := make([]float64, 41), make([]float64, 41)
	for i := range x {
		x[i], square[i] = float64(i-20), float64((i-20)*(i-20)) // uncorrelated, yet dependent
	}
	result, err := fairkl.HSICGammaTest(fairkl.RBFMedian(), fairkl.RBFMedian(), fairkl.Column(x), fairkl.Column(square))
	fmt.Println(result.PValue < 0.01, err)
	// Output: true <nil>
}

// nulls turn a standard normal number into one of some distribution.
var nulls = map[string]func(z float64) float64{
	"continuous": func(z float64) float64 { return z },
	"binary":     func(z float64) float64 { return math.Floor(min(max(z+0.7, 0), 1)) },
	"tied":       func(z float64) float64 { return math.Round(1.5 * z) },
}

func TestTestsHoldTheirLevel(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes many trials")
	}
	const trials, permutations, level = 1000, 39, 0.05
	k := fairkl.RBF(1)
	for name, null := range nulls {
		sample := func(seed, rows, cols int) fairkl.Matrix[float32] {
			z := normal[float32](uint64(seed), rows, cols)
			return generate[float32](rows, cols, func(i, j int) float64 { return null(z.At(i, j)) })
		}
		for test, run := range map[string]func(trial int) (fairkl.TestResult, error){
			"HSIC": func(i int) (fairkl.TestResult, error) {
				return fairkl.HSICTest(k, k, sample(2*i, 60, 3), sample(2*i+1, 60, 2), permutations, uint32(i))
			},
			"HSIC of many rows": func(i int) (fairkl.TestResult, error) {
				return fairkl.HSICTest(k, k, sample(2*i, 400, 1), sample(2*i+1, 400, 1), permutations, 7, fairkl.Debiased())
			},
			"gamma": func(i int) (fairkl.TestResult, error) {
				return fairkl.HSICGammaTest(k, k, sample(2*i, 100, 2), sample(2*i+1, 100, 1))
			},
			"MMD": func(i int) (fairkl.TestResult, error) {
				return fairkl.MMDTest(k, sample(2*i, 50, 3), sample(2*i+1, 30, 3), permutations, uint32(i))
			},
		} {
			var rejected float64
			for trial := range trials {
				if must(run(trial)).PValue <= level {
					rejected++
				}
			}
			if rate := rejected / trials; math.Abs(rate-level) > 3*math.Sqrt(level*(1-level)/trials) {
				t.Errorf("%s rejects %s data at a rate of %v", test, name, rate)
			}
		}
	}
}

func TestPValues(t *testing.T) { inBothPrecisions(t, pValues[float32], pValues[float64]) }

func pValues[F fairkl.Float](t *testing.T) {
	median := fairkl.RBFMedian()
	for _, n := range []int{20, 700} {
		low := generate[F](n, 1, func(i, _ int) float64 { return float64(i) })
		high := generate[F](n, 1, func(i, _ int) float64 { return float64(5*n + i) })
		constant := generate[F](n, 1, func(int, int) float64 { return 3 })
		for name, c := range map[string]struct {
			got  fairkl.TestResult
			want float64
		}{
			"samples apart":         {must(fairkl.MMDTest(median, low, high, 99, 0)), 0.01},
			"rows in step":          {must(fairkl.HSICTest(median, median, low, high, 99, 0)), 0.01},
			"a constant column":     {must(fairkl.HSICTest(median, median, low, constant, 99, 0)), 1},
			"the same, by gamma":    {must(fairkl.HSICGammaTest(median, median, constant, low)), 1},
			"two constant samples":  {must(fairkl.MMDTest(median, constant, constant, 99, 0)), 1},
			"a sample and itself":   {must(fairkl.MMDTest(median, low, low, 99, 0)), 1},
			"a kernel of all zeros": {must(fairkl.HSICTest(fairkl.RBF(1e-3), median, low, high, 99, 0)), 1},
			"splits that all agree": {must(fairkl.MMDTest(fairkl.RBF(1e-3), low, high, 99, 0)), 1},
		} {
			if c.got.PValue != c.want {
				t.Errorf("with %d rows, %s: p = %v, want %v", n, name, c.got.PValue, c.want)
			}
		}
	}
}

func TestTiesCountAsAtLeastAsLarge(t *testing.T) { inBothPrecisions(t, ties[float32], ties[float64]) }

// With two binary columns, the statistic depends only on how many rows have both set.
func ties[F fairkl.Float](t *testing.T) {
	for _, c := range []struct{ n, cols int }{{16, 1}, {120, 1}, {120, 9}, {4000, 1}} {
		x := generate[F](c.n, c.cols, func(i, _ int) float64 { return 0.3 * float64(i%2) })
		y := generate[F](c.n, 1, func(i, _ int) float64 { return 0.7 * float64(i/2%2) })
		y.Data[1], y.Data[2] = y.Data[2], y.Data[1] // one row away from independent
		result := must(fairkl.HSICTest(fairkl.RBF(1), fairkl.RBF(1), x, y, 499, 3))
		reached, tied := 1, 0
		for _, value := range result.Null {
			if excess := math.Round(math.Sqrt(value / result.Statistic)); excess >= 1 {
				if reached++; excess == 1 {
					tied++
				}
			}
		}
		if want := float64(reached) / 500; result.PValue != want || tied == 0 {
			t.Errorf("%+v: p = %v with %d ties, want %v", c, result.PValue, tied, want)
		}
	}
}

func TestNullIsTheStatisticOfSplits(t *testing.T) {
	inBothPrecisions(t, nullOfSplits[float32], nullOfSplits[float64])
}

func nullOfSplits[F fairkl.Float](t *testing.T) {
	pooled := normal[F](1, 6, 2)
	x, y := fairkl.FromSlice(2, 2, pooled.Data[:4]), fairkl.FromSlice(4, 2, pooled.Data[4:])
	for _, k := range []referenceKernel{referenceRBF(1), referencePolynomial(1, 0, 3), referencePolynomial(3, 1, 0.5)} {
		for _, debiased := range []bool{false, true} {
			var splits []float64
			var scale float64
			for j := range pooled.Rows {
				for i := range j {
					rows := tableOf(pooled)
					rows[0], rows[i] = rows[i], rows[0]
					rows[1], rows[j] = rows[j], rows[1]
					value, tenth := referenceMMD(k.shifted(rows), 2, debiased)
					splits, scale = append(splits, value), tenth
				}
			}
			result := must(fairkl.MMDTest(k.Kernel, x, y, 300, 1, debiasedIf(debiased)))
			near[F](t, "the statistic", result.Statistic, splits[0], scale)
			seen := map[float64]bool{}
			for _, value := range result.Null {
				nearest := slices.MinFunc(splits, func(a, b float64) int { return int(math.Copysign(1, math.Abs(a-value)-math.Abs(b-value))) })
				near[F](t, "a permuted statistic", value, nearest, scale)
				seen[nearest] = true
			}
			if len(seen) != len(splits) {
				t.Errorf("%d of %d splits were drawn", len(seen), len(splits))
			}
		}
	}
}

func TestGammaIsNearPermutations(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes many permutations")
	}
	for _, c := range []struct{ n, cols int }{{30, 1}, {150, 40}, {1500, 1}} {
		k, x, y := fairkl.RBFMedian(), normal[float32](1, c.n, c.cols), normal[float32](2, c.n, 1)
		gamma, exact := must(fairkl.HSICGammaTest(k, k, x, y)), must(fairkl.HSICTest(k, k, x, y, 3000, 0))
		if math.Abs(gamma.PValue-exact.PValue) > 0.06 {
			t.Errorf("%+v: the gamma approximation gives %v, and permutations %v", c, gamma.PValue, exact.PValue)
		}
	}
}

func TestTestsDependOnSeedAlone(t *testing.T) {
	k := fairkl.RBF(2)
	for _, cols := range []int{1, 6} {
		x, y := normal[float32](1, 500, cols), normal[float32](2, 500, cols)
		run := func(seed uint32, threads int) [2]fairkl.TestResult {
			return [2]fairkl.TestResult{
				must(fairkl.HSICTest(k, k, x, y, 30, seed, fairkl.Threads(threads))),
				must(fairkl.MMDTest(k, x, y, 30, seed, fairkl.Threads(threads))),
			}
		}
		if one := run(1, 1); !reflect.DeepEqual(one, run(1, 5)) || reflect.DeepEqual(one, run(2, 1)) {
			t.Errorf("with %d columns, the threads change the result or the seed does not", cols)
		}
	}
}

func TestTestsRefuseBadInput(t *testing.T) {
	k, x, bad := fairkl.RBF(1), normal[float64](1, 900, 1), normal[float64](2, 900, 1)
	bad.Data[5] = math.NaN()
	three := fairkl.Column(x.Data[:3])
	second := func(_ fairkl.TestResult, err error) error { return err }
	for i, c := range []struct{ got, want error }{
		{second(fairkl.HSICTest(k, k, x, x, 0, 0)), fairkl.ErrParameter},
		{second(fairkl.MMDTest(k, x, x, 1e9, 0)), fairkl.ErrParameter},
		{second(fairkl.HSICTest(k, k, x, bad, 9, 0)), fairkl.ErrNotFinite},
		{second(fairkl.MMDTest(k, x, bad, 9, 0)), fairkl.ErrNotFinite},
		{second(fairkl.HSICTest(k, k, x, three, 9, 0)), fairkl.ErrShape},
		{second(fairkl.HSICGammaTest(k, k, three, three)), fairkl.ErrTooFewRows},
		{second(fairkl.HSICGammaTest(k, k, x, x, fairkl.Debiased())), fairkl.ErrParameter},
	} {
		if !errors.Is(c.got, c.want) {
			t.Errorf("case %d gives %v, want %v", i, c.got, c.want)
		}
	}
}

// Repeated rows are sorted and looked up, which must not change what is taken from the entries.
func TestNullOfRepeatedRowsHasItsMean(t *testing.T) {
	const rows, first, levels, cols, permutations = 400, 70, 45, 30, 499
	distinct, choice := normal[float64](1, levels, cols), normal[float64](2, rows, 1)
	pooled := generate[float64](rows, cols, func(i, j int) float64 { return 50 + distinct.At(int(1e3*math.Abs(choice.At(i, 0)))%levels, j) })
	x, y := fairkl.FromSlice(first, cols, pooled.Data[:first*cols]), fairkl.FromSlice(rows-first, cols, pooled.Data[first*cols:])
	null := must(fairkl.MMDTest(fairkl.Polynomial(3, -1), x, y, permutations, 0, fairkl.Debiased())).Null
	if mean, spread := stat.MeanStdDev(null, nil); math.Abs(mean) > 4*spread/math.Sqrt(permutations) {
		t.Errorf("the debiased statistic has a mean of %v over permutations, with a spread of %v", mean, spread)
	}
}

func TestPermutationsShareACostlyKernel(t *testing.T) {
	const rows, mostMatrices = 60, 10
	calls := 0
	costly := fairkl.FuncKernel(func(x, y []float64) float64 { calls++; return math.Exp(-math.Abs(x[0] - y[0])) })
	must(fairkl.MMDTest(costly, normal[float64](1, rows/2, 1), normal[float64](2, rows/2, 1), 1000, 0, fairkl.Threads(1)))
	if calls > mostMatrices*rows*rows {
		t.Errorf("the function was called for %d whole matrices", calls/(rows*rows))
	}
}
