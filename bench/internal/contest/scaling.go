package contest

import (
	"cmp"
	"fmt"
	"log"
	"math"
	"os"
	"path/filepath"
	"time"

	"github.com/fairkl/fairkl-go/bench/internal/job"
	"github.com/fairkl/fairkl-go/bench/internal/report"
	"github.com/fairkl/fairkl-go/bench/internal/workload"
)

// measure is a part of the scaling suite. The plan's filter chooses among these by name.
type measure struct {
	name string
	take func(h *heat, name string) error
}

func measures() (all []measure) {
	for _, ladder := range workload.Ladders() {
		all = append(all, measure{"jump/" + ladder.Name, func(h *heat, name string) error { return h.worstJump(name, ladder.Rungs) }})
	}
	for _, w := range workload.Large() {
		all = append(all, measure{"threads/" + w.Name(), func(h *heat, name string) error { return h.secondThread(name, w) }})
	}
	for _, pair := range workload.Tenfold() {
		all = append(all, measure{"tenfold/" + pair[0].Name(), func(h *heat, name string) error { return h.tenfold(name, pair) }})
	}
	for _, w := range workload.Large() {
		all = append(all, measure{"gc/" + w.Name(), func(h *heat, name string) error { return h.collection(name, w) }})
	}
	return append(all, measure{"gc/plain-go", (*heat).control}, measure{"memory/" + workload.Longest().Name(), (*heat).longest}, measure{"memory/embed/4GB", (*heat).largeFile})
}

// scaling measures fairkl alone.
func (c *contest) scaling(table *report.Table) (err error) {
	var h *heat
	for _, m := range measures() {
		if !c.Filter.MatchString(m.name) {
			continue
		}
		if h == nil {
			if h, err = c.open(table, []Contestant{library}, nil); err != nil {
				return err
			}
			defer h.close()
		}
		log.Printf("%s %s, threads %d: %s", table.Suite, table.Precision, table.Threads, m.name)
		if err := m.take(h, m.name); err != nil {
			return err
		}
	}
	return nil
}

// alone returns the library's results on the workloads.
func (h *heat) alone(budget time.Duration, workloads ...workload.Workload) (results []*report.Result, err error) {
	for _, w := range workloads {
		row, err := h.row(w, budget)
		if err != nil {
			return nil, err
		}
		if row.Results[library.name] == nil {
			return nil, fmt.Errorf("no result for %s", w.Name())
		}
		results = append(results, row.Results[library.name])
	}
	return results, nil
}

func (h *heat) found(f report.Finding) { h.table.Findings = append(h.table.Findings, f) }

func (h *heat) worstJump(name string, rungs []workload.Workload) error {
	const budget, confirmations = 25 * time.Millisecond, 3
	results, err := h.alone(budget, rungs...)
	if err != nil {
		return err
	}
	costs, repeats := make([]float64, len(rungs)), make([]int, len(rungs))
	for i, r := range results {
		costs[i] = r.Seconds / rungs[i].Operations()
	}
	// A busy host only ever slows a shape down, so a jump counts once it has come back.
	cheap, dear := steepest(costs)
	for ; repeats[dear] < confirmations; cheap, dear = steepest(costs) {
		again, err := h.alone(budget, rungs[dear])
		if err != nil {
			return err
		}
		costs[dear] = min(costs[dear], again[0].Seconds/rungs[dear].Operations())
		repeats[dear]++
	}
	where := fmt.Sprintf("cost per operation at %s over %s", rungs[dear].Name(), rungs[cheap].Name())
	h.found(report.Finding{Measure: name, Where: where, Value: costs[dear] / costs[cheap], Unit: "×", Most: 1.5})
	return nil
}

// steepest returns the two neighbours that differ by the greatest factor.
func steepest(costs []float64) (cheap, dear int) {
	for i := 1; i < len(costs); i++ {
		low, high := i-1, i
		if costs[low] > costs[high] {
			low, high = high, low
		}
		if costs[high]/costs[low] > costs[dear]/costs[cheap] {
			cheap, dear = low, high
		}
	}
	return cheap, dear
}

func (h *heat) secondThread(name string, w workload.Workload) error {
	if h.AllThreads < 2 {
		return nil
	}
	j, _, err := h.stage(w)
	if err != nil {
		return err
	}
	var seconds [2]float64
	for i := range seconds {
		r, err := h.start(library, i+1)
		if err != nil {
			return err
		}
		result, err := r.measure(j, nil, cmp.Or(h.Budget, 300*time.Millisecond).Seconds(), math.Inf(1))
		r.Close()
		if err != nil {
			return err
		}
		seconds[i] = result.Seconds
	}
	h.found(report.Finding{Measure: name, Where: "speed on two threads over one", Value: seconds[0] / seconds[1], Unit: "×", Least: 1.8})
	return nil
}

