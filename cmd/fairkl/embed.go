package main

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/features"
	"github.com/fairkl/fairkl-go/internal/table"
)

// methods has the --method that makes each kind of map.
var methods = map[string]string{
	features.FourierKind: "dense", features.StructuredKind: "structured", features.NystromKind: "nystrom", features.SignKind: "sign",
}

type embedJob struct {
	job
	mapFiles
	method   string
	features int
	seed     uint32
}

func embedCommand() *cobra.Command {
	j := new(embedJob)
	cmd := &cobra.Command{
		Use:   "embed X --features D -o Z.npy",
		Short: "Write features of each row, whose dot products approximate a kernel",
		Long: `Write D features for each row of X, whose dot products approximate a kernel. An
array is streamed, so it may be larger than memory. The methods are:

  dense       random Fourier features of the rbf kernel, with an error near 1/√D
  structured  the same kernel, faster on wide rows and no less accurate
  nystrom     any --kernel, through D rows of X; best where X is low-dimensional
  sign        signs of random projections, for the arcsine kernel

A map depends on its file, through the median bandwidth, --standardize, text
columns and landmarks. To put later files in the same space, give the first
--save-map and the others --map.`,
		Example: `  fairkl embed testdata/digits.csv --x 1-64 --features 512 -o Z.npy
  fairkl embed vectors.npy --method structured --features 2048 --save-map map.npz -o Z.npy
  fairkl embed later.npy --map map.npz -o later-Z.npy`,
		Args: files(1),
	}
	cmd.PreRunE = func(cmd *cobra.Command, paths []string) error {
		if err := j.checkFlags(cmd.Flags()); err != nil {
			return misuse(cmd, err)
		}
		return j.mapFiles.check(cmd, paths, j.output)
	}
	j.output.addFlags(cmd, "map")
	flags := cmd.Flags()
	flags.IntVar(&j.features, "features", 0, "the number `D` of features (required without --map)")
	flags.StringVar(&j.method, "method", "dense", "the kind of map: `dense|structured|nystrom|sign`")
	j.addColumnsFlag(flags, "to use")
	j.kernel.addFlags(flags)
	flags.Uint32Var(&j.seed, "seed", 0, "draw the weights or landmarks from the seed `N` (default 0)")
	j.mapFiles.addFlags(flags)
	return j.awaitSaving(j.define(cmd, func() error { return embed[float32](j) }, func() error { return embed[float64](j) }))
}

func (j *embedJob) checkFlags(flags *pflag.FlagSet) (err error) {
	var ofKernel pflag.FlagSet
	new(kernelFlags).addFlags(&ofKernel)
	flags.Visit(func(f *pflag.Flag) {
		switch forKernel := ofKernel.Lookup(f.Name) != nil; {
		case j.loadPath != "" && (forKernel || slices.Contains([]string{"features", "method", "seed", "standardize", "save-map"}, f.Name)):
			err = fmt.Errorf("--%s is for making a map, but --map gives one", f.Name)
		case j.method == "sign" && forKernel:
			err = fmt.Errorf("--method sign has its own kernel, and takes no --%s", f.Name)
		}
	})
	switch {
	case err != nil || j.loadPath != "":
		return err
	case j.features < 1:
		return errors.New("embed needs --features, a positive number, or --map")
	case !slices.Contains(slices.Collect(maps.Values(methods)), j.method):
		return fmt.Errorf("--method is dense, structured, nystrom or sign, not %q", j.method)
	case j.method != "nystrom" && j.kernel.name != "rbf":
		return fmt.Errorf("--kernel %s needs --method nystrom", j.kernel.name)
	}
	return nil
}

// An embedding is a map, with all that is done to a file's rows before it.
type embedding[F fairkl.Float] struct {
	layout   table.Layout
	scaler   *scaler[F] // for --standardize; a loaded map does its own scaling
	features *fairkl.FeatureMap[F]
}

func embed[F fairkl.Float](j *embedJob) error {
	prepare := fitEmbedding[F]
	if j.loadPath != "" {
		prepare = loadEmbedding[F]
	}
	return j.saving(j.ctx, func(mapFile io.Writer) error {
		e, stream, err := prepare(j)
		if err == nil && mapFile != nil {
			err = e.save(j, mapFile)
		}
		if err != nil {
			return err
		}
		return e.write(j, stream)
	})
}

func (j *embedJob) describeX(rows, cols int, read table.Report) {
	j.report.X = &source{array: array{j.tables[0].Name, rows, cols}, Chosen: j.xColumns}
	j.report.noteReading(read)
}

func (e embedding[F]) write(j *embedJob, stream *table.Stream[F]) error {
	_, width := e.features.Dims()
	height := min(stream.Rows, batchRows[F](max(stream.Width, width)))
	buffer := dense.New[F](height, width)
	return writeRows(&j.job, "embed", stream.Rows, width, height, func(_, count int) (dense.Matrix[F], error) {
		rows, err := stream.Next(count)
		if err != nil {
			return rows, err
		}
		x, z := fairkl.Matrix[F](rows), buffer.View(0, 0, count, width)
		if e.scaler != nil {
			e.scaler.apply(x)
		}
		_, err = e.features.Transform(x, append(j.limits(), fairkl.Into(fairkl.Matrix[F](z)))...)
		return z, err
	})
}
