package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/fairkl/fairkl-go/fairkl"
	"gonum.org/v1/gonum/floats"
)

// points are in order, so that neighbours in a Gram matrix are neighbours on the line.
var points = fairkl.Column(floats.Span(make([]float64, 41), -2, 2))

func kernels() row[heatMap] {
	return row[heatMap]{
		{"RBF, σ = 1", must(fairkl.Gram(fairkl.RBF(1), points))},
		{"Linear", must(fairkl.Gram(fairkl.Linear(), points))},
		{"Polynomial, degree 3", must(fairkl.Gram(fairkl.Polynomial(3, 1), points))},
	}
}

func bandwidth() (maps row[heatMap]) {
	for _, sigma := range []float64{0.1, 1, 10} {
		k := must(fairkl.Gram(fairkl.RBF(sigma), points))
		maps = append(maps, heatMap{fmt.Sprintf("RBF, σ = %g", sigma), k})
	}
	return maps
}

func centering() row[heatMap] {
	k := must(fairkl.Gram(fairkl.RBF(1), points))
	return row[heatMap]{
		{"RBF, σ = 1", k},
		{"Centered", must(fairkl.Center(k))},
		{"U-centered", must(fairkl.UCenter(k))},
	}
}

func dependence() row[scatter] {
	rng, rbf := seeded(), fairkl.RBF(1)
	x, noise := normal(rng, 200, 1), normal(rng, 200, 1)
	measure := func(title string, f func(x, noise float64) float64) scatter {
		y := fairkl.Column(make([]float64, x.Rows))
		for i := range y.Data {
			y.Data[i] = f(x.Data[i], noise.Data[i])
		}
		hsic := must(fairkl.HSIC(rbf, rbf, x, y))
		cka := must(fairkl.CKA(rbf, rbf, x, y))
		return scatter{title, x.Data, y.Data, hsic, cka}
	}
	return row[scatter]{
		measure("Independent", func(_, noise float64) float64 { return noise }),
		measure("Line", func(x, noise float64) float64 { return x + noise/3 }),
		measure("Wave", func(x, noise float64) float64 { return 2*math.Cos(2*x) + noise/3 }),
	}
}

func debiasing() chart {
	rng, linear := seeded(), fairkl.Linear()
	dimensions := []float64{2, 5, 10, 20, 50, 100, 200, 500}
	var biased, debiased []float64
	for _, d := range dimensions {
		x, y := normal(rng, 50, int(d)), normal(rng, 50, int(d))
		biased = append(biased, must(fairkl.CKA(linear, linear, x, y)))
		debiased = append(debiased, must(fairkl.CKA(linear, linear, x, y, fairkl.Debiased())))
	}
	return chart{
		title: "Two independent samples of 50 rows", xLabel: "Dimension", yLabel: "Linear CKA", logX: true,
		x: dimensions, curves: [2]curve{{"Biased", biased}, {"Debiased", debiased}},
	}
}

func shift() chart {
	rng := seeded()
	x, y := normal(rng, 2000, 1), normal(rng, 2000, 1)
	shifts := floats.Span(make([]float64, 7), 0, 3)
	var measured, exact []float64
	for _, s := range shifts {
		shifted := fairkl.Column(slices.Clone(y.Data))
		floats.AddConst(s, shifted.Data)
		measured = append(measured, must(fairkl.MMD(fairkl.RBF(1), x, shifted)))
		exact = append(exact, 2/math.Sqrt(3)*(1-math.Exp(-s*s/6)))
	}
	return chart{
		title: "N(0, 1) against N(shift, 1)", xLabel: "Shift", yLabel: "MMD²",
		x: shifts, curves: [2]curve{{"From 2,000 rows of each", measured}, {"Exact", exact}},
	}
}

func fourier() chart {
	const sigma, seed = 2, 0
	x := normal(seeded(), 200, 10)
	exact := must(fairkl.Gram(fairkl.RBF(sigma), x))
	counts := []float64{10, 50, 200, 1000}
	var measured, expected []float64
	for _, count := range counts {
		features := must(fairkl.NewFourierMap[float64](x.Cols, int(count), sigma, seed))
		z := must(features.Transform(x))
		approximate := must(fairkl.Gram(fairkl.Linear(), z))
		measured = append(measured, floats.Distance(approximate.Data, exact.Data, 2)/float64(x.Rows))
		expected = append(expected, 1/math.Sqrt(count))
	}
	return chart{
		title: "Random Fourier features against the RBF kernel", xLabel: "Features, D", yLabel: "RMS error", logX: true, logY: true,
		x: counts, curves: [2]curve{{"Measured", measured}, {"1/√D", expected}},
	}
}

func seeded() *rand.Rand { return rand.New(rand.NewPCG(0, 0)) }

func normal(rng *rand.Rand, rows, cols int) fairkl.Matrix[float64] {
	data := make([]float64, rows*cols)
	for i := range data {
		data[i] = rng.NormFloat64()
	}
	return fairkl.FromSlice(rows, cols, data)
}

// must suits a tour, whose inputs are fixed. A program with real data should handle the error.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
