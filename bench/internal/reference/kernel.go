package reference

import (
	"math"
	"slices"

	"github.com/viterin/vek"

	"github.com/fairkl/fairkl-go/bench/internal/job"
	"github.com/fairkl/fairkl-go/internal/dense"
)

// entries is a matrix that is never stored.
type entries func(i, j int) float64

func stored(k Matrix) entries { return func(i, j int) float64 { return k.Data[i*k.Stride+j] } }

func squaredDistances(x, y Matrix) entries {
	return func(i, j int) float64 {
		distance := vek.Distance(x.Row(i), y.Row(j)) // subtracts before squaring
		return distance * distance
	}
}

// exponents returns the logarithm of an RBF kernel.
func exponents(sigma float64, x, y Matrix) entries {
	squares := squaredDistances(x, y)
	return func(i, j int) float64 { return -squares(i, j) / (2 * sigma * sigma) }
}

func gram(k job.Kernel, x, y Matrix) entries {
	if k.Name == job.RBF {
		t := exponents(k.Sigma, x, y)
		return func(i, j int) float64 { return math.Exp(t(i, j)) }
	}
	return func(i, j int) float64 { return between(k, x.Row(i), y.Row(j)) }
}

func between(k job.Kernel, x, y []float64) float64 {
	switch k.Name {
	case job.Laplacian:
		return math.Exp(-vek.ManhattanDistance(x, y) / k.Sigma)
	case job.Matern:
		z := math.Sqrt(2*k.Nu) * vek.Distance(x, y) / k.Sigma
		return map[float64]float64{0.5: 1, 1.5: 1 + z, 2.5: 1 + z + z*z/3}[k.Nu] * math.Exp(-z)
	case job.Delta:
		return indicator(slices.Equal(x, y))
	case job.Cosine:
		return math.Cos(angle(x, y))
	case job.Arcsine:
		return 1 - 2*angle(x, y)/math.Pi
	case job.NTK:
		return vek.Norm(x) * vek.Norm(y) * tangent(angle(x, y), k.Depth)
	}
	return power(k, vek.Dot(x, y))
}

func indicator(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

// angle is Kahan's formula, which keeps its digits near 0 and π.
func angle(x, y []float64) float64 {
	u, v := vek.DivNumber(x, vek.Norm(x)), vek.DivNumber(y, vek.Norm(y))
	return 2 * math.Atan2(vek.Distance(u, v), vek.Norm(vek.Add(u, v)))
}

// tangent is the neural tangent kernel of two unit vectors at this angle.
func tangent(theta float64, depth int) float64 {
	value := math.Cos(theta)
	for range depth {
		rho := (math.Sin(theta) + (math.Pi-theta)*math.Cos(theta)) / math.Pi
		value, theta = value*(math.Pi-theta)/math.Pi+rho, math.Acos(min(rho, 1))
	}
	return value
}

func power(k job.Kernel, dot float64) float64 {
	if k.Name == job.Linear {
		return dot
	}
	return math.Pow(dot+k.Coef0, float64(k.Degree))
}

// resolved replaces the median bandwidth by its value on the pooled samples.
func resolved(k job.Kernel, samples ...Matrix) job.Kernel {
	if k.Median() {
		k.Sigma = median(pooled(samples))
	}
	return k
}

func pooled(samples []Matrix) Matrix {
	var data []float64
	for _, x := range samples {
		data = append(data, x.Data...)
	}
	return dense.Of(len(data)/samples[0].Cols, samples[0].Cols, data)
}

func median(x Matrix) float64 {
	var distances []float64
	for i := range x.Rows {
		for j := range i {
			distances = append(distances, vek.Distance(x.Row(i), x.Row(j)))
		}
	}
	slices.Sort(distances)
	if distances[len(distances)/2] == 0 {
		distances = slices.DeleteFunc(distances, func(d float64) bool { return d == 0 })
	}
	if len(distances) == 0 {
		return 1
	}
	return (distances[(len(distances)-1)/2] + distances[len(distances)/2]) / 2
}

func longestRow(x Matrix) (longest float64) {
	for i := range x.Rows {
		longest = max(longest, vek.Norm(x.Row(i)))
	}
	return longest
}

// Gram checks the kernel between the first input and the last.
func Gram(c job.Call, in []Matrix) *Check {
	x, y, scale := in[0], in[len(in)-1], 1.0
	switch c.Kernel.Name {
	case job.Linear, job.Polynomial:
		scale = power(c.Kernel, longestRow(x)*longestRow(y))
	case job.NTK:
		scale = float64(c.Kernel.Depth+1) * longestRow(x) * longestRow(y)
	}
	return sampled(x.Rows, y.Rows, scale, gram(resolved(c.Kernel, in...), x, y))
}

// Distances checks squared distances, relative to the greatest that it samples.
func Distances(_ job.Call, in []Matrix) *Check {
	check := sampled(in[0].Rows, in[1].Rows, 0, squaredDistances(in[0], in[1]))
	check.Scale = slices.Max(check.Values)
	return check
}

// Median checks the median bandwidth over every pair.
func Median(_ job.Call, in []Matrix) *Check {
	sigma := median(in[0])
	return scalar(sigma, sigma)
}
