package contest

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"time"

	"github.com/fairkl/fairkl-go/bench/internal/job"
	"github.com/fairkl/fairkl-go/bench/internal/process"
	"github.com/fairkl/fairkl-go/bench/internal/reference"
	"github.com/fairkl/fairkl-go/bench/internal/report"
	"github.com/fairkl/fairkl-go/bench/internal/workload"
)

// heat is the processes that fill one table.
type heat struct {
	*contest
	table   *report.Table
	earlier *report.Table
	runners []runner
}

type runner struct {
	Contestant
	*process.Process
}

func (c *contest) start(who Contestant, threads int) (r runner, err error) {
	if _, done := c.built[who.name]; !done {
		if c.built[who.name], err = who.built(c.ctx, c.Python, c.dir); err != nil {
			return r, err
		}
	}
	r.Contestant = c.built[who.name]
	r.Process, err = process.Start(c.ctx, threads, r.env, r.argv...)
	return r, err
}

// open starts the contestants. The peers of earlier, if there is one, replace those among them.
func (c *contest) open(table *report.Table, contestants []Contestant, earlier *report.Table) (*heat, error) {
	h := &heat{contest: c, table: table, earlier: earlier}
	if err := h.measurePeak(); err != nil {
		return nil, err
	}
	if earlier != nil {
		table.Contestants = slices.DeleteFunc(slices.Clone(earlier.Contestants), func(c report.Contestant) bool { return c.Ours })
	}
	for _, who := range contestants {
		if earlier != nil && !who.ours || who.suites != nil && !slices.Contains(who.suites, table.Suite) {
			continue
		}
		r, err := c.start(who, table.Threads)
		if err != nil {
			h.close()
			return nil, err
		}
		reply, err := r.askInTurn(job.Request{Verb: job.Describe})
		if err != nil {
			c.complain(who, "left out: %v", err)
			r.Close()
			continue
		}
		h.runners = append(h.runners, r)
		table.Contestants = append(table.Contestants, report.Contestant{Name: who.name, Ours: who.ours, Whole: who.whole, About: reply.About})
	}
	return h, nil
}

func (r runner) askInTurn(request job.Request) (reply job.Reply, err error) {
	err = r.Turn(func() error {
		reply, err = r.Ask(request)
		return err
	})
	return reply, err
}

func (h *heat) measurePeak() error {
	r, err := h.start(library, h.table.Threads)
	if err != nil {
		return err
	}
	defer r.Close()
	reply, err := r.Ask(job.Request{Verb: job.Peak, Job: job.Job{Precision: h.table.Precision}})
	h.table.PeakFlops = reply.Flops
	return err
}

func (h *heat) close() {
	for _, r := range h.runners {
		r.Close()
	}
}

// row runs every contestant on w, and adds the results to the table.
func (h *heat) row(w workload.Workload, budget time.Duration) (*report.Row, error) {
	row := &report.Row{
		Workload: w.Name(), MultiplyAdds: w.Products(), Operations: w.Operations(),
		Results: map[string]*report.Result{},
	}
	h.reuse(row)
	j, check, err := h.stage(w)
	if err != nil {
		return nil, err
	}
	if check != nil && check.Plain() {
		row.Reference = check
	}

	bestPeer := math.Inf(1)
	for _, result := range row.Results {
		bestPeer = min(bestPeer, result.Seconds)
	}
	for _, r := range h.runners {
		if w.Alone && !r.ours {
			continue
		}
		result, err := r.measure(j, check, cmp.Or(h.Budget, budget).Seconds(), bestPeer)
		if errors.Is(err, process.ErrLost) || h.ctx.Err() != nil { // going on without a peer would flatter us
			return nil, fmt.Errorf("%s on %s: %w", r.name, row.Workload, cmp.Or(err, h.ctx.Err()))
		}
		if err != nil {
			h.complain(r.Contestant, "%s in %s: %v", row.Workload, j.Precision, err)
		} else if result != nil {
			row.Results[r.name] = result
			if !r.ours {
				bestPeer = min(bestPeer, result.Seconds)
			} else if check != nil && *result.Error > check.Tolerance(j.Precision) {
				h.complain(r.Contestant, "%s in %s is off by %.2g of its scale, where %.2g is allowed",
					row.Workload, j.Precision, *result.Error, check.Tolerance(j.Precision))
			}
		}
	}
	h.table.Add(row, w.Targets)
	h.table.AddLimits(w)
	return row, nil
}

// reuse takes the peers' results, and the reference, from the earlier run.
func (h *heat) reuse(row *report.Row) {
	if h.earlier == nil {
		return
	}
	if old := h.earlier.Find(row.Workload); old != nil {
		h.checks[[2]string{row.Workload, h.table.Precision}] = old.Reference
		for _, c := range h.earlier.Contestants {
			if result := old.Results[c.Name]; result != nil && !c.Ours {
				row.Results[c.Name] = result
			}
		}
	}
}

// stage writes the inputs over those of the last workload, and finds the right answer unless w is unchecked.
func (h *heat) stage(w workload.Workload) (job.Job, *reference.Check, error) {
	j := job.Job{Call: w.Call, Precision: h.table.Precision, Entries: w.Cost().Entries, Files: []string{}}
	inputs, err := w.Matrices(h.Seed, j.Precision)
	if err != nil {
		return j, nil, err
	}
	for i, m := range inputs {
		j.Files = append(j.Files, filepath.Join(h.dir, fmt.Sprintf("input%d.npy", i)))
		if err := write(j.Files[i], m, 1, j.Precision); err != nil {
			return j, nil, err
		}
	}
	key := [2]string{w.Name(), j.Precision}
	if h.checks[key] == nil && !w.Unchecked {
		h.checks[key] = w.Check(inputs)
	}
	return j, h.checks[key], nil
}
