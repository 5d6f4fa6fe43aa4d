package workload

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/fairkl/fairkl-go/bench/internal/reference"
	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/table"
)

// Input is the recipe for a matrix.
type Input struct {
	Rows, Cols int
	kind       string  // empty for the usual data
	spread     float64 // a bandwidth that suits it
	fill       func(reference.Matrix, *rand.Rand) error
}

// source is a kind of data, in any shape.
type source func(rows, cols int) Input

func drawn(kind string, entry func(r *rand.Rand, row int) float64) source {
	return func(rows, cols int) Input {
		return Input{rows, cols, kind, math.Sqrt(float64(cols)), func(m reference.Matrix, r *rand.Rand) error {
			for k := range m.Data {
				m.Data[k] = entry(r, k/cols)
			}
			return nil
		}}
	}
}

// The last three make ‖x‖² + ‖y‖² − 2x·y cancel. A shift cures only the first of them.
var (
	normal   = drawn("", func(r *rand.Rand, _ int) float64 { return r.NormFloat64() })
	far      = drawn("far", func(r *rand.Rand, _ int) float64 { return 1000 + r.NormFloat64() })
	clusters = drawn("clusters", func(r *rand.Rand, row int) float64 { return 100*float64(row%3) + r.NormFloat64() })
	outlier  = drawn("outlier", func(r *rand.Rand, row int) float64 {
		if row == 5 {
			return 1000 * r.NormFloat64()
		}
		return r.NormFloat64()
	})
)

// level puts a row in one of count groups, in no order, and in the same one in every input.
func level(row, count int) float64 {
	return float64(rand.NewPCG(uint64(row), 0).Uint64() % uint64(count))
}

func levels(kind string, count int) source {
	return drawn(kind, func(_ *rand.Rand, row int) float64 { return level(row, count) })
}

var binary, categories = levels("binary", 2), levels("categories", 8)

// grouped is normal about two points that are 2 apart. It depends on binary, on
// categories and on other grouped inputs, so a statistic of 0 would not pass its check.
func grouped(rows, cols int) Input {
	shift := 2 / math.Sqrt(float64(cols))
	return drawn("grouped", func(r *rand.Rand, row int) float64 { return r.NormFloat64() + shift*(level(row, 2)-0.5) })(rows, cols)
}

func weights(inputs, count int, sigma float64) Input {
	return drawn("", func(r *rand.Rand, _ int) float64 { return r.NormFloat64() / sigma })(inputs, count)
}

func phases(count int) Input {
	return drawn("", func(r *rand.Rand, _ int) float64 { return 2 * math.Pi * r.Float64() })(1, count)
}

// precomputed is an RBF kernel on normal rows: symmetric if it is square, with ridge added to its diagonal.
func precomputed(rows, cols int, ridge float64) Input {
	return Input{Rows: rows, Cols: cols, fill: func(m reference.Matrix, r *rand.Rand) error {
		const depth = 16
		points := dense.New[float64](max(rows, cols), depth)
		if err := normal(points.Rows, depth).fill(points, r); err != nil {
			return err
		}
		k, err := fairkl.Gram(fairkl.RBF(math.Sqrt(depth)), fairkl.Matrix[float64](points))
		if err != nil {
			return err
		}
		dense.Convert(m, reference.Matrix(k).View(0, 0, rows, cols))
		for i := range min(rows, cols) {
			m.Row(i)[i] += ridge
		}
		return nil
	}}
}

func gramMatrix(n int) Input { return precomputed(n, n, 0) }

// system has a condition number near 10, so that every solver must succeed.
func system(n int) Input { return precomputed(n, n, float64(n)/20) }

// Testdata is the directory of the real data sets.
var Testdata = "../testdata"

// columns is some neighbouring columns of a real data set.
type columns struct {
	file              string
	rows, first, cols int
	spread            float64
}

var (
	pixels, digit  = columns{"digits", 1797, 0, 64, 35}, columns{"digits", 1797, 64, 1, 3}
	visits, health = columns{"randhie", 20190, 0, 1, 3}, columns{"randhie", 20190, 1, 9, 8}
)

func (c columns) head(rows int) Input { return c.part(0, rows) }
func (c columns) tail(rows int) Input { return c.part(c.rows-rows, rows) }

func (c columns) part(firstRow, rows int) Input {
	return Input{rows, c.cols, c.file, c.spread, func(m reference.Matrix, _ *rand.Rand) error {
		t, err := table.Open(fmt.Sprintf("%s/%s.csv", Testdata, c.file), nil, table.Options{})
		if err != nil {
			return err
		}
		defer t.Close()
		data, err := table.Read[float64](t, "")
		if err != nil {
			return err
		}
		dense.Convert(m, data.X.View(firstRow, c.first, rows, c.cols))
		return nil
	}}
}
