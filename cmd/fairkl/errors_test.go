package main

import (
	"context"
	"io"
	"os"
	"strings"
	"testing"
)

func TestErrorsNameTheCauseAndChangeNothing(t *testing.T) {
	array := encoded[float32](1, 1, 1e30)
	workIn(t, map[string]string{"people.csv": people, "x.npy": array, "k.npy": "old", "ab.npz": "unread"})
	before := listing()
	for line, want := range map[string]string{
		"kca":                            `unknown command "kca"; see 'fairkl --help'`,
		"cka":                            "cka takes one or two files",
		"embed x.npy x.npy":              "embed takes one file",
		"cka absent.csv --x 1":           "absent.csv",
		"cka - -":                        "only one of X and Y can be standard input",
		"cka diabetes.csv":               "with --x or --y",
		"cka diabetes.csv --x bmj":       `no column "bmj": the columns (1-11) are "age"`,
		"cka diabetes.csv --x 1 --x 2":   "given already",
		"cka diabetes.csv --x 1 --y=":    "it is empty",
		"cka diabetes.csv x.npy":         "diabetes.csv has 442 and x.npy has 2",
		"cka people.csv --x sex":         `line 4, column "score"`,
		"cka x.npy x.npy --header no":    "only arrays were given",
		"cka x.npy x.npy --sigma 0":      "give a positive number, or median",
		"cka x.npy x.npy --sigma-y nan":  "give a positive number, or median",
		"cka x.npy x.npy --threads -1":   "--threads is -1",
		"cka x.npy x.npy --kernel cubic": "--kernel is rbf, linear or poly",
		"cka x.npy x.npy --degree 2":     "--degree is for --kernel poly, but the kernel is rbf",
		"mmd x.npy":                      "mmd needs two samples",
		"mmd x.npy x.npy --by 1":         "--by splits the rows of one file",

		"mmd x.npy x.npy --kernel linear --sigma 1":  "--sigma is a bandwidth, which --kernel linear does not have",
		"cka x.npy x.npy --kernel poly --sigma-y 1":  "--sigma-y is a bandwidth, which --kernel poly does not have",
		"cka x.npy x.npy --kernel poly --degree -1":  "degree is -1",
		"hsic x.npy x.npy --y 1 --debiased":          "needs at least 4 (x is x.npy; y is x.npy [1])",
		"gram x.npy":                                 "gram needs -o",
		"gram x.npy x.npy --center -o k.npy":         "--center is for the Gram matrix of one file",
		"gram x.npy --kernel linear -o k.npy":        "beyond the range of float32; scale the input down (x is x.npy)",
		"gram diabetes.csv --memory-limit 1MB -o n":  "see --memory-limit",
		"gram x.npy --memory-limit 1,5GB -o k.npy":   "give a size",
		"gram x.npy -o ./x.npy":                      "is also an input",
		"gram x.npy ab.npz:a -o ab.npz":              "is also an input",
		"gram x.npy -o -":                            "cannot be standard output",
		"gram x.npy -o people.csv":                   "the output is a .npy file",
		"gram absent.csv -o nowhere/k.npy":           "write nowhere/k.npy",
		"embed x.npy -o k.npy":                       "embed needs --features",
		"embed x.npy --features 1 --seed -1 -o n":    `"--seed"`,
		"embed - --features 1 --sigma 1e30 -o k.npy": "standard input",

		"hsic x.npy x.npy --seed 1":                     "--seed is for --permutations",
		"mmd x.npy x.npy --permutations 0":              "--permutations is 0",
		"mmd x.npy x.npy --permutations 99999999":       "must be from 1 to 10000000",
		"mmd x.npy x.npy --plot p.png":                  "add --permutations",
		"cka x.npy x.npy --gamma-test --permutations 9": "choose one",
		"cka x.npy x.npy --gamma-test --debiased":       "is for the biased estimator",
		"gram x.npy --plot k.jpg":                       "ends in .png or .svg",
		"gram x.npy --plot k.png -o ./k.png":            "both name k.png",
		"gram absent.csv --plot nowhere/k.png":          "write nowhere/k.png",
		"gram x.npy --kernel linear --plot k.svg":       "beyond the range",
		"compare x.npy":                                 "x.npy: not a .npz file",

		"embed x.npy --features 999 --memory-limit 1kB -o k.npy": "see --memory-limit",
	} {
		status, stdout, stderr := execute(t, line, array[:len(array)-1])
		if status != exitFailed || stdout != "" || !strings.Contains(stderr, want) || strings.Count(stderr, "fairkl:") != 1 {
			t.Errorf("%s: status %d, stdout %q, stderr %q, want %q", line, status, stdout, stderr, want)
		}
		if listing() != before || string(must(os.ReadFile("k.npy"))) != "old" || string(must(os.ReadFile("x.npy"))) != array {
			t.Fatalf("%s changed the files: %s", line, listing())
		}
	}
}

func TestOutputIsNotTheFileOnStandardInput(t *testing.T) {
	workIn(t, map[string]string{"x.npy": encoded[float32](1, 1, 2)})
	stdin := must(os.Open("x.npy"))
	defer stdin.Close()
	var stderr strings.Builder
	run(t.Context(), strings.Fields("gram - -o x.npy"), stdin, io.Discard, &stderr)
	if !strings.Contains(stderr.String(), "is also an input") {
		t.Errorf("stderr is %q", stderr.String())
	}
}

func TestInterruptEndsAStalledRead(t *testing.T) {
	workIn(t, nil)
	array := encoded[float32](1, 1, 2)
	for _, line := range []string{"cka - diabetes.csv", "gram - -o k.npy", "embed - --features 4 --sigma 1 -o z.npy"} {
		ctx, cancel := context.WithCancel(t.Context())
		stdin, feed := io.Pipe()
		go func() {
			io.WriteString(feed, array[:len(array)-1]) // returns once the command is reading
			cancel()
		}()
		var printed strings.Builder
		status := run(ctx, strings.Fields(line), stdin, &printed, &printed)
		if status != exitInterrupted || printed.String() != "fairkl: interrupted\n" || listing() != "diabetes.csv" {
			t.Errorf("%s: status %d, printed %q, left %s", line, status, printed.String(), listing())
		}
		feed.Close()
	}
}
