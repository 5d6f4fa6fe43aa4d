package report

import (
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"
)

const legend = `A ratio is the best peer's time over ours. "Over whole" counts only the peers that work on
whole matrices, and not those that are tiled by hand. After a time, in brackets, is its error relative to the
scale of the accuracy contract. "Of peak" is the job's multiply-adds a second over the measured FMA peak.
"MiB" is how far resident memory rose in one call. † marks a first call that was too slow to repeat.

`

// Markdown returns the whole run as text.
func (r *Run) Markdown() string {
	out := new(strings.Builder)
	fmt.Fprintf(out, "# Benchmark\n\n%s. Seed %d.\n\n", r.Machine, r.Seed)
	if r.ReusedFrom != "" {
		fmt.Fprintf(out, "**For tuning only: the peers' times are not from this run, but from %s.**\n\n", r.ReusedFrom)
	}
	out.WriteString(legend)
	for _, t := range r.Tables {
		fmt.Fprintf(out, "## %s\n\n", t.title())
		if t.PeakFlops > 0 {
			fmt.Fprintf(out, "The FMA peak is %s GFLOP/s.\n\n", digits(t.PeakFlops/1e9))
		}
		if t.Suite == Scaling {
			t.writeFindings(out)
		} else {
			t.writeSummary(out)
			t.writeMeans(out)
			t.writeNamedTargets(out)
			t.writeFindings(out)
			t.writeTimes(out)
		}
		for _, c := range t.Contestants {
			fmt.Fprintf(out, "- %s: %s\n", c.Name, c.About)
		}
		out.WriteString("\n")
	}
	writeList(out, "Notes", r.Notes)
	writeList(out, "Failures", r.Failures)
	return out.String()
}

func (t *Table) title() string {
	if t.Threads == 1 {
		return fmt.Sprintf("%s, %s, 1 thread", t.Suite, t.Precision)
	}
	return fmt.Sprintf("%s, %s, %d threads", t.Suite, t.Precision, t.Threads)
}

func writeList(out *strings.Builder, title string, items []string) {
	if len(items) > 0 {
		fmt.Fprintf(out, "## %s\n\n- %s\n\n", title, strings.Join(items, "\n- "))
	}
}

// column is a heading, and what goes under it for a row that has the result of one contestant.
type column struct {
	heading string
	of      func(*Row) string // the contestant
	cell    func(*Row, *Result) string
}

func named(name string) func(*Row) string { return func(*Row) string { return name } }

func only(cell func(*Result) string) func(*Row, *Result) string {
	return func(_ *Row, r *Result) string { return cell(r) }
}

// writeColumns leaves out those that would be empty.
func (t *Table) writeColumns(out *strings.Builder, columns []column) {
	grid := [][]string{{"Workload"}}
	for _, row := range t.Rows {
		grid = append(grid, []string{row.Workload})
	}
	for _, c := range columns {
		cells := make([]string, len(t.Rows))
		for i, row := range t.Rows {
			if r := row.Results[c.of(row)]; r != nil {
				cells[i] = c.cell(row, r)
			}
		}
		if strings.Join(cells, "") != "" {
			for i, cell := range slices.Insert(cells, 0, c.heading) {
				grid[i] = append(grid[i], cell)
			}
		}
	}
	writeGrid(out, grid)
}

