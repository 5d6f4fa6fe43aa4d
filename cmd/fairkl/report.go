package main

import (
	"fmt"
	"strings"

	"github.com/fairkl/fairkl-go/internal/table"
)

// A report is the outcome of a job, and what is needed to repeat it.
type report struct {
	*estimate
	*significance
	Output   *array  `json:"output,omitempty"`
	Plot     string  `json:"plot,omitempty"`
	X        *source `json:"x"`
	Y        *source `json:"y,omitempty"`
	Method   string  `json:"method,omitempty"`
	Map      string  `json:"map,omitempty"`
	SavedMap string  `json:"saved_map,omitempty"`
	kernelUsed
	Seed         *uint32    `json:"seed,omitempty"`
	Centered     bool       `json:"centered,omitempty"`
	Standardized bool       `json:"standardized"`
	Dtype        string     `json:"dtype"`
	DroppedRows  int        `json:"dropped_rows"`
	Categorical  []category `json:"categorical"`
}

type estimate struct {
	Statistic string  `json:"statistic"`
	Value     float64 `json:"value"`
	Debiased  bool    `json:"debiased"`
}

type array struct {
	File    string `json:"file"`
	Rows    int    `json:"rows"`
	Columns int    `json:"columns"`
}

// A source says where x or y is from.
type source struct {
	array
	Chosen string `json:"chosen,omitempty"`
	By     string `json:"by,omitempty"`
	Group  string `json:"group,omitempty"`
	others bool   // with none chosen, it has the columns that the other side has not
}

type kernelUsed struct {
	Kernel     string   `json:"kernel"`
	Sigma      float64  `json:"sigma,omitempty"`
	SigmaFrom  string   `json:"sigma_from,omitempty"`
	SigmaY     float64  `json:"sigma_y,omitempty"`
	SigmaYFrom string   `json:"sigma_y_from,omitempty"`
	Degree     *int     `json:"degree,omitempty"`
	Coef0      *float64 `json:"coef0,omitempty"`
	Depth      int      `json:"depth,omitempty"`
}

type category struct {
	Column string   `json:"column"`
	Levels []string `json:"levels"`
}

func (r *report) noteReading(read table.Report) {
	r.DroppedRows, r.Categorical = read.Dropped, make([]category, len(read.Categories))
	for i, c := range read.Categories {
		r.Categorical[i] = category(c)
	}
}

// legend says what the library's errors mean by x and y.
func (r *report) legend() string {
	if r.Y == nil {
		return "x is " + r.X.origin()
	}
	return "x is " + r.X.origin() + "; y is " + r.Y.origin()
}

func (r *report) fields() (fields []field) {
	add := func(name, format string, args ...any) {
		fields = append(fields, field{name, fmt.Sprintf(format, args...)})
	}
	if r.estimate != nil {
		digits := map[string]int{"float32": 7, "float64": 12}[r.Dtype] // a little beyond the promised accuracy
		add(r.Statistic, "%.*g%s", digits, r.Value, remark(r.Statistic == "mmd", "squared")+remark(r.Debiased, "debiased"))
	} else if r.Output != nil {
		add("wrote", "%s: %d × %d %s%s", r.Output.File, r.Output.Rows, r.Output.Columns, r.Dtype, remark(r.Centered, "centered"))
	}
	if r.SavedMap != "" {
		add("saved", "%s", r.SavedMap)
	}
	if r.significance != nil {
		add("p-value", "%s", r.significance)
	}
	if r.Plot != "" {
		add("drew", "%s", r.Plot)
	}
	for i, s := range []*source{r.X, r.Y} {
		if s != nil {
			add("xy"[i:i+1], "%s: %d × %d%s", s.origin(), s.Rows, s.Columns, remark(r.Standardized, "standardized"))
		}
	}
	if r.Method != "" {
		add("method", "%s%s", r.Method, remark(r.Map != "", "from "+r.Map))
	}
	add("kernel", "%s", r.kernelUsed)
	if r.Seed != nil {
		add("seed", "%d", *r.Seed)
	}
	if r.DroppedRows > 0 {
		add("dropped", "%d of the rows, for a missing value", r.DroppedRows)
	}
	for _, c := range r.Categorical {
		const mostShown = 8
		more := len(c.Levels) - mostShown
		add("one-hot", "column %.60q: %.60q%s", c.Column, c.Levels[:min(len(c.Levels), mostShown)], remark(more > 0, fmt.Sprintf("and %d more", more)))
	}
	return fields
}

func remark(applies bool, text string) string {
	if applies {
		return ", " + text
	}
	return ""
}

func (s *source) origin() string {
	text := s.File
	if s.Chosen != "" {
		text += " [" + s.Chosen + "]"
	} else if s.others {
		text += " [the other columns]"
	}
	if s.By != "" {
		text += fmt.Sprintf(" where %s is %.60q", s.By, s.Group)
	}
	return text
}

// String gives bandwidths in full, so that they can be passed back.
func (k kernelUsed) String() string {
	parts := []string{k.Kernel}
	if k.SigmaFrom != "" && k.Sigma == 0 {
		parts = append(parts, "sigma of each layer ("+k.SigmaFrom+")")
	} else if k.SigmaFrom != "" {
		parts = append(parts, fmt.Sprintf("sigma %v (%s)", k.Sigma, k.SigmaFrom))
	}
	if k.SigmaYFrom != "" {
		parts = append(parts, fmt.Sprintf("sigma-y %v (%s)", k.SigmaY, k.SigmaYFrom))
	}
	if k.Degree != nil {
		parts = append(parts, fmt.Sprintf("degree %d, coef0 %v", *k.Degree, *k.Coef0))
	}
	if k.Depth > 0 {
		parts = append(parts, fmt.Sprint("depth ", k.Depth))
	}
	return strings.Join(parts, ", ")
}
