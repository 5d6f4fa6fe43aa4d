package archive

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"math"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/fairkl/fairkl-go/internal/dense"
)

const plenty = 1 << 20

type sample struct {
	title, empty string
	seed         int64
	sigma        float64
	vector       []float64
	matrix, none dense.Matrix[float32]
}

var original = sample{
	title: "σ → 𝒦", seed: math.MaxUint32, sigma: 0.1, vector: []float64{1, 1e-300},
	matrix: dense.Of(2, 2, []float32{1, 2, 4, 5}), none: dense.Of[float32](0, 3, nil),
}

func (s sample) file(version int) *File {
	f := New("sample", version)
	f.PutText("title", s.title)
	f.PutText("empty", s.empty)
	f.PutInteger("seed", s.seed)
	f.PutNumber("sigma", s.sigma)
	PutVector(f, "vector", s.vector)
	PutMatrix(f, "matrix", s.matrix)
	PutMatrix(f, "none", s.none)
	return f
}

func written(t *testing.T, f *File) []byte {
	var file bytes.Buffer
	if err := f.Write(&file); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func load(file []byte, limit int64) (sample, error) {
	f, err := Read(bytes.NewReader(file), limit, 2, "sample")
	if err != nil {
		return sample{}, err
	}
	s := sample{
		f.Text("title"), f.Text("empty"), f.Integer("seed"), f.Number("sigma"),
		Vector[float64](f, "vector", Any), Matrix[float32](f, "matrix", Any, 2), Matrix[float32](f, "none", 0, 3),
	}
	return s, f.Err()
}

func TestRoundTrip(t *testing.T) {
	strided := original
	strided.matrix = dense.Of(2, 3, []float32{1, 2, 3, 4, 5, 6}).View(0, 0, 2, 2)
	if got, err := load(written(t, strided.file(1)), plenty); err != nil || !reflect.DeepEqual(got, original) {
		t.Errorf("got %v, %v, want %v", got, err, original)
	}
}

func TestDamageNeverGoesUnnoticed(t *testing.T) {
	file := written(t, original.file(1))
	for i := range file {
		if _, err := load(file[:i], plenty); !errors.Is(err, ErrFile) {
			t.Fatalf("cut to %d bytes: got %v", i, err)
		}
		file[i] ^= 0x41
		if got, err := load(file, plenty); !errors.Is(err, ErrFile) && !reflect.DeepEqual(got, original) {
			t.Fatalf("byte %d changed: got %v, %v", i, got, err)
		}
		file[i] ^= 0x41
	}
}

func TestFaultsAreNamed(t *testing.T) {
	for want, spoil := range map[string]func(*File){
		"version 3, but this release reads only up to 2": func(f *File) { f.PutInteger("version", 3) },
		"its version is 0":                          func(f *File) { f.PutInteger("version", 0) },
		`its kind is "other", not sample`:           func(f *File) { f.PutText("kind", "other") },
		"fairkl did not save it":                    func(f *File) { delete(f.entries, "kind") },
		`no array "sigma"`:                          func(f *File) { delete(f.entries, "sigma") },
		`"title" is damaged: the array is not text`: func(f *File) { f.PutNumber("title", 1) },
		`"seed" is 0.5, but must be an integer`:     func(f *File) { f.PutNumber("seed", 0.5) },
		`"vector" has the shape [0]`:                func(f *File) { PutVector[float32](f, "vector", nil) },
		`"matrix" has a value that is not finite`:   func(f *File) { PutMatrix(f, "matrix", dense.Of(1, 2, []float64{1, 1e300})) },
		`"matrix" is damaged: the file is truncated`: func(f *File) {
			f.entries["matrix"] = bytes.Replace(f.entries["matrix"], []byte("(2, 2), }        "), []byte("(200000000, 2), }"), 1)
		},
	} {
		f := original.file(2)
		spoil(f)
		if _, err := load(written(t, f), plenty); !errors.Is(err, ErrFile) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestLimitHoldsPackedAndUnpacked(t *testing.T) {
	var bomb bytes.Buffer
	z := zip.NewWriter(&bomb)
	entry, _ := z.Create("zeros.npy")
	entry.Write(make([]byte, 2*plenty))
	z.Close()
	for file, limit := range map[string]int64{bomb.String(): plenty, string(written(t, original.file(1))): 100} {
		if _, err := load([]byte(file), limit); err == nil || !strings.Contains(err.Error(), "memory limit") {
			t.Errorf("limit %d: got %v", limit, err)
		}
	}
}

func TestReadErrorsAreNotDamage(t *testing.T) {
	src := io.MultiReader(strings.NewReader("PK\x03\x04"), iotest.ErrReader(io.ErrClosedPipe))
	if _, err := Read(src, plenty, 1, "sample"); err != io.ErrClosedPipe {
		t.Errorf("got %v", err)
	}
}

func TestDamagedNameIsRefused(t *testing.T) {
	var file bytes.Buffer
	f := New("test", 1)
	f.PutNumber("optional", 1)
	if err := f.Write(&file); err != nil {
		t.Fatal(err)
	}
	file.Bytes()[bytes.LastIndex(file.Bytes(), []byte("optional"))] = 'O'
	if _, err := Read(&file, 1<<20, 1, "test"); !errors.Is(err, ErrFile) {
		t.Errorf("got %v, want ErrFile", err)
	}
}
