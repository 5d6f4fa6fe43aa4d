package learn_test

import (
	"bytes"
	"io"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/fairkl/learn"
	"github.com/fairkl/fairkl-go/internal/archive"
	"github.com/fairkl/fairkl-go/internal/dense"
)

func saved(t *testing.T, save func(io.Writer) error) *bytes.Buffer {
	t.Helper()
	var file bytes.Buffer
	if err := save(&file); err != nil {
		t.Fatal(err)
	}
	return &file
}

type contents struct{ *archive.File }

func open(t *testing.T, save func(io.Writer) error) contents {
	return contents{must(archive.Read(saved(t, save), 1<<30, 1, "svm", "neighbors"))}
}

func (c contents) matrix(name string) fairkl.Matrix[float64] {
	return fairkl.Matrix[float64](archive.Matrix[float64](c.File, name, archive.Any, archive.Any))
}

func TestSaveAndLoad(t *testing.T) { inBothPrecisions(t, saveAndLoad[float32], saveAndLoad[float64]) }

func saveAndLoad[F fairkl.Float](t *testing.T) {
	train, test := noisy[F](1, 40, 3, 3), noisy[F](2, 9, 3, 3).x
	for _, l := range learners[F]() {
		m, _ := l.fit(fairkl.RBFMedian(), train)
		file := saved(t, m.save).Bytes()
		loaded := must(l.load(bytes.NewReader(file)))
		if !slices.Equal(must(loaded.apply(test)).Data, must(m.apply(test)).Data) || !bytes.Equal(saved(t, loaded.save).Bytes(), file) {
			t.Errorf("%s has changed on its way through a file", l.name)
		}
		expectError(t, second(l.load(bytes.NewReader(file[:len(file)-9]))), fairkl.ErrFile, "truncated")
		expectError(t, second(l.load(bytes.NewReader(file), fairkl.MemoryLimit(500))), fairkl.ErrFile, "memory limit")
	}
}

// The files in testdata/version1 were saved from these fits, and are never to be written again.
func TestLoadsVersion1(t *testing.T) {
	inBothPrecisions(t, loadsVersion1[float32], loadsVersion1[float64])
}

func loadsVersion1[F fairkl.Float](t *testing.T) {
	train, test := noisy[float64](1, 12, 3, 3), noisy[float64](2, 9, 3, 3).x
	for i, l := range learners[F]() {
		if l.name == "fair" {
			continue // which is saved as a ridge
		}
		fresh := must(learners[float64]()[i].fit(fairkl.RBFMedian(), train))
		old := must(l.load(bytes.NewReader(must(os.ReadFile("testdata/version1/" + l.name + ".npz")))))
		near(t, l.name, must(old.apply(convert[F](test))), must(fresh.apply(test)), 2e-3) // twice the optimisers' tolerance
	}
}

func TestRefusesInconsistentFiles(t *testing.T) {
	d := noisy[float64](1, 12, 3, 3)
	svm, neighbors := must(learn.FitSVM(fairkl.RBF(1), d.x, d.labels, 1)), must(learn.FitNeighbors(fairkl.RBF(1), d.x, d.labels, 1))
	vector := func(name string, values ...float64) func(*archive.File) {
		return func(f *archive.File) { archive.PutVector(f, name, values) }
	}
	for mention, change := range map[string]func(*archive.File){
		`"bias" has the shape`:       vector("bias", 1, 2),
		"not finite":                 vector("bias", 1, 2, math.NaN()),
		`"weights" has the shape [3`: vector("classes", 1, 2),
		`"weights" has the shape [`:  func(f *archive.File) { archive.PutMatrix(f, "rows", dense.Of(1, 1, []float64{1})) },
		"rising order":               vector("classes", 1, 3, 2),
		"not an int":                 vector("classes", 1, 2, 2.5),
		"kernel cannot be read":      func(f *archive.File) { f.PutText("kernel", "RBF(-1)") },
		"version 2":                  func(f *archive.File) { f.PutInteger("version", 2) },
	} {
		file := open(t, svm.Save)
		change(file.File)
		expectError(t, second(learn.LoadSVM[float64](saved(t, file.Write))), fairkl.ErrFile, mention)
	}
	file := open(t, neighbors.Save)
	file.PutInteger("count", 13)
	expectError(t, second(learn.LoadNeighbors[float64](saved(t, file.Write))), fairkl.ErrFile, "13 neighbours among 12 rows")
	expectError(t, second(learn.LoadRidge[float64](saved(t, svm.Save))), fairkl.ErrFile, `"svm", not ridge`)
}
