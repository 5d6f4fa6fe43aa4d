package report

import (
	"fmt"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/fairkl/fairkl-go/bench/internal/reference"
)

// digits gives three significant digits, without an exponent.
func digits(x float64) string {
	if x == 0 {
		return "0"
	}
	return fmt.Sprintf("%.*f", max(0, 2-int(math.Floor(math.Log10(x)))), x)
}

func times(ratio float64) string {
	if ratio == 0 {
		return ""
	}
	return digits(ratio) + "×"
}

func duration(seconds float64) string {
	switch {
	case seconds < 1e-3:
		return digits(seconds*1e6) + " µs"
	case seconds < 1:
		return digits(seconds*1e3) + " ms"
	}
	return digits(seconds) + " s"
}

func (r *Result) time() string {
	if r.Calls == 1 {
		return duration(r.Seconds) + "†"
	}
	return duration(r.Seconds)
}

func (r *Result) timeAndError() string {
	switch {
	case r.Error == nil:
		return r.time()
	case *r.Error == reference.Unusable:
		return r.time() + " (unusable)"
	case *r.Error == 0:
		return r.time() + " (0)"
	}
	return fmt.Sprintf("%s (%.0e)", r.time(), *r.Error)
}

func (r *Result) share() string {
	if r.Share == 0 {
		return ""
	}
	return fmt.Sprintf("%.0f%%", 100*r.Share)
}

func (r *Result) memory() string { return fmt.Sprintf("%.1f", float64(r.PeakBytes)/(1<<20)) }

func verdict(met bool) string {
	if met {
		return "met"
	}
	return "**missed**"
}

// writeGrid writes a Markdown table that is also aligned as text. The first row is the header.
func writeGrid(out *strings.Builder, rows [][]string) {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for j, cell := range row {
			widths[j] = max(widths[j], 3, utf8.RuneCountInString(cell))
		}
	}
	for i, row := range rows {
		fmt.Fprintf(out, "| %-*s |", widths[0], row[0])
		for j := 1; j < len(row); j++ {
			fmt.Fprintf(out, " %*s |", widths[j], row[j])
		}
		if i == 0 {
			fmt.Fprintf(out, "\n|%s|", strings.Repeat("-", widths[0]+2))
			for _, width := range widths[1:] {
				fmt.Fprintf(out, "%s:|", strings.Repeat("-", width+1))
			}
		}
		out.WriteString("\n")
	}
	out.WriteString("\n")
}
