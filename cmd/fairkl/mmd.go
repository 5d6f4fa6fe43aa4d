package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/internal/table"
)

type mmdJob struct {
	job
	by string
}

func mmdCommand() *cobra.Command {
	j := new(mmdJob)
	cmd := &cobra.Command{
		Use:   "mmd X [Y]",
		Short: "Measure how far apart two samples are",
		Long: `Print the squared maximum mean discrepancy between two samples, which tends to 0
if they come from one distribution.

The samples are the files X and Y, or the rows of X split by --by. They are
pooled for the median bandwidth and for --standardize.`,
		Example: `  fairkl mmd testdata/diabetes.csv --by sex --x bmi,bp,s1-s6 --standardize
  fairkl mmd before.npy after.npy --debiased --permutations 999 --json`,
		PreRunE: func(cmd *cobra.Command, paths []string) error {
			switch {
			case len(paths) == 1 && j.by == "":
				return misuse(cmd, errors.New("mmd needs two samples: give a second file, or split the rows with --by"))
			case len(paths) == 2 && j.by != "":
				return errors.New("--by splits the rows of one file, but two were given")
			}
			return nil
		},
	}
	j.addColumnsFlag(cmd.Flags(), "to compare")
	cmd.Flags().StringVar(&j.by, "by", "", "split the rows of X by this `COL`, which has two values")
	j.kernel.addFlags(cmd.Flags())
	j.asStatistic(cmd)
	return j.define(cmd, func() error { return measureDiscrepancy[float32](j) }, func() error { return measureDiscrepancy[float64](j) })
}

func measureDiscrepancy[F fairkl.Float](j *mmdJob) (err error) {
	var d table.Data[F]
	if x, y := j.sides(); j.by == "" {
		d, err = table.ReadSamples[F](x, y, j.xColumns)
	} else {
		d, err = table.ReadGroups[F](x, j.xColumns, j.by)
	}
	if err != nil {
		return err
	}
	samples, r := asSamples(&j.job, d), &j.report
	r.X.By, r.X.Group = j.by, d.Groups[0]
	r.Y.By, r.Y.Group = j.by, d.Groups[1]

	k, err := chooseKernel(&j.job, samples...)
	if err != nil {
		return err
	}
	if j.test.permutations == 0 {
		r.Value, err = fairkl.MMD(k, samples[0], samples[1], j.options(r.Statistic)...)
		return err
	}
	result, err := fairkl.MMDTest(k, samples[0], samples[1], j.test.permutations, j.test.seed, j.options("permutations")...)
	r.Value = result.Statistic
	j.noteTest(r.Statistic, result)
	return err
}
