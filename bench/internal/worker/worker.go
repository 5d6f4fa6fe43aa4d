// Package worker is the process of a contestant that is written in Go.
package worker

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"time"

	"github.com/fairkl/fairkl-go/bench/internal/gopeer"
	"github.com/fairkl/fairkl-go/bench/internal/job"
	"github.com/fairkl/fairkl-go/bench/internal/peak"
	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/npy"
)

type worker struct {
	name, command string
	task          task
}

// Serve answers requests until there are no more: as the command at this path
// if there is one, else as the peer of this name if there is one, else as the library.
func Serve(name, command string, in io.Reader, out io.Writer) error {
	w := &worker{name: name, command: command}
	for requests, replies := json.NewDecoder(in), json.NewEncoder(out); requests.More(); {
		var request job.Request
		if err := requests.Decode(&request); err != nil {
			return err
		}
		reply, err := w.answer(request)
		if err != nil {
			reply.Error = err.Error()
		}
		if err := replies.Encode(reply); err != nil {
			return err
		}
	}
	return nil
}

func (w *worker) answer(r job.Request) (reply job.Reply, err error) {
	backend, err := fairkl.Backend()
	if err != nil {
		return reply, err
	}
	switch r.Verb {
	case job.Describe:
		reply.About = fmt.Sprintf("%s, %s, GOMAXPROCS %d", w.library(backend), runtime.Version(), runtime.GOMAXPROCS(0))
	case job.Load:
		if r.Job.Precision == job.Float32 {
			w.task, err = load[float32](w, r.Job)
		} else {
			w.task, err = load[float64](w, r.Job)
		}
		reply.Declined = w.task == nil
		debug.FreeOSMemory()
	case job.First:
		return first(w.task, r.Positions)
	case job.Time:
		reply.Seconds, err = batches(w.task, r.Batches, r.Calls)
	case job.Release:
		w.task = nil
		runtime.GC() // pools take two collections to empty
		debug.FreeOSMemory()
	case job.Collect:
		return collectDuring(w.task, r.Calls)
	case job.Control:
		return collectDuring(plainGo(), r.Calls)
	case job.Peak:
		reply.Flops = peak.Flops(backend, r.Job.Precision)
	}
	return reply, err
}

func (w *worker) library(backend string) string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range info.Deps {
			if module.Path == gopeer.Modules[w.name] {
				return module.Path + " " + module.Version
			}
		}
	}
	return "fairkl on " + backend
}

// load returns nil for a job that the contestant does not offer.
func load[F fairkl.Float](w *worker, j job.Job) (_ task, err error) {
	if w.command != "" {
		return command(w.command, j), nil
	}
	in := make([]dense.Matrix[F], len(j.Files))
	for i, file := range j.Files {
		if in[i], err = read[F](file); err != nil {
			return nil, err
		}
	}
	if gopeer.Modules[w.name] != "" {
		return peer(w.name, j.Call, in), nil
	}
	return ours(j.Call, in)
}

func read[F fairkl.Float](path string) (m dense.Matrix[F], err error) {
	file, err := os.Open(path)
	if err != nil {
		return m, err
	}
	defer file.Close()
	reader, err := npy.NewReader(bufio.NewReader(file))
	if err != nil {
		return m, err
	}
	return npy.Read(reader, reader.Rows, dense.Allocate[F](reader.Rows*reader.Cols))
}

func batches(t task, count, calls int) ([]float64, error) {
	seconds := make([]float64, count)
	for i := range seconds {
		start := time.Now()
		for range calls {
			if err := t.run(); err != nil {
				return nil, err
			}
		}
		seconds[i] = time.Since(start).Seconds()
	}
	return seconds, nil
}

func first(t task, positions []int) (reply job.Reply, err error) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	if reply.Seconds, err = batches(t, 1, 1); err != nil {
		return reply, err
	}
	runtime.ReadMemStats(&after)
	reply.AllocatedBytes = int64(after.TotalAlloc - before.TotalAlloc)
	if c, ok := t.(*commandTask); ok {
		reply.ChildPeakBytes = c.peakBytes
	}
	if len(positions) == 0 { // unchecked, and perhaps too large to read
		return reply, nil
	}
	result, err := t.result()
	if err != nil {
		return reply, err
	}
	rows, cols := result.Dims()
	reply.Size = rows * cols
	for _, p := range positions {
		if p < reply.Size {
			reply.Sample = append(reply.Sample, math.Float64bits(result.At(p/cols, p%cols)))
		}
	}
	return reply, nil
}
