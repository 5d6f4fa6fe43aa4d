package main

import (
	"math"
	"slices"
	"testing"

	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/internal/table"
)

func TestEmbedApproximatesTheKernel(t *testing.T) {
	workIn(t, map[string]string{"x.csv": "v\n0\n3\n"})
	succeed(t, "embed x.csv --features 40000 -o z.npy", "")
	z, product := load[float64](t, "z.npy"), 0.0
	for k := range z.Cols {
		product += z.At(0, k) * z.At(1, k)
	}
	if want := math.Exp(-0.5); math.Abs(product-want) > 0.02 { // four standard errors
		t.Errorf("the product of the features is %v, want about %v", product, want)
	}
}

func TestEmbedInBatchesIsTheLibraryAtOnce(t *testing.T) {
	const rows, cols, features = 2100, 1024, 8 // two batches, and a sampled median
	file := encoded(cols, ramp(rows*cols)...)
	workIn(t, map[string]string{"x.npy": file})
	for _, flag := range []string{"", "--standardize"} {
		x := fairkl.FromSlice(rows, cols, ramp(rows*cols))
		x.Cols = 3
		if flag != "" {
			standardize(x)
		}
		sigma := must(fairkl.MedianBandwidth(x))
		want := must(must(fairkl.NewFourierMap[float32](x.Cols, features, sigma, 7)).Transform(x))
		for _, input := range []string{"x.npy", "-"} {
			succeed(t, "embed --x 1-3 --features 8 --seed 7 -o z.npy "+input+" "+flag, file)
			if !slices.Equal(load[float32](t, "z.npy").Data, want.Data) {
				t.Errorf("%s %s: the features are not the library's", input, flag)
			}
		}
	}
}

func TestEmbedDoesNotHoldTheFile(t *testing.T) {
	const rows, cols = 10_000, 1024
	workIn(t, map[string]string{"x.npy": encoded(cols, make([]float32, rows*cols)...)})
	used := allocated(func() { succeed(t, "embed x.npy --x 1 --features 1 --sigma 1 --standardize --threads 1 -o z.npy", "") })
	if used > rows*cols*4/2 {
		t.Errorf("a file of %d bytes took %d", rows*cols*4, used)
	}
}

func TestSurveySamplesAllOfASortedFile(t *testing.T) {
	const rows, sampleRows = 100_000, 1000
	workIn(t, map[string]string{"x.npy": encoded(1, ramp(rows)...)})
	file := must(table.Open("x.npy", nil, table.Options{}))
	defer file.Close()
	sample := must(takeSurvey(&job{progress: new(progress)}, must(table.NewStream[float32](file, "", true)), sampleRows)).sample
	want := rows * (1 - math.Sqrt(0.5)) // the median distance in a uniform distribution
	if sigma := must(fairkl.MedianBandwidth(sample)); sample.Rows != sampleRows || math.Abs(sigma/want-1) > 0.1 {
		t.Errorf("%d rows give a sigma of %v, want about %v", sample.Rows, sigma, want)
	}
}
