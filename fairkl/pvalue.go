package fairkl

import (
	"cmp"
	"math"

	"github.com/fairkl/fairkl-go/internal/check"
	"github.com/fairkl/fairkl-go/internal/statistic"
)

// TestResult is the outcome of a hypothesis test.
type TestResult struct {
	// Statistic is the observed [HSIC] or [MMD].
	Statistic float64
	// PValue is the chance of a statistic at least as large under the null hypothesis.
	PValue float64
	// Null has the statistic of each permutation, if any were drawn.
	Null []float64
}

// HSICTest tests whether the paired rows of x and y are independent. It compares
// their [HSIC] with that of random pairings:
//
//	p = (1 + the number that are at least as large) / (1 + permutations)
//
// Values that differ only by rounding count as equal. The result depends on the
// seed, but not on the number of threads. permutations is at most 10,000,000.
func HSICTest[F Float](kx, ky Kernel, x, y Matrix[F], permutations int, seed uint32, opts ...Option) (_ TestResult, err error) {
	c, samples, request, err := beginDependence(kx, ky, x, y, opts, checkPermutations(permutations, x.Rows))
	if err != nil {
		return TestResult{}, err
	}
	defer c.End(&err)
	return testResult(statistic.DependenceTest(c.Engine, samples[0], samples[1], request, permutations, seed))
}

// HSICGammaTest is [HSICTest] without permutations, for the biased estimator and
// at least 4 rows. Its p-value is from the gamma distribution with the mean and the
// variance that the statistic has over all pairings. That is good near 0.05, and
// too small far below it.
func HSICGammaTest[F Float](kx, ky Kernel, x, y Matrix[F], opts ...Option) (_ TestResult, err error) {
	c, samples, _, err := beginDependence(kx, ky, x, y, opts, nil)
	if err != nil {
		return TestResult{}, err
	}
	defer c.End(&err)
	if err = c.Inputs[0].AtLeast(4, "the gamma approximation"); c.Debiased {
		err = check.Fail(ErrParameter, "the gamma approximation is for the biased estimator; use permutations with Debiased")
	}
	if err != nil {
		return TestResult{}, err
	}
	return testResult(statistic.GammaTest(c.Engine, samples[0], samples[1]))
}

// MMDTest tests whether the rows of x and those of y come from one distribution.
// It compares their [MMD] with that of random splits of the pooled rows, as
// [HSICTest] does with pairings.
func MMDTest[F Float](k Kernel, x, y Matrix[F], permutations int, seed uint32, opts ...Option) (_ TestResult, err error) {
	c, spec, err := beginDiscrepancy(k, x, y, opts, checkPermutations(permutations, max(x.Rows, y.Rows)))
	if err != nil {
		return TestResult{}, err
	}
	defer c.End(&err)
	return testResult(statistic.DiscrepancyTest(c.Engine, spec, x.view(), y.view(), c.Debiased, permutations, seed))
}

func checkPermutations(permutations, rows int) error {
	const mostPermutations, mostRows = 10_000_000, math.MaxInt32 / 2
	err := check.Between("permutations", permutations, 1, mostPermutations)
	if rows > mostRows {
		err = cmp.Or(err, check.Fail(ErrTooLarge, "a sample has %d rows, but a test takes at most %d", rows, mostRows))
	}
	return err
}

func testResult(t statistic.Test, err error) (TestResult, error) {
	if err != nil {
		return TestResult{}, err
	}
	return TestResult(t), nil
}
