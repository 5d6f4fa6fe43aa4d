package main

import (
	"bytes"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/npy"
)

var diabetes = must(os.ReadFile(filepath.Join("..", "..", "testdata", "diabetes.csv")))

func must[V any](value V, err error) V {
	if err != nil {
		panic(err)
	}
	return value
}

// workIn moves the test to a new directory with diabetes.csv and the given files.
func workIn(t *testing.T, files map[string]string) {
	t.Chdir(t.TempDir())
	save(t, "diabetes.csv", string(diabetes))
	for name, content := range files {
		save(t, name, content)
	}
}

func save(t *testing.T, name, content string) {
	if err := os.WriteFile(name, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
}

// listing names the files in the working directory.
func listing() string { return strings.Join(must(filepath.Glob("*")), " ") }

// encoded returns the content of a .npy file.
func encoded[F fairkl.Float](cols int, values ...F) string {
	var file strings.Builder
	if err := npy.Write(&file, dense.Of(len(values)/cols, cols, values)); err != nil {
		panic(err)
	}
	return file.String()
}

// load reads a .npy file, which must hold F.
func load[F fairkl.Float](t *testing.T, name string) fairkl.Matrix[F] {
	t.Helper()
	r := must(npy.NewReader(bytes.NewReader(must(os.ReadFile(name)))))
	if r.Float32() != dense.Pick[F](true, false) {
		t.Fatalf("%s does not hold %T", name, F(0))
	}
	return fairkl.Matrix[F](must(npy.Read[F](r, r.Rows, nil)))
}

// execute runs a command line whose arguments have no spaces.
func execute(t *testing.T, line, stdin string) (status int, stdout, stderr string) {
	var out, errs strings.Builder
	status = run(t.Context(), strings.Fields(line), strings.NewReader(stdin), &out, &errs)
	return status, out.String(), errs.String()
}

func succeed(t *testing.T, line, stdin string) string {
	t.Helper()
	status, stdout, stderr := execute(t, line, stdin)
	if status != 0 || stderr != "" {
		t.Fatalf("%s: status %d, stderr %q", line, status, stderr)
	}
	return stdout
}

// object runs a command line with --json.
func object(t *testing.T, line string) (fields map[string]any) {
	t.Helper()
	if err := json.Unmarshal([]byte(succeed(t, line+" --json", "")), &fields); err != nil {
		t.Fatalf("%s: %v", line, err)
	}
	return fields
}

func number(t *testing.T, line, key string) float64 {
	t.Helper()
	return object(t, line)[key].(float64)
}

func expectNear[F fairkl.Float](t *testing.T, what string, got []F, want ...float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%s: got %d values, want %d", what, len(got), len(want))
	}
	for i := range want {
		if !(math.Abs(float64(got[i])-want[i]) <= dense.Pick[F](1e-5, 1e-11)*math.Abs(want[i])) {
			t.Errorf("%s: value %d is %v, want %v", what, i, got[i], want[i])
		}
	}
}
