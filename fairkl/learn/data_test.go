package learn_test

import (
	"bytes"
	"encoding/csv"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/internal/dense"
)

type data[F fairkl.Float] struct {
	x, y   fairkl.Matrix[F]
	labels []int
}

// load prepares digits or diabetes as testdata/make_fixtures.py does. Its matrices are strided views.
func load[F fairkl.Float](name string) data[F] {
	records := must(csv.NewReader(bytes.NewReader(must(os.ReadFile("../../testdata/" + name + ".csv")))).ReadAll())[1:]
	n, last := len(records), len(records[0])-1
	table := mat.NewDense(n, last+1, nil)
	table.Apply(func(i, j int, _ float64) float64 { return must(strconv.ParseFloat(records[i][j], 64)) }, table)
	labels := make([]int, n)
	for j := range last + 1 {
		column := mat.Col(nil, j, table)
		mean, deviation := stat.MeanStdDev(column, nil)
		for i, value := range column {
			switch digits := name == "digits"; {
			case digits && j < last:
				column[i] = value / 16
			case digits:
				labels[i] = int(value)
			case j < last:
				column[i] = (value - mean) / deviation
			default:
				column[i], labels[i] = value-mean, int(math.Copysign(1, value-mean))
			}
		}
		table.SetCol(j, column)
	}
	all := convert[F](fairkl.FromDense(table))
	return data[F]{columns(all, 0, last), columns(all, last, last+1), labels}
}

func (d data[F]) rows(from, to int) data[F] {
	cut := func(m fairkl.Matrix[F]) fairkl.Matrix[F] {
		return fairkl.Matrix[F](dense.Matrix[F](m).View(from, 0, to-from, m.Cols))
	}
	return data[F]{cut(d.x), cut(d.y), d.labels[from:to]}
}

func columns[F fairkl.Float](m fairkl.Matrix[F], from, to int) fairkl.Matrix[F] {
	return fairkl.Matrix[F](dense.Matrix[F](m).View(0, from, m.Rows, to-from))
}

// convert returns a contiguous copy.
func convert[D, S fairkl.Float](m fairkl.Matrix[S]) fairkl.Matrix[D] {
	return fairkl.Matrix[D](dense.Convert(dense.New[D](m.Rows, m.Cols), dense.Matrix[S](m)))
}

// noisy returns normal rows, and targets and labels that depend on them.
func noisy[F fairkl.Float](seed uint64, n, depth, classes int) data[F] {
	random := rand.New(rand.NewPCG(seed, 0))
	d := data[F]{fairkl.FromSlice(n, depth, make([]F, n*depth)), fairkl.Column(make([]F, n)), make([]int, n)}
	for i := range n {
		d.labels[i] = random.IntN(classes)
		for j := range depth {
			d.x.Row(i)[j] = F(random.NormFloat64())
		}
		d.x.Row(i)[d.labels[i]%depth] += 2
		d.y.Data[i] = F(math.Sin(d.x.At(i, 0)) + d.x.At(i, depth-1) + random.NormFloat64()/4)
	}
	return d
}

func inBothPrecisions(t *testing.T, single, double func(*testing.T)) {
	t.Run("float32", single)
	t.Run("float64", double)
}

func skipIfShort(t *testing.T) {
	if testing.Short() {
		t.Skip("too long for the race detector")
	}
}

// must returns value, and fails the running test by panicking if there is an error.
func must[V any](value V, err error) V {
	if err != nil {
		panic(err)
	}
	return value
}

// near compares matrices, relative to want's largest entry.
func near(t *testing.T, what string, got, want mat.Matrix, tolerance float64) {
	t.Helper()
	var difference mat.Dense
	difference.Sub(got, want)
	largest := func(m mat.Matrix) float64 { return max(mat.Max(m), -mat.Min(m)) }
	if off := largest(&difference); !(off <= tolerance*largest(want)) || math.IsNaN(mat.Sum(got)) {
		t.Errorf("%s is off by %.3g of its size, above %g", what, off/largest(want), tolerance)
	}
}

func expectError(t *testing.T, err, kind error, mention string) {
	t.Helper()
	if !errors.Is(err, kind) || !strings.Contains(err.Error(), mention) {
		t.Errorf("got %v, want %q that mentions %q", err, kind, mention)
	}
}
