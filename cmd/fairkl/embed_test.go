package main

import (
	"context"
	"io"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/internal/features"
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
	const rows, cols, count = 2100, 1024, 8 // two batches, and a sampled median
	file := encoded(cols, ramp(rows*cols)...)
	workIn(t, map[string]string{"x.npy": file})
	for _, flag := range []string{"", "--standardize"} {
		x := fairkl.FromSlice(rows, cols, ramp(rows*cols))
		x.Cols = 3
		if flag != "" {
			standardize(x)
		}
		sigma := must(fairkl.MedianBandwidth(x))
		want := must(must(fairkl.NewFourierMap[float32](x.Cols, count, sigma, 7)).Transform(x))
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
	known := survey[float32]{sample: excerpt[float32]{rows: features.DrawRows(rows, sampleRows, 0)}}
	must(0, known.take(&job{progress: new(progress)}, must(table.NewStream[float32](file, "", true))))
	sample := known.sample.Matrix
	want := rows * (1 - math.Sqrt(0.5)) // the median distance in a uniform distribution
	if sigma := must(fairkl.MedianBandwidth(sample)); sample.Rows != sampleRows || math.Abs(sigma/want-1) > 0.1 {
		t.Errorf("%d rows give a sigma of %v, want about %v", sample.Rows, sigma, want)
	}
}

func TestEmbedMethodsAreTheLibrarys(t *testing.T) {
	x := fairkl.FromSlice(20, 3, ramp(60))
	workIn(t, map[string]string{"x.npy": encoded(3, x.Data...)})
	sigma, landmarks := must(fairkl.MedianBandwidth(x)), must(fairkl.SampleLandmarks(x, 5, 7))
	for flags, m := range map[string]*fairkl.FeatureMap[float32]{
		"structured":                 must(fairkl.NewStructuredMap[float32](3, 5, sigma, 7)),
		"sign":                       must(fairkl.NewSignMap[float32](3, 5, 7)),
		"nystrom":                    must(fairkl.NewNystromMap(fairkl.RBF(sigma), landmarks)),
		"nystrom --kernel laplacian": must(fairkl.NewNystromMap(must(fairkl.FixBandwidth(fairkl.LaplacianMedian(), x)), landmarks)),
		"nystrom --kernel poly":      must(fairkl.NewNystromMap(fairkl.Polynomial(3, 1), landmarks)),
	} {
		var library strings.Builder
		must(0, m.Save(&library))
		save(t, "library.npz", library.String())
		want := must(m.Transform(x)).Data
		for _, line := range []string{"--features 5 --seed 7 --save-map m.npz --method " + flags, "--map m.npz", "--map library.npz"} {
			if succeed(t, "embed x.npy -o z.npy "+line, ""); !slices.Equal(load[float32](t, "z.npy").Data, want) {
				t.Errorf("%s: %s: the features are not the library's", flags, line)
			}
		}
		if loaded := must(fairkl.LoadFeatureMap[float32](strings.NewReader(string(must(os.ReadFile("m.npz")))))); !slices.Equal(must(loaded.Transform(x)).Data, want) {
			t.Errorf("%s: the library reads another map from the command's file", flags)
		}
	}
}

func TestTheLibraryStandardizesAsTheCommand(t *testing.T) {
	const rows, cols = 1030, 1024 // two bands
	x := fairkl.FromSlice(rows, cols, ramp(rows*cols))
	workIn(t, map[string]string{"x.npy": encoded(cols, x.Data...)})
	succeed(t, "embed x.npy --standardize --sigma 30 --features 4 --save-map m.npz -o z.npy", "")
	file := string(must(os.ReadFile("m.npz")))
	for _, saver := range []string{"command", "library"} {
		m := must(fairkl.LoadFeatureMap[float32](strings.NewReader(file)))
		if !slices.Equal(must(m.Transform(x)).Data, load[float32](t, "z.npy").Data) {
			t.Errorf("the %s's file gives other features than the command did", saver)
		}
		var again strings.Builder
		must(0, m.Save(&again))
		file = again.String()
	}
}

const residents = "id,age,town,pay\n1,30,Ayr,10\n2,41,Bath,25\n3,52,Cork,20\n4,63,Bath,70\n"

func TestSavedMapPutsLaterRowsInTheSameSpace(t *testing.T) {
	workIn(t, map[string]string{
		"first.csv": residents, "later.csv": "pay,note,town,age\n20,x,Cork,52\n70,y,Bath,63\n", "renamed.csv": "a,b,c\n52,Cork,20\n63,Bath,70\n",
	})
	for _, method := range []string{"dense", "structured", "nystrom", "sign"} {
		first := object(t, "embed first.csv --x age-pay --standardize --features 4 --save-map m.npz -o z.npy --method "+method)
		want := load[float64](t, "z.npy").Data[8:]
		for _, later := range []string{"later.csv", "renamed.csv --x a-c"} {
			got := object(t, "embed --map m.npz -o later.npy "+later)
			if !slices.Equal(load[float64](t, "later.npy").Data, want) || got["sigma"] != first["sigma"] || got["standardized"] != true {
				t.Errorf("%s, %s: the features or the report %v differ", method, later, got)
			}
			if first["method"] != method || got["method"] != method || first["saved_map"] != "m.npz" || got["map"] != "m.npz" {
				t.Errorf("%s: the reports %v and %v do not name the method and the map", method, first, got)
			}
		}
	}
}

func TestEmbedRefusesAndLosesNothing(t *testing.T) {
	workIn(t, map[string]string{
		"first.csv": residents, "x.npy": encoded(4, ramp(8)...), "nan.npy": encoded(1, 1, math.NaN()), "wide.npy": encoded(5, ramp(10)...),
		"new.csv": "age,town,pay\n1,Derry,2\n", "lacks.csv": "age,town\n1,Ayr\n", "coded.csv": "age,town,pay\n1,2,3\n",
	})
	succeed(t, "embed first.csv --x age-pay --features 4 --save-map m.npz -o z.npy", "")
	file := string(must(os.ReadFile("m.npz")))
	save(t, "cut.npz", file[:len(file)/2])
	must(0, os.Link("m.npz", "link"))
	before := listing()
	for line, want := range map[string]string{
		"new.csv --map m.npz":                             `has "Derry", but the map knows only "Ayr", "Bath", "Cork"`,
		"lacks.csv --map m.npz":                           `no column "pay"`,
		"coded.csv --map m.npz":                           "is text in only one",
		"first.csv --map m.npz --x age":                   "1 columns are chosen, but the map takes 3",
		"x.npy --map m.npz":                               "the map takes text columns",
		"wide.npy --map m.npz":                            "made from a file of 4",
		"x.npy --map cut.npz":                             "cut.npz: bad file: it is damaged or truncated",
		"x.npy --map x.npy":                               "not a .npz file",
		"x.npy --map m.npz --sigma 2":                     "--sigma is for making a map",
		"x.npy --features 2 --method fast":                `not "fast"`,
		"x.npy --features 2 --kernel poly":                "needs --method nystrom",
		"x.npy --features 2 --method sign --sigma 1":      "takes no --sigma",
		"x.npy --features 3 --method nystrom":             "but there are 2",
		"x.npy --features 2 --save-map x.npy":             "also an input or an output",
		"x.npy --features 2 --save-map ./o.npy":           "also an input or an output",
		"x.npy --features 2 --save-map new.csv":           "is not named as one",
		"x.npy --features 2 --save-map no/m.npz":          "no/m.npz",
		"nan.npy --features 2 --sigma 1 --save-map m.npz": "row 2",
		"first.csv --map m.npz -o link":                   "is also the map",
	} {
		if !strings.Contains(line, " -o ") {
			line += " -o o.npy"
		}
		if status, _, stderr := execute(t, "embed "+line, ""); status != exitFailed || !strings.Contains(stderr, want) {
			t.Errorf("%s: status %d and %q, want %q", line, status, stderr, want)
		}
		if listing() != before || string(must(os.ReadFile("m.npz"))) != file {
			t.Fatalf("%s: the files have changed, and are %s", line, listing())
		}
	}
}

func TestInterruptedEmbedLeavesNoMap(t *testing.T) {
	workIn(t, nil)
	ctx, interrupt := context.WithCancel(t.Context())
	stdin, feed := io.Pipe()
	defer feed.Close()
	go func() {
		file := encoded(1, ramp(1<<14)...)
		feed.Write([]byte(file[:len(file)-4])) // ends once the rows are being read
		interrupt()
	}()
	status := run(ctx, strings.Fields("embed - --features 2 --sigma 1 --save-map m.npz -o z.npy"), stdin, io.Discard, io.Discard)
	if status != exitInterrupted || listing() != "diabetes.csv" {
		t.Errorf("status %d, and the files are %s", status, listing())
	}
}
