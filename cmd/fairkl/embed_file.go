package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/internal/archive"
	"github.com/fairkl/fairkl-go/internal/atomicfile"
	"github.com/fairkl/fairkl-go/internal/features"
	"github.com/fairkl/fairkl-go/internal/memory"
	"github.com/fairkl/fairkl-go/internal/table"
)

// mapFiles are the files of --map and --save-map.
type mapFiles struct {
	loadPath, savePath string
	writing            sync.Mutex
}

func (m *mapFiles) addFlags(flags *pflag.FlagSet) {
	flags.StringVar(&m.savePath, "save-map", "", "also write the map, and how X was read, to the .npz `FILE`")
	flags.StringVar(&m.loadPath, "map", "", "use the map that was saved in `FILE`")
}

// check refuses to write one file over another that is in use.
func (m *mapFiles) check(cmd *cobra.Command, inputs []string, out output) error {
	if loaded, _ := os.Stat(m.loadPath); out.is(loaded) {
		return fmt.Errorf("the output %s is also the map; choose another path", out.path)
	}
	if m.savePath == "" {
		return nil
	}
	saved := output{path: m.savePath}
	input, _ := os.Stat(table.File(inputs[0]))
	written, _ := os.Stat(out.path)
	directory, _ := os.Stat(filepath.Dir(out.path))
	sameName := filepath.Base(out.path) == filepath.Base(saved.path) && (&output{path: filepath.Dir(saved.path)}).is(directory)
	if saved.path == "-" || sameName || slices.ContainsFunc([]fs.FileInfo{input, written, behind(cmd.InOrStdin()), behind(cmd.OutOrStdout())}, saved.is) {
		return fmt.Errorf("--save-map %s is also an input or an output; choose another path", saved.path)
	}
	if !strings.EqualFold(filepath.Ext(saved.path), ".npz") {
		return fmt.Errorf("a map is a .npz file, but --save-map %s is not named as one", saved.path)
	}
	return nil
}

// saving runs work with the file of --save-map, or nil, and keeps that only if work succeeds.
func (m *mapFiles) saving(ctx context.Context, work func(io.Writer) error) error {
	if m.savePath == "" {
		return work(nil)
	}
	m.writing.Lock()
	defer m.writing.Unlock()
	if err := ctx.Err(); err != nil {
		return err
	}
	return atomicfile.Write(ctx, m.savePath, work)
}

// awaitSaving keeps an interrupted cmd from ending before its half-written map is removed.
func (m *mapFiles) awaitSaving(cmd *cobra.Command) *cobra.Command {
	run := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		err := run(cmd, paths)
		m.writing.Lock()
		defer m.writing.Unlock()
		return err
	}
	return cmd
}

// A provenance is what the command adds to a map's file, as JSON.
type provenance struct {
	Layout table.Layout `json:"layout"`
	kernelUsed
	Seed *uint32 `json:"seed"`
}

func (j *embedJob) readMapFile(src io.Reader) (*archive.File, error) {
	return archive.Read(src, cmp.Or(int64(j.output.memoryLimit), int64(memory.Limit())), features.Version, features.Kinds...)
}

func (e embedding[F]) save(j *embedJob, dst io.Writer) error {
	var bare bytes.Buffer
	if err := e.features.Save(&bare); err != nil {
		return err
	}
	file, err := j.readMapFile(&bare)
	if err != nil {
		return err
	}
	text, err := json.Marshal(provenance{e.layout, j.report.kernelUsed, j.report.Seed})
	if err != nil {
		return err
	}
	file.PutText("command", string(text))
	if e.scaler != nil {
		archive.PutMatrix(file, features.ScalingArray, e.scaler.scaling())
	}
	return file.Write(dst)
}

// loadEmbedding is fitEmbedding for the file of --map.
func loadEmbedding[F fairkl.Float](j *embedJob) (e embedding[F], stream *table.Stream[F], err error) {
	src, err := os.Open(j.loadPath)
	if err != nil {
		return e, nil, err
	}
	defer src.Close()
	if e, err = readEmbedding[F](j, src); errors.Is(err, fairkl.ErrFile) {
		err = fmt.Errorf("%s: %s", j.loadPath, strings.TrimPrefix(err.Error(), "fairkl: "))
	}
	if err != nil {
		return e, nil, err
	}
	if stream, err = table.NewStreamAs[F](j.tables[0], j.xColumns, e.layout); err != nil {
		return e, nil, err
	}
	if inputs, _ := e.features.Dims(); stream.Cols != inputs {
		return e, nil, fmt.Errorf("%s: it is damaged: its layout has %d columns, but its map takes %d", j.loadPath, stream.Cols, inputs)
	}
	j.describeX(stream.Rows, stream.Cols, stream.Report)
	return e, stream, nil
}

func readEmbedding[F fairkl.Float](j *embedJob, src io.Reader) (e embedding[F], err error) {
	var content bytes.Buffer
	file, err := j.readMapFile(io.TeeReader(src, &content))
	if err != nil {
		return e, err
	}
	if e.features, err = fairkl.LoadFeatureMap[F](&content, j.options("map")...); err != nil {
		return e, err
	}
	inputs, _ := e.features.Dims()
	// A map that the library saved takes the columns as they are.
	made := provenance{Layout: table.Layout{Width: inputs}, kernelUsed: kernelUsed{Kernel: "unknown"}}
	if file.Has("command") {
		if json.Unmarshal([]byte(file.Text("command")), &made) != nil || !made.Layout.Valid() || (made.Degree == nil) != (made.Coef0 == nil) {
			file.Failf(`"command" is damaged`)
		}
	} else if file.Has("kernel") {
		made.Kernel = file.Text("kernel")
	}
	if made.SigmaFrom != "" {
		made.SigmaFrom = "map"
	}
	j.report.Method, j.report.Map = methods[file.Kind()], j.loadPath
	e.layout, j.report.kernelUsed, j.report.Seed, j.report.Standardized = made.Layout, made.kernelUsed, made.Seed, file.Has(features.ScalingArray)
	return e, file.Err()
}