func (t *Table) writeSummary(out *strings.Builder) {
	best := func(row *Row) string { return row.BestPeer }
	columns := []column{
		{"Best peer", best, func(row *Row, _ *Result) string { return row.BestPeer }},
		{"Its time", best, only((*Result).timeAndError)},
		{"Its MiB", best, only((*Result).memory)},
	}
	for i, c := range t.ours() {
		of := named(c.Name)
		if i == 0 {
			columns = append(columns, column{c.Name, of, only((*Result).time)},
				column{"Of peak", of, only((*Result).share)}, column{"MiB", of, only((*Result).memory)})
		}
		columns = append(columns, column{c.Name + " ratio", of, func(_ *Row, r *Result) string { return times(r.Ratio) }})
		columns = append(columns, column{"Target", of, func(row *Row, _ *Result) string {
			if v, ok := row.verdictOverBest(c.Name); ok {
				return fmt.Sprintf("%g× %s", v.Ratio, verdict(v.Met))
			}
			return ""
		}})
		if i == 0 {
			columns = append(columns, column{"Over whole", of, func(_ *Row, r *Result) string { return times(r.RatioOverWhole) }})
		}
	}
	t.writeColumns(out, columns)
}

func (row *Row) verdictOverBest(name string) (Verdict, bool) {
	for _, v := range row.Verdicts {
		if v.Contestant == name && v.Over == "" {
			return v, true
		}
	}
	return Verdict{}, false
}

func (t *Table) writeMeans(out *strings.Builder) {
	grid := [][]string{{"Ours", "Workloads", "Geometric mean", "Worst", "Slower than a peer", "Targets met", "Mean over whole"}}
	for _, c := range t.ours() {
		ratios := t.ratios(c.Name)
		if len(ratios) == 0 {
			continue
		}
		losses := len(slices.DeleteFunc(slices.Clone(ratios), func(ratio float64) bool { return ratio >= 1 }))
		grid = append(grid, []string{
			c.Name, fmt.Sprint(len(ratios)), times(stat.GeometricMean(ratios, nil)),
			times(slices.Min(ratios)), fmt.Sprint(losses), t.targetsMet(c.Name), t.meanOverWhole(c.Name),
		})
	}
	if len(grid) > 1 {
		writeGrid(out, grid)
	}
}

func (t *Table) meanOverWhole(name string) string {
	var ratios []float64
	for _, row := range t.Rows {
		if r := row.Results[name]; r != nil && r.RatioOverWhole > 0 {
			ratios = append(ratios, r.RatioOverWhole)
		}
	}
	if ratios == nil {
		return ""
	}
	return times(stat.GeometricMean(ratios, nil))
}

func (t *Table) targetsMet(name string) string {
	met, all := 0, 0
	for _, row := range t.Rows {
		if v, ok := row.verdictOverBest(name); ok {
			if all++; v.Met {
				met++
			}
		}
	}
	if all == 0 {
		return ""
	}
	return fmt.Sprintf("%d of %d", met, all)
}

func (t *Table) writeNamedTargets(out *strings.Builder) {
	grid := [][]string{{"Workload", "Ours", "Over", "Ratio", "Target"}}
	for _, row := range t.Rows {
		for _, v := range row.Verdicts {
			if v.Over != "" {
				target := fmt.Sprintf("%g× %s", v.Ratio, verdict(v.Met))
				grid = append(grid, []string{row.Workload, v.Contestant, v.Over, times(v.Reached), target})
			}
		}
	}
	if len(grid) > 1 {
		writeGrid(out, grid)
	}
}

func (t *Table) writeTimes(out *strings.Builder) {
	var columns []column
	for _, c := range t.Contestants {
		columns = append(columns, column{c.Name, named(c.Name), only((*Result).timeAndError)})
	}
	t.writeColumns(out, columns)
}

func (t *Table) writeFindings(out *strings.Builder) {
	grid := [][]string{{"Measure", "Where", "Value", "Target"}}
	for _, f := range t.Findings {
		target := ""
		if f.Least > 0 {
			target = fmt.Sprintf("≥ %g%s %s", f.Least, f.Unit, verdict(f.Met()))
		} else if f.Most > 0 {
			target = fmt.Sprintf("≤ %g%s %s", f.Most, f.Unit, verdict(f.Met()))
		}
		grid = append(grid, []string{f.Measure, f.Where, digits(f.Value) + f.Unit, target})
	}
	if len(grid) > 1 {
		writeGrid(out, grid)
	}
}
