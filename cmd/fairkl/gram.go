package main

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/internal/centering"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/picture"
	"github.com/fairkl/fairkl-go/internal/table"
)

func gramCommand() *cobra.Command {
	j := new(job)
	cmd := &cobra.Command{
		Use:   "gram X [Y] [-o K.npy] [--plot K.png]",
		Short: "Write or draw the matrix of a kernel between rows",
		Long: `Write the n × n Gram matrix of the rows of X, or the n × m matrix between the
rows of X and those of Y. Two files are pooled for the median bandwidth and for
--standardize.`,
		Example: `  fairkl gram testdata/diabetes.csv --x age-s6 --standardize --center -o K.npy
  fairkl gram test.npy train.npy --kernel poly --degree 2 -o K.npy
  fairkl gram testdata/digits.csv --x 1-64 --plot K.png`,
		Args: files(2),
		PreRunE: func(cmd *cobra.Command, paths []string) error {
			if j.output.path == "" && j.plot.path == "" {
				return misuse(cmd, errors.New("gram needs -o to write the matrix, or --plot to draw it"))
			}
			if j.report.Centered && len(paths) == 2 {
				return errors.New("--center is for the Gram matrix of one file, but two were given")
			}
			return nil
		},
	}
	j.plot.addFlag(cmd, "a heat map")
	j.output.addFlags(cmd, "matrix")
	j.addColumnsFlag(cmd.Flags(), "to use")
	j.kernel.addFlags(cmd.Flags())
	cmd.Flags().BoolVar(&j.report.Centered, "center", false, "write HKH, whose rows and columns sum to 0")
	return j.define(cmd, func() error { return writeGram[float32](j) }, func() error { return writeGram[float64](j) })
}

func writeGram[F fairkl.Float](j *job) (err error) {
	var d table.Data[F]
	if x, y := j.sides(); x == y {
		d, err = table.Read[F](x, j.xColumns)
	} else {
		d, err = table.ReadSamples[F](x, y, j.xColumns)
	}
	if err != nil {
		return err
	}
	samples := asSamples(j, d)
	k, err := chooseKernel(j, samples...)
	if err != nil {
		return err
	}
	result, err := fairkl.CrossGram(k, samples[0], samples[len(samples)-1], j.options("gram")...)
	if err != nil {
		return err
	}
	gram := dense.Matrix[F](result)
	if j.report.Centered {
		if err := centerInPlace(j, gram); err != nil {
			return err
		}
	}
	if j.plot.path != "" {
		j.plot.picture = heatMap(&j.report, gram)
	}
	if j.output.path == "" {
		return nil
	}
	return writeRows(j, "writing", gram.Rows, gram.Cols, batchRows[F](gram.Cols), func(first, count int) (dense.Matrix[F], error) {
		return gram.View(first, 0, count, gram.Cols), nil
	})
}

func heatMap[F fairkl.Float](r *report, gram dense.Matrix[F]) picture.HeatMap {
	return picture.HeatMap{
		Title: "Gram matrix, " + r.Kernel + " kernel" + remark(r.Sigma > 0, fmt.Sprintf("σ = %.4g", r.Sigma)) + remark(r.Centered, "centered"),
		Rows:  picture.Axis{Title: "row of " + r.X.File, Count: gram.Rows},
		Cols:  picture.Axis{Title: "row of " + cmp.Or(r.Y, r.X).File, Count: gram.Cols},
		Cells: picture.Shrink(gram),
	}
}

// centerInPlace is fairkl.Center without the second matrix that it insists on.
func centerInPlace[F fairkl.Float](j *job, k dense.Matrix[F]) error {
	return within[F](j, "centering", func(c engine.Call) error { return centering.Apply(c, k, k, false) })
}
