package fairkl_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"slices"
	"testing"

	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/npy"
)

func savedAccumulator(accumulator interface{ Save(io.Writer) error }) *bytes.Reader {
	var file bytes.Buffer
	must(0, accumulator.Save(&file))
	return bytes.NewReader(file.Bytes())
}

func TestLoadedStreamContinues(t *testing.T) {
	x := normal[float32](1, 2600, 20)
	y := noisyCopy(x, 15)
	for _, estimator := range []fairkl.Option{nil, fairkl.Debiased()} {
		for _, first := range []int{0, 10, 1200} {
			s := streamed(rowsOf(x, 0, first), rowsOf(y, 0, first), 1, []int{600}, estimator)
			loaded := must(fairkl.LoadLinearStream[float32](savedAccumulator(s)))
			for _, each := range []*fairkl.LinearStream[float32]{s, loaded} {
				must(0, each.Add(rowsOf(x, first, x.Rows), rowsOf(y, first, x.Rows)))
			}
			if got, want := must(loaded.CKA()), must(s.CKA()); got != want || loaded.Rows() != x.Rows {
				t.Errorf("saved after %d rows: got %v from %d rows, want %v", first, got, loaded.Rows(), want)
			}
		}
	}
}

func TestLoadedMinibatchCKAMerges(t *testing.T) {
	m := fairkl.NewMinibatchCKA[float64](fairkl.RBFMedian(), fairkl.Linear())
	loaded, layers := must(fairkl.LoadMinibatchCKA[float64](savedAccumulator(m))), network[float64](1, 20, 3, 4, 5)
	must(0, m.Add(layers, layers[1:]))
	must(0, loaded.Merge(must(fairkl.LoadMinibatchCKA[float64](savedAccumulator(m)))))
	if got, want := must(loaded.CKA()), must(m.CKA()); !slices.Equal(got.Data, want.Data) || loaded.Rows() != 20 {
		t.Errorf("got %v from %d rows, want %v", got.Data, loaded.Rows(), want.Data)
	}
}

// Each array in turn is swapped for one of another shape.
func TestDamagedAccumulatorsAreRefused(t *testing.T) {
	layers, m := network[float64](1, 1100, 20, 15), fairkl.NewMinibatchCKA[float64](fairkl.Linear(), fairkl.Linear())
	must(0, m.Add(layers, layers))
	for file, load := range map[*bytes.Reader]func(io.Reader) error{
		savedAccumulator(streamed(layers[0], layers[1], 1, []int{1100}, fairkl.Debiased())): func(r io.Reader) error {
			_, err := fairkl.LoadLinearStream[float64](r)
			return err
		},
		savedAccumulator(m): func(r io.Reader) error {
			_, err := fairkl.LoadMinibatchCKA[float64](r)
			return err
		},
	} {
		entries := must(zip.NewReader(file, file.Size())).File
		for _, victim := range entries {
			var damaged bytes.Buffer
			w := zip.NewWriter(&damaged)
			for _, entry := range entries {
				if entry == victim {
					must(0, npy.Write(must(w.Create(entry.Name)), dense.Of(7, 1, make([]float64, 7))))
				} else {
					must(0, w.Copy(entry))
				}
			}
			must(0, w.Close())
			if err := load(&damaged); !errors.Is(err, fairkl.ErrFile) {
				t.Errorf("with another %s: %v", victim.Name, err)
			}
		}
	}
}
