package main

import (
	"archive/zip"
	"fmt"
	"io"
	"strings"
	"testing"
)

// archived returns the content of a .npz file, given names and arrays in turn.
func archived(namesAndArrays ...string) string {
	var file strings.Builder
	z := zip.NewWriter(&file)
	for i := 0; i < len(namesAndArrays); i += 2 {
		must(io.WriteString(must(z.Create(namesAndArrays[i]+".npy")), namesAndArrays[i+1]))
	}
	must(0, z.Close())
	return file.String()
}

var (
	early, late = encoded[float32](1, 1, 2, 3, 4, 9), encoded[float32](2, 0, 5, 0, 1, 1, 2, 1, 7, 3, 3)
	networks    = map[string]string{
		"a.npz": archived("early", early, "late", late),
		"b.npz": archived("late", late, "bias", encoded(1, 1.0), "head", encoded(1, 2.0, 1, 4, 3, 5)),
	}
)

func TestCompareIsCKAOfEachPair(t *testing.T) {
	workIn(t, networks)
	for _, flags := range []string{"linear", "linear --debiased --standardize", "rbf", "rbf --sigma 3", "laplacian", "ntk --depth 2"} {
		got := object(t, "compare a.npz b.npz --y head,late --kernel "+flags)["value"].([]any)
		for i, x := range []string{"early", "late"} {
			for j, y := range []string{"head", "late"} {
				line := fmt.Sprintf("cka a.npz:%s b.npz:%s --kernel %s", x, y, flags)
				expectNear(t, line, []float32{float32(got[i].([]any)[j].(float64))}, number(t, line, "value"))
			}
		}
	}
}

func TestCompareReport(t *testing.T) {
	workIn(t, networks)
	const want = `cka                early     late
          early   1.0000   0.0000
          late    0.0000   1.0000
x         standard input: 5 rows, [1 2] columns
y         standard input: 5 rows, [1 2] columns
kernel    linear
`
	cka := fmt.Sprintf("%.4f", number(t, "cka a.npz:early a.npz:late --kernel linear", "value"))
	if got := succeed(t, "compare -", networks["a.npz"]); got != strings.ReplaceAll(want, " 0.0000", " "+cka) {
		t.Errorf("got\n%s", got)
	}
	for line, want := range map[string]string{
		"compare a.npz b.npz":      "a.npz:early has 5 and b.npz:bias has 1; choose arrays with --x and --y",
		"compare a.npz --x middle": `the arrays are ["early" "late"]`,
		"compare a.npz --sigma 1":  "--kernel linear does not have",
	} {
		if status, _, stderr := execute(t, line, ""); status != exitFailed || !strings.Contains(stderr, want) {
			t.Errorf("%s: status %d, stderr %q, want %q", line, status, stderr, want)
		}
	}
}
