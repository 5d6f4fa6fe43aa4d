// Package report holds the results of a run, and shows them as JSON, Markdown and a chart.
package report

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"slices"

	"github.com/fairkl/fairkl-go/bench/internal/reference"
	"github.com/fairkl/fairkl-go/bench/internal/workload"
)

// The suites.
const (
	Headline, Sweep, Scaling     = "headline", "sweep", "scaling"
	Answers, Embedding, Learning = "answers", "embedding", "learning"
)

// Run is everything that one run found.
type Run struct {
	Machine    string   `json:"machine"`
	Seed       uint64   `json:"seed"`
	ReusedFrom string   `json:"peers_reused_from,omitempty"`
	Tables     []*Table `json:"tables"`
	Notes      []string `json:"notes,omitempty"`    // about peers that could not run
	Failures   []string `json:"failures,omitempty"` // of ours
}

// Table is one suite in one precision on one number of threads.
type Table struct {
	Suite       string       `json:"suite"`
	Precision   string       `json:"precision"`
	Threads     int          `json:"threads"`
	PeakFlops   float64      `json:"peak_flops"`
	Contestants []Contestant `json:"contestants"`
	Rows        []*Row       `json:"rows"`
	Findings    []Finding    `json:"findings,omitempty"`
}

// Contestant is one of our interfaces, or a peer.
type Contestant struct {
	Name string `json:"name"`
	Ours bool   `json:"ours"`
	// Whole marks a peer that works on whole matrices. The others are tiled by hand.
	Whole bool   `json:"whole"`
	About string `json:"about"`
}

// Row is one workload.
type Row struct {
	Workload     string             `json:"workload"`
	MultiplyAdds float64            `json:"multiply_adds"`
	Operations   float64            `json:"operations"`
	Reference    *reference.Check   `json:"reference,omitempty"` // of a statistic, which is slow to compute again
	Results      map[string]*Result `json:"results"`
	BestPeer     string             `json:"best_peer,omitempty"`
	Verdicts     []Verdict          `json:"targets,omitempty"`
}

// Result is one contestant on one workload.
type Result struct {
	Seconds        float64  `json:"seconds"`
	Calls          int      `json:"calls"` // 1 for a first call that was too slow to repeat
	Error          *float64 `json:"error"` // nil if unchecked
	PeakBytes      int64    `json:"peak_bytes"`
	AllocatedBytes int64    `json:"go_heap_bytes,omitempty"`
	Ratio          float64  `json:"ratio,omitempty"`            // the best peer's time over this one
	RatioOverWhole float64  `json:"ratio_over_whole,omitempty"` // likewise among the Whole peers
	Share          float64  `json:"share_of_peak,omitempty"`
}

// Verdict is a target and what was reached.
type Verdict struct {
	workload.Target
	Reached float64 `json:"reached"`
	Met     bool    `json:"met"`
}

// Finding is a measure other than a ratio over a peer on the same workload.
type Finding struct {
	Measure string  `json:"measure"`
	Where   string  `json:"where"`
	Value   float64 `json:"value"`
	Unit    string  `json:"unit"`
	Least   float64 `json:"least,omitempty"`
	Most    float64 `json:"most,omitempty"`
}

// Met reports whether the value is within the bounds that it has.
func (f Finding) Met() bool { return f.Value >= f.Least && (f.Most == 0 || f.Value <= f.Most) }

// Add appends a row, and works out its ratios, shares and verdicts.
func (t *Table) Add(row *Row, targets []workload.Target) {
	t.Rows = append(t.Rows, row)
	var best float64
	row.BestPeer, best = t.fastest(row, func(c Contestant) bool { return !c.Ours })
	_, bestWhole := t.fastest(row, func(c Contestant) bool { return c.Whole })
	for _, r := range row.Results {
		r.Ratio, r.RatioOverWhole = best/r.Seconds, bestWhole/r.Seconds
		if t.PeakFlops > 0 {
			r.Share = 2 * row.MultiplyAdds / r.Seconds / t.PeakFlops
		}
	}
	for _, target := range targets {
		if ours, peer := row.Results[target.Contestant], row.Results[cmp.Or(target.Over, row.BestPeer)]; ours != nil && peer != nil {
			reached := peer.Seconds / ours.Seconds
			row.Verdicts = append(row.Verdicts, Verdict{target, reached, reached >= target.Ratio})
		}
	}
}

