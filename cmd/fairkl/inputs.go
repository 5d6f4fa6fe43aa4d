package main

import (
	"errors"
	"io"
	"slices"

	"github.com/spf13/pflag"

	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/internal/table"
)

// inputs are the files X and Y, and the flags that say how to read them.
type inputs struct {
	xColumns    string
	format      table.Options
	standardize bool

	tables []*table.Table
}

func (in *inputs) addFlags(flags *pflag.FlagSet) {
	in.addStandardizeFlag(flags)
	flags.BoolVar(&in.format.DropMissing, "drop-missing", false, "drop rows that have an empty or NA cell")
	flags.StringVar(&in.format.Header, "header", "", "whether text starts with column names: `yes|no` (default: tell from the file)")
	flags.StringVar(&in.format.Decimal, "decimal", "", "the decimal mark of text: `point|comma` (default: tell from the file)")
}

func (in *inputs) addStandardizeFlag(flags *pflag.FlagSet) {
	flags.BoolVar(&in.standardize, "standardize", false, "scale each column to mean 0 and variance 1 first")
}

func (in *inputs) addColumnsFlag(flags *pflag.FlagSet, which string) {
	flags.StringVar(&in.xColumns, "x", "", "the `COLS` "+which+", by name, number or range: age,4,s1-s6")
}

func oneStandardInput(paths []string) error {
	if len(paths) == 2 && table.File(paths[0]) == "-" && table.File(paths[1]) == "-" {
		return errors.New("only one of X and Y can be standard input")
	}
	return nil
}

func (in *inputs) open(paths []string, stdin io.Reader) error {
	for _, path := range paths {
		t, err := table.Open(path, stdin, in.format)
		if err != nil {
			return err
		}
		in.tables = append(in.tables, t)
	}
	if (in.format.Header != "" || in.format.Decimal != "") && !slices.ContainsFunc(in.tables, (*table.Table).IsText) {
		return errors.New("--header and --decimal are for delimited text, but only arrays were given")
	}
	return nil
}

func (in *inputs) close() {
	for _, t := range in.tables {
		t.Close()
	}
}

func (in *inputs) allFloat32() bool {
	return !slices.ContainsFunc(in.tables, func(t *table.Table) bool { return !t.Float32() })
}

// sides returns the files of x and y, which may be one.
func (in *inputs) sides() (x, y *table.Table) { return in.tables[0], in.tables[len(in.tables)-1] }

// asSamples makes the matrices of d ready to be compared as samples of the same
// columns, and reports them. With one file and no groups, d has only X.
func asSamples[F fairkl.Float](j *job, d table.Data[F]) []fairkl.Matrix[F] {
	samples := []fairkl.Matrix[F]{fairkl.Matrix[F](d.X)}
	if d.Y.Rows > 0 {
		samples = append(samples, fairkl.Matrix[F](d.Y))
	}
	describe(j, d, j.xColumns)
	if j.standardize {
		standardize(samples...)
	}
	return samples
}

// describe reports what was read.
func describe[F fairkl.Float](j *job, d table.Data[F], yColumns string) {
	x, y := j.sides()
	j.report.X = &source{array: array{x.Name, d.X.Rows, d.X.Cols}, Chosen: j.xColumns}
	if d.Y.Rows > 0 {
		j.report.Y = &source{array: array{y.Name, d.Y.Rows, d.Y.Cols}, Chosen: yColumns}
	}
	j.report.noteReading(d.Report)
}
