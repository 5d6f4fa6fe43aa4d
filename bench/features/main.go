// Features draws the chart of docs/features.md, the error of each feature map
// against its time, and prints its numbers. Run it in bench, on a quiet machine:
//
//	go run ./features
package main

import (
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/table"
)

type (
	matrix     = fairkl.Matrix[float32]
	featureMap = fairkl.FeatureMap[float32]
)

const (
	testRows, timedRows, seeds = 256, 4096, 5
	fewestFeatures             = 64
)

// A sample has rows to choose a bandwidth and landmarks from, and others to test on.
type sample struct {
	name        string
	train, test matrix
	sigma       float64
}

type method struct {
	name         string
	mostFeatures int
	build        func(s sample, count int, seed uint32) (*featureMap, error)
}

var methods = []method{
	{"structured", 4096, func(s sample, count int, seed uint32) (*featureMap, error) {
		return fairkl.NewStructuredMap[float32](s.train.Cols, count, s.sigma, seed)
	}},
	{"dense", 4096, func(s sample, count int, seed uint32) (*featureMap, error) {
		return fairkl.NewFourierMap[float32](s.train.Cols, count, s.sigma, seed)
	}},
	{"Nyström", 1024, func(s sample, count int, seed uint32) (*featureMap, error) {
		return fairkl.NewNystromMap(fairkl.RBF(s.sigma), must(fairkl.SampleLandmarks(s.train, count, seed)))
	}},
}

// A point is one method at one number of features.
type point struct {
	microseconds, error float64
}

func main() {
	var panels []panel
	fmt.Println("| Data | Map | D | µs a row | Error |\n|---|---|---|---|---|")
	for _, s := range []sample{normal(8), digits(), normal(768)} {
		p := panel{title: s.name}
		for _, m := range methods {
			var curve []point
			for count := fewestFeatures; count <= m.mostFeatures; count *= 2 {
				at := point{timePerRow(must(m.build(s, count, 0)), s.test), kernelError(m, s, count)}
				fmt.Printf("| %s | %s | %d | %.3g | %.2g |\n", s.name, m.name, count, at.microseconds, at.error)
				curve = append(curve, at)
			}
			p.curves = append(p.curves, curve)
		}
		panels = append(panels, p)
	}
	if err := drawChart("../docs/features/error-against-time.png", panels); err != nil {
		log.Fatal(err)
	}
}

func normal(cols int) sample {
	random, x := rand.New(rand.NewPCG(1, 2)), dense.New[float32](2048, cols)
	for i := range x.Data {
		x.Data[i] = float32(random.NormFloat64())
	}
	return split(fmt.Sprintf("Standard normal, d = %d", cols), x)
}

func digits() sample {
	file := must(table.Open("../testdata/digits.csv", nil, table.Options{}))
	defer file.Close()
	return split("Handwritten digits, d = 64", must(table.Read[float32](file, "1-64")).X)
}

func split(name string, x dense.Matrix[float32]) sample {
	train := matrix(x.View(testRows, 0, x.Rows-testRows, x.Cols))
	return sample{name, train, matrix(x.View(0, 0, testRows, x.Cols)), must(fairkl.MedianBandwidth(train))}
}

// kernelError returns the root mean square error of the Gram matrix of the test rows.
func kernelError(m method, s sample, count int) float64 {
	want, sum := must(fairkl.Gram(fairkl.RBF(s.sigma), s.test)), 0.0
	for seed := range uint32(seeds) {
		z := must(must(m.build(s, count, seed)).Transform(s.test))
		for i, got := range must(fairkl.Gram(fairkl.Linear(), z)).Data {
			sum += math.Pow(float64(got-want.Data[i]), 2)
		}
	}
	return math.Sqrt(sum / seeds / float64(len(want.Data)))
}

// timePerRow returns the median time, in microseconds, for a batch that repeats the rows.
func timePerRow(m *featureMap, rows matrix) float64 {
	x := matrix(dense.New[float32](timedRows, rows.Cols))
	for i := range x.Rows {
		copy(x.Row(i), rows.Row(i%rows.Rows))
	}
	z := must(m.Transform(x))
	var times []float64
	for began := time.Now(); len(times) < 3 || time.Since(began) < 100*time.Millisecond; {
		start := time.Now()
		must(m.Transform(x, fairkl.Into(z)))
		times = append(times, time.Since(start).Seconds())
	}
	slices.Sort(times)
	return times[len(times)/2] * 1e6 / timedRows
}

func must[V any](value V, err error) V {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
