package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/picture"
	"github.com/fairkl/fairkl-go/internal/table"
)

type compareJob struct {
	job
	chosen  [2][]string
	outcome comparison
}

// A comparison is the report of compare.
type comparison struct {
	Statistic string      `json:"statistic"`
	Value     [][]float64 `json:"value"`
	Debiased  bool        `json:"debiased"`
	X         network     `json:"x"`
	Y         network     `json:"y"`
	kernelUsed
	Standardized bool   `json:"standardized"`
	Dtype        string `json:"dtype"`
	Plot         string `json:"plot,omitempty"`
}

type network struct {
	File    string   `json:"file"`
	Rows    int      `json:"rows"`
	Layers  []string `json:"layers"`
	Columns []int    `json:"columns"`

	tables []*table.Table
}

func compareCommand() *cobra.Command {
	j := new(compareJob)
	cmd := &cobra.Command{
		Use:   "compare A.npz [B.npz]",
		Short: "Compare the layers of two networks, or of one",
		Long: `Print the CKA of each array of A with each array of B, or of A. An array is a
layer's outputs, with one row for each first index. All have the same inputs in
the same order.

Use --debiased unless there are many more rows than columns. With the median
bandwidth, each layer has its own.`,
		Example: `  fairkl compare resnet.npz vit.npz --debiased --plot cka.png
  fairkl compare resnet.npz --x conv1,conv2,fc --kernel rbf --json`,
		Args: files(2),
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&j.chosen[0], "x", nil, "the `NAMES` of the arrays of A (default: all)")
	flags.StringSliceVar(&j.chosen[1], "y", nil, "the `NAMES` of the arrays of B (default: all, or with one file as --x)")
	flags.Lookup("x").DefValue, flags.Lookup("y").DefValue = "", ""
	j.kernel.addFlags(flags)
	j.kernel.name, flags.Lookup("kernel").DefValue = "linear", "linear"
	addDebiasedFlag(flags, &j.outcome.Debiased)
	j.addStandardizeFlag(flags)
	j.plot.addFlag(cmd, "the matrix")
	return j.defineWork(cmd, &j.outcome, func(paths []string) error { return j.compare(cmd, paths) })
}

func (j *compareJob) compare(cmd *cobra.Command, paths []string) error {
	out := &j.outcome
	var archive *table.Archive
	for side, net := range []*network{&out.X, &out.Y} {
		if side < len(paths) {
			var err error
			if archive, err = table.OpenArchive(paths[side], cmd.InOrStdin()); err != nil {
				return err
			}
			defer archive.Close()
		} else if j.chosen[side] == nil {
			break
		}
		if net.File, net.Layers = archive.Name, j.chosen[side]; net.Layers == nil {
			net.Layers = archive.Names
		}
		for _, name := range net.Layers {
			t, err := archive.Open(name)
			if err != nil {
				return err
			}
			net.tables, j.tables = append(net.tables, t), append(j.tables, t)
		}
	}
	out.Statistic, out.Standardized, out.Plot = "cka", j.standardize, j.plot.path
	if out.Dtype = "float32"; j.allFloat32() {
		return compareLayers[float32](j)
	}
	out.Dtype = "float64"
	return compareLayers[float64](j)
}

func compareLayers[F fairkl.Float](j *compareJob) error {
	out := &j.outcome
	xs, err := readLayers[F](j, &out.X)
	if err != nil {
		return err
	}
	ys := xs
	if out.Y.tables == nil {
		out.Y = out.X
	} else if ys, err = readLayers[F](j, &out.Y); err != nil {
		return err
	}

	k, err := chooseLayersKernel[F](&j.job)
	if err != nil {
		return err
	}
	out.kernelUsed, j.report.estimate = j.report.kernelUsed, &estimate{Debiased: out.Debiased}
	matrix, err := fairkl.CKAMatrix(k, k, xs, ys, j.options("compare")...)
	if err != nil {
		return err
	}
	for i := range matrix.Rows {
		out.Value = append(out.Value, matrix.Row(i))
	}
	j.plot.picture = picture.HeatMap{
		Title:  "CKA, " + out.Kernel + " kernel" + remark(out.Debiased, "debiased"),
		Rows:   picture.Axis{Title: out.X.File, Count: matrix.Rows, Names: out.X.Layers},
		Cols:   picture.Axis{Title: out.Y.File, Count: matrix.Cols, Names: out.Y.Layers},
		Cells:  picture.Shrink(dense.Matrix[float64](matrix)),
		ToUnit: true,
	}
	return nil
}

// chooseLayersKernel leaves a median bandwidth to the library, which finds one for each layer.
func chooseLayersKernel[F fairkl.Float](j *job) (fairkl.Kernel, error) {
	if j.kernel.hasBandwidth() && j.kernel.sigma == byMedian {
		j.report.Kernel, j.report.SigmaFrom = j.kernel.name, "median"
		return radialKernels[j.kernel.name].median, nil
	}
	return chooseKernel[F](j)
}

func readLayers[F fairkl.Float](j *compareJob, net *network) (layers []fairkl.Matrix[F], err error) {
	for _, t := range net.tables {
		if first := j.tables[0]; t.Rows() != first.Rows() {
			return nil, fmt.Errorf("layers need the same rows, but %s has %d and %s has %d; choose arrays with --x and --y",
				first.Name, first.Rows(), t.Name, t.Rows())
		}
		d, err := table.Read[F](t, "")
		if err != nil {
			return nil, err
		}
		layer := fairkl.Matrix[F](d.X)
		if j.standardize {
			standardize(layer)
		}
		layers, net.Rows, net.Columns = append(layers, layer), layer.Rows, append(net.Columns, layer.Cols)
	}
	return layers, nil
}

func (c *comparison) fields() []field {
	const digits = len("-0.0000")
	nameWidth := 0
	for _, name := range c.X.Layers {
		nameWidth = max(nameWidth, len([]rune(printable(name))))
	}
	line := func(name string, cell func(col int) string) string {
		var text strings.Builder
		fmt.Fprintf(&text, "%-*s", nameWidth, printable(name))
		for col, layer := range c.Y.Layers {
			fmt.Fprintf(&text, "  %*s", max(digits, len([]rune(printable(layer)))), cell(col))
		}
		return text.String()
	}
	fields := []field{{"cka", line("", func(col int) string { return printable(c.Y.Layers[col]) })}}
	for i, row := range c.Value {
		fields = append(fields, field{"", line(c.X.Layers[i], func(col int) string { return fmt.Sprintf("%.4f", row[col]) })})
	}
	for i, net := range []network{c.X, c.Y} {
		fields = append(fields, field{"xy"[i : i+1], fmt.Sprintf("%s: %d rows, %v columns%s", net.File, net.Rows, net.Columns, remark(c.Standardized, "standardized"))})
	}
	fields = append(fields, field{"kernel", c.kernelUsed.String() + remark(c.Debiased, "debiased")})
	if c.Plot != "" {
		fields = append(fields, field{"drew", c.Plot})
	}
	return fields
}
