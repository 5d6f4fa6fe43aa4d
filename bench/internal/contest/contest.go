// Package contest runs the suites: one workload at a time, and on it one contestant at a time.
package contest

import (
	"cmp"
	"context"
	"fmt"
	"log"
	"os"
	"regexp"
	"slices"
	"time"

	"github.com/fairkl/fairkl-go/bench/internal/reference"
	"github.com/fairkl/fairkl-go/bench/internal/report"
	"github.com/fairkl/fairkl-go/bench/internal/workload"
)

// Suites lists all that there are, in their usual order.
var Suites = []string{report.Headline, report.Sweep, report.Answers, report.Embedding, report.Learning, report.Scaling}

// Plan is what to run.
type Plan struct {
	Suites, Precisions []string
	Threads            []int // nil for each suite's own
	AllThreads         int
	Filter             *regexp.Regexp
	Contestants        []Contestant
	Budget             time.Duration // 0 for each suite's own
	Seed               uint64
	Python             string
	Earlier            *report.Run // if set, its peers stand in for running any
}

type contest struct {
	Plan
	ctx    context.Context
	run    *report.Run
	dir    string
	built  map[string]Contestant
	checks map[[2]string]*reference.Check // by workload and precision
}

// Run adds to run what it measures, so an error or an interrupt loses nothing.
func Run(ctx context.Context, plan Plan, run *report.Run) error {
	dir, err := os.MkdirTemp("", "fairkl-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	c := &contest{plan, ctx, run, dir, map[string]Contestant{}, map[[2]string]*reference.Check{}}

	for _, suite := range plan.Suites {
		for _, precision := range plan.Precisions {
			for _, threads := range c.threadsFor(suite) {
				table := &report.Table{Suite: suite, Precision: precision, Threads: threads}
				err := c.fill(table)
				if len(table.Rows)+len(table.Findings) > 0 {
					run.Tables = append(run.Tables, table)
				}
				if err != nil {
					return cmp.Or(context.Cause(ctx), err)
				}
			}
		}
	}
	return nil
}

func (c *contest) threadsFor(suite string) []int {
	switch {
	case c.Threads != nil:
		return c.Threads
	case suite == report.Headline:
		return slices.Compact([]int{c.AllThreads, 1})
	}
	return []int{c.AllThreads}
}

func (c *contest) fill(table *report.Table) error {
	switch table.Suite {
	case report.Headline:
		return c.compare(table, workload.Headline(), 150*time.Millisecond)
	case report.Sweep:
		defer table.SortWorstFirst()
		return c.compare(table, workload.Sweep(c.Seed), 100*time.Millisecond)
	case report.Answers:
		return c.compare(table, workload.Answers(), 150*time.Millisecond)
	case report.Embedding:
		return c.compare(table, workload.Embedding(), 150*time.Millisecond)
	case report.Learning:
		return c.compare(table, workload.Learning(), 150*time.Millisecond)
	}
	return c.scaling(table)
}

// wanted returns the workloads that match the filter, each after its baseline, and the baselines that match.
func (c *contest) wanted(workloads []workload.Workload) (chosen []workload.Workload) {
	for _, w := range workloads {
		matches := c.Filter.MatchString(w.Name())
		if w.Baseline != nil && (matches || c.Filter.MatchString(w.Baseline.Name())) {
			chosen = append(chosen, *w.Baseline)
		}
		if matches {
			chosen = append(chosen, w)
		}
	}
	return chosen
}

// compare runs all contestants on the workloads.
func (c *contest) compare(table *report.Table, workloads []workload.Workload, budget time.Duration) error {
	if workloads = c.wanted(workloads); len(workloads) == 0 {
		return nil
	}
	var earlier *report.Table
	if c.Earlier != nil {
		if earlier = c.Earlier.Find(table.Suite, table.Precision, table.Threads); earlier == nil {
			return fmt.Errorf("the run to reuse has no %s in %s on %d threads", table.Suite, table.Precision, table.Threads)
		}
	}
	h, err := c.open(table, c.Contestants, earlier)
	if err != nil {
		return err
	}
	defer h.close()
	for i, w := range workloads {
		log.Printf("%s %s, threads %d: %d/%d %s", table.Suite, table.Precision, table.Threads, i+1, len(workloads), w.Name())
		if _, err := h.row(w, budget); err != nil {
			return err
		}
	}
	return nil
}

// complain fails the run for one of ours. For a peer it is only a note.
func (c *contest) complain(who Contestant, format string, args ...any) {
	text := who.name + ": " + fmt.Sprintf(format, args...)
	log.Print(text)
	if who.ours {
		c.run.Failures = append(c.run.Failures, text)
	} else if !slices.Contains(c.run.Notes, text) {
		c.run.Notes = append(c.run.Notes, text)
	}
}
