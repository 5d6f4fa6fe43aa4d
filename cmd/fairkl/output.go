package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/internal/atomicfile"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/npy"
	"github.com/fairkl/fairkl-go/internal/table"
)

// output is the .npy file that a job writes.
type output struct {
	path        string
	memoryLimit byteSize

	file io.Writer // open during fill
}

// addFlags takes the name of the largest thing that cmd holds in memory. The file
// is required, unless cmd can draw a picture instead.
func (o *output) addFlags(cmd *cobra.Command, largest string) {
	cmd.Flags().StringVarP(&o.path, "output", "o", "", "write the .npy `FILE`")
	if cmd.Flags().Lookup("plot") == nil {
		cobra.CheckErr(cmd.MarkFlagRequired("output"))
	}
	cmd.Flags().Var(&o.memoryLimit, "memory-limit", "refuse a "+largest+" above `SIZE`, such as 8GB (default: 3/4 of memory)")
}

// fill opens the file before the work, so that a bad path wastes none, and
// keeps it only if the work succeeds.
func (o *output) fill(cmd *cobra.Command, inputs []string, work func() error) error {
	if err := o.check(cmd, inputs); err != nil {
		return err
	}
	return atomicfile.Write(cmd.Context(), o.path, func(file io.Writer) error {
		o.file = file
		return work()
	})
}

func (o *output) check(cmd *cobra.Command, inputs []string) error {
	for _, path := range inputs {
		info, _ := os.Stat(table.File(path))
		if table.File(path) == "-" {
			info = behind(cmd.InOrStdin())
		}
		if o.is(info) {
			return fmt.Errorf("the output %s is also an input; choose another path", o.path)
		}
	}
	if o.path == "-" || o.is(behind(cmd.OutOrStdout())) {
		return errors.New("the output cannot be standard output, which has the report; give a path")
	}
	if slices.Contains([]string{".csv", ".tsv", ".txt", ".npz"}, strings.ToLower(filepath.Ext(o.path))) {
		return fmt.Errorf("the output is a .npy file, but %s is named as another kind", o.path)
	}
	return nil
}

// is reports whether the output is the given file. A device such as /dev/null may be shared.
func (o *output) is(file fs.FileInfo) bool {
	info, err := os.Stat(o.path)
	return err == nil && os.SameFile(info, file) && info.Mode()&fs.ModeCharDevice == 0
}

// behind returns the file behind a standard stream, or nil.
func behind(stream any) (info fs.FileInfo) {
	if file, ok := stream.(*os.File); ok {
		info, _ = file.Stat()
	}
	return info
}

// batchRows returns how many rows of this width to handle at a time: enough to
// keep every thread busy, in a few megabytes.
func batchRows[F fairkl.Float](cols int) int {
	const batchBytes = 8 << 20
	return max(1, batchBytes/dense.SizeOf[F]()/cols)
}

// writeRows writes and reports a rows × cols array, which batch gives height rows at a time.
func writeRows[F fairkl.Float](j *job, stage string, rows, cols, height int, batch func(first, count int) (dense.Matrix[F], error)) error {
	j.report.Output = &array{j.output.path, rows, cols}
	w, err := npy.NewWriter[F](j.output.file, rows, cols)
	if err != nil {
		return err
	}
	report := j.progress.stage(stage)
	for done := 0; done < rows; {
		m, err := batch(done, min(height, rows-done))
		if err != nil {
			return err
		}
		if err := w.Write(m); err != nil {
			return err
		}
		done += m.Rows
		report(float64(done) / float64(rows))
	}
	return w.Close()
}

// A byteSize is the value of a flag, such as 8GB or 512MiB.
type byteSize int64

func (b *byteSize) Set(text string) error {
	size, err := humanize.ParseBytes(text)
	if err != nil || size == 0 || size > math.MaxInt64 || strings.Contains(text, ",") { // 1,5GB would be 15
		return errors.New("give a size such as 1.5GB or 512MiB")
	}
	*b = byteSize(size)
	return nil
}

func (b *byteSize) String() string { return fmt.Sprint(int64(*b)) }

func (*byteSize) Type() string { return "size" }
