package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/table"
)

type embedJob struct {
	job
	features int
	seed     uint32
}

func embedCommand() *cobra.Command {
	j := new(embedJob)
	j.kernel.name, j.report.Seed = "rbf", &j.seed
	cmd := &cobra.Command{
		Use:   "embed X --features D -o Z.npy",
		Short: "Write random Fourier features of each row",
		Long: `Write D random Fourier features for each row of X. Their dot products approximate
the rbf kernel, with an error near 1/√D. An array is streamed, so it may be
larger than memory.

The median bandwidth and --standardize depend on the file. To put several files
in one space, give each the same --features, --sigma and --seed.`,
		Example: `  fairkl embed testdata/digits.csv --x 1-64 --features 512 -o Z.npy
  fairkl embed vectors.npy --features 2048 --sigma 12.5 --seed 7 -o Z.npy`,
		Args: files(1),
		PreRunE: func(cmd *cobra.Command, _ []string) error {
			if j.features < 1 {
				return misuse(cmd, errors.New("embed needs --features, a positive number"))
			}
			return nil
		},
	}
	j.output.addFlags(cmd, "set of weights")
	flags := cmd.Flags()
	flags.IntVar(&j.features, "features", 0, "the number `D` of features (required)")
	j.addColumnsFlag(flags, "to use")
	j.kernel.addSigmaFlag(flags)
	flags.Uint32Var(&j.seed, "seed", 0, "draw the weights from the seed `N` (default 0)")
	return j.define(cmd, func() error { return writeFeatures[float32](j) }, func() error { return writeFeatures[float64](j) })
}

func writeFeatures[F fairkl.Float](j *embedJob) error {
	file, _ := j.sides()
	needsSurvey := j.kernel.sigma == median || j.standardize
	stream, err := table.NewStream[F](file, j.xColumns, needsSurvey)
	if err != nil {
		return err
	}
	j.report.X = &source{array: array{file.Name, stream.Rows, stream.Cols}, Chosen: j.xColumns}
	j.report.noteReading(stream.Report)

	var known survey[F]
	if needsSurvey {
		sampleRows := 0
		if j.kernel.sigma == median {
			sampleRows = rowsForMedian(stream)
		}
		if known, err = takeSurvey(&j.job, stream, sampleRows); err != nil {
			return err
		}
	}
	if _, err := chooseKernel(&j.job, known.sample); err != nil {
		return err
	}
	features, err := fairkl.NewFourierMap[F](stream.Cols, j.features, j.report.Sigma, j.seed, j.options("weights")...)
	if err != nil {
		return err
	}

	height := min(stream.Rows, batchRows[F](max(stream.Width, j.features)))
	buffer := dense.New[F](height, j.features)
	return writeRows(&j.job, "embed", stream.Rows, j.features, height, func(_, count int) (dense.Matrix[F], error) {
		rows, err := stream.Next(count)
		if err != nil {
			return rows, err
		}
		x, z := fairkl.Matrix[F](rows), buffer.View(0, 0, count, j.features)
		if j.standardize {
			known.scaler.apply(x)
		}
		_, err = features.Transform(x, append(j.limits(), fairkl.Into(fairkl.Matrix[F](z)))...)
		return z, err
	})
}