func (h *heat) tenfold(name string, pair [2]workload.Workload) error {
	results, err := h.alone(200*time.Millisecond, pair[:]...)
	if err != nil {
		return err
	}
	small, large := results[0], results[1]
	h.found(report.Finding{Measure: name, Where: "time at ten times the rows", Value: large.Seconds / small.Seconds, Unit: "×", Most: 100})
	// Resident memory is too coarse for the smaller of the two.
	growth := float64(large.AllocatedBytes) / float64(max(small.AllocatedBytes, 1))
	h.found(report.Finding{Measure: name, Where: "bytes allocated at ten times the rows", Value: growth, Unit: "×", Most: 10})
	return nil
}

// withLibrary runs do with w loaded.
func (h *heat) withLibrary(w workload.Workload, do func(runner) error) error {
	j, _, err := h.stage(w)
	if err != nil {
		return err
	}
	return h.runners[0].loaded(j, func() error { return do(h.runners[0]) })
}

func (h *heat) collection(name string, w workload.Workload) error {
	return h.withLibrary(w, func(r runner) error {
		return h.pauses(name, r, job.Request{Verb: job.Collect, Calls: 5}, 1)
	})
}

func (h *heat) control(name string) error {
	r := h.runners[0]
	return r.Turn(func() error { return h.pauses(name, r, job.Request{Verb: job.Control, Calls: 50}, 0) })
}

// pauses reports what request finds, with a target of so many milliseconds unless that is 0.
func (h *heat) pauses(name string, r runner, request job.Request, most float64) error {
	reply, err := r.Ask(request)
	if err != nil {
		return err
	}
	count := len(reply.Pauses)
	h.found(report.Finding{Measure: name, Where: "median stop of the world", Value: 1e3 * reply.Pauses[count/2], Unit: " ms"})
	h.found(report.Finding{Measure: name, Where: fmt.Sprintf("longest of %d stops", count), Value: 1e3 * reply.Pauses[count-1], Unit: " ms", Most: most})
	h.found(report.Finding{Measure: name, Where: "longest whole collection", Value: 1e3 * reply.Collection, Unit: " ms"})
	return nil
}

func (h *heat) longest(name string) error {
	return h.withLibrary(workload.Longest(), func(r runner) error {
		result, err := r.first(nil)
		if err != nil {
			return err
		}
		h.found(report.Finding{Measure: name, Where: "peak memory beyond the inputs", Value: float64(result.PeakBytes) / (1 << 20), Unit: " MiB"})
		h.found(report.Finding{Measure: name, Where: "time of that call", Value: result.Seconds, Unit: " s"})
		return nil
	})
}

// largeFile has the command embed a file of 4 GiB, unless the disk lacks twice that.
func (h *heat) largeFile(name string) error {
	const fileBytes, mostBytes int64 = 4 << 30, 200e6
	free, err := freeBytes(h.dir)
	if err != nil {
		return err
	}
	if free < 2*fileBytes {
		h.run.Notes = append(h.run.Notes, fmt.Sprintf("%s did not run: the temporary directory has only %d MB free.", name, free/1e6))
		return nil
	}
	dir, err := os.MkdirTemp(h.dir, "")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)

	w := workload.FilePart()
	j := job.Job{Call: w.Call, Precision: h.table.Precision, Files: []string{filepath.Join(dir, "large.npy")}}
	part, err := w.Matrices(h.Seed, j.Precision)
	if err != nil {
		return err
	}
	partBytes := int64(len(part[0].Data)) * map[string]int64{job.Float32: 4, job.Float64: 8}[j.Precision]
	if err := write(j.Files[0], part[0], int(fileBytes/partBytes), j.Precision); err != nil {
		return err
	}
	r, err := h.start(command, h.table.Threads)
	if err != nil {
		return err
	}
	defer r.Close()
	r.once = true
	result, err := r.measure(j, nil, 0, 0)
	if err != nil {
		return err
	}
	h.found(result.Memory(name, command.name, mostBytes))
	h.found(report.Finding{Measure: name, Where: "time of that call", Value: result.Seconds, Unit: " s"})
	return nil
}
