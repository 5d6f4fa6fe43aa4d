package report

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
)

// Save writes results.json, results.md and a chart of each headline table that has ratios.
func (r *Run) Save(dir string) error {
	data, err := json.MarshalIndent(r, "", "\t")
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(dir, "results.json"), append(data, '\n'), 0o666); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(dir, "results.md"), []byte(r.Markdown()), 0o666); err != nil {
		return err
	}
	for _, t := range r.Tables {
		if t.Suite == Headline && len(t.ratios("go")) > 0 {
			name := fmt.Sprintf("%s-%s-%d.png", t.Suite, t.Precision, t.Threads)
			if err := t.chart(filepath.Join(dir, name), r.ReusedFrom != ""); err != nil {
				return err
			}
		}
	}
	return nil
}
