// Package reference says what each function must return, in float64 and without
// fairkl. Its values and scales are those of testdata/conformance/oracle.py.
package reference

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/fairkl/fairkl-go/bench/internal/job"
	"github.com/fairkl/fairkl-go/internal/dense"
)

// Matrix is an input, after rounding to the precision under test.
type Matrix = dense.Matrix[float64]

// Check compares a sample of a result with the right answer.
type Check struct {
	Size      int       `json:"size"` // of the whole result
	Positions []int     `json:"positions"`
	Values    []float64 `json:"values"`
	Scale     float64   `json:"scale"`

	// For results with no single right answer: digest turns the sample into
	// Values, and slack is the error that the method itself is allowed.
	digest func(sample []float64) []float64
	slack  float64
}

// Unusable is the error of a result that is not finite, or has the wrong size.
const Unusable = math.MaxFloat64

// Error returns the greatest error, relative to Scale, in the sample of a result of this size.
func (c *Check) Error(size int, sample []float64) float64 {
	if size != c.Size || len(sample) != len(c.Positions) {
		return Unusable
	}
	if c.digest != nil {
		sample = c.digest(sample)
	}
	worst := 0.0
	for i, want := range c.Values {
		if sample[i] != want {
			worst = max(worst, math.Abs(sample[i]-want)/c.Scale)
		}
	}
	if !(worst < Unusable) {
		return Unusable
	}
	return worst
}

// Tolerance returns the greatest Error that keeps the accuracy contract.
func (c *Check) Tolerance(precision string) float64 {
	return map[string]float64{job.Float32: 1e-5, job.Float64: 1e-11}[precision] + c.slack
}

// Plain reports whether c is a single value, which its exported fields describe in full.
func (c *Check) Plain() bool { return c.Size == 1 && c.digest == nil }

func scalar(value, scale float64) *Check {
	return &Check{Size: 1, Positions: []int{0}, Values: []float64{value}, Scale: scale}
}

// sampled checks the corners of a matrix, where edge tiles go wrong, and entries drawn from all over it.
func sampled(rows, cols int, scale float64, at func(i, j int) float64) *Check {
	const drawn = 500
	size := rows * cols
	c := &Check{Size: size, Scale: scale, Positions: []int{0, cols - 1, size - cols, size - 1}}
	random := rand.New(rand.NewPCG(uint64(rows), uint64(cols)))
	for range drawn {
		c.Positions = append(c.Positions, random.IntN(size))
	}
	for _, p := range c.Positions {
		c.Values = append(c.Values, at(p/cols, p%cols))
	}
	return c
}

// leading checks the first entries of a result.
func leading(size int, values []float64, scale float64) *Check {
	return &Check{Size: size, Positions: upTo(len(values)), Values: values, Scale: scale}
}

// digested checks one number that is computed from the first count entries of a result.
func digested(size, count int, want, slack float64, digest func([]float64) float64) *Check {
	c := &Check{Size: size, Positions: upTo(count), Values: []float64{want}, Scale: 1, slack: slack}
	c.digest = func(sample []float64) []float64 { return []float64{digest(sample)} }
	return c
}

// followedBy checks a result that is c's entries and then next's, each against its own scale.
func (c *Check) followedBy(next *Check) *Check {
	both := &Check{Size: c.Size + next.Size, Positions: slices.Clone(c.Positions), Values: []float64{0}, Scale: 1}
	for _, p := range next.Positions {
		both.Positions = append(both.Positions, c.Size+p)
	}
	both.digest = func(sample []float64) []float64 {
		split := len(c.Positions)
		return []float64{max(c.Error(c.Size, sample[:split]), next.Error(next.Size, sample[split:]))}
	}
	return both
}

func upTo(n int) []int { return tabulate(n, func(i int) int { return i }) }

func tabulate[T any](n int, at func(i int) T) []T {
	values := make([]T, n)
	for i := range values {
		values[i] = at(i)
	}
	return values
}