// AddLimits adds the findings on w's limits, once it and its baseline have their rows.
func (t *Table) AddLimits(w workload.Workload) {
	row := t.Find(w.Name())
	for _, limit := range w.Limits {
		baseline := t.Find(w.Baseline.Name())
		over := cmp.Or(limit.Over, baseline.BestPeer)
		if ours, other := row.Results[limit.Contestant], baseline.Results[over]; ours != nil && other != nil {
			where := fmt.Sprintf("time of %s over that of %s on %s", limit.Contestant, over, baseline.Workload)
			t.Findings = append(t.Findings, Finding{Measure: row.Workload, Where: where, Value: ours.Seconds / other.Seconds, Unit: "×", Most: limit.Ratio})
		}
	}
	for _, c := range t.ours() {
		if r := row.Results[c.Name]; r != nil && w.MostBytes > 0 {
			t.Findings = append(t.Findings, r.Memory(row.Workload, c.Name, w.MostBytes))
		}
	}
}

// Memory returns the finding on a contestant's peak memory.
func (r *Result) Memory(measure, contestant string, mostBytes int64) Finding {
	return Finding{Measure: measure, Where: "peak memory of " + contestant, Value: float64(r.PeakBytes) / 1e6, Unit: " MB", Most: float64(mostBytes) / 1e6}
}

// fastest returns zeros if no such contestant ran.
func (t *Table) fastest(row *Row, among func(Contestant) bool) (name string, seconds float64) {
	for _, c := range t.Contestants {
		if r := row.Results[c.Name]; r != nil && among(c) && (name == "" || r.Seconds < seconds) {
			name, seconds = c.Name, r.Seconds
		}
	}
	return name, seconds
}

// ratio returns 0 if the contestant, or every peer, sat the workload out.
func (row *Row) ratio(name string) float64 {
	if r := row.Results[name]; r != nil {
		return r.Ratio
	}
	return 0
}

// ratios returns a contestant's ratio on each workload that has one.
func (t *Table) ratios(name string) (all []float64) {
	for _, row := range t.Rows {
		if ratio := row.ratio(name); ratio > 0 {
			all = append(all, ratio)
		}
	}
	return all
}

// SortWorstFirst orders the rows by the ratio of the first of our contestants that has one.
func (t *Table) SortWorstFirst() {
	ratio := func(row *Row) float64 {
		for _, c := range t.ours() {
			if ratio := row.ratio(c.Name); ratio > 0 {
				return ratio
			}
		}
		return math.Inf(1)
	}
	slices.SortStableFunc(t.Rows, func(a, b *Row) int { return cmp.Compare(ratio(a), ratio(b)) })
}

func (t *Table) ours() []Contestant {
	return slices.DeleteFunc(slices.Clone(t.Contestants), func(c Contestant) bool { return !c.Ours })
}

// Find returns the table for these conditions, or nil.
func (r *Run) Find(suite, precision string, threads int) *Table {
	for _, t := range r.Tables {
		if t.Suite == suite && t.Precision == precision && t.Threads == threads {
			return t
		}
	}
	return nil
}

// Find returns the row of a workload, or nil.
func (t *Table) Find(name string) *Row {
	if i := slices.IndexFunc(t.Rows, func(row *Row) bool { return row.Workload == name }); i >= 0 {
		return t.Rows[i]
	}
	return nil
}

// Load reads the JSON that Save wrote.
func Load(path string) (*Run, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	run := new(Run)
	return run, json.Unmarshal(data, run)
}
