package report

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/fairkl/fairkl-go/bench/internal/job"
	"github.com/fairkl/fairkl-go/bench/internal/workload"
)

func example() *Run {
	t := &Table{
		Suite: Headline, Precision: "float32", Threads: 1, PeakFlops: 100,
		Contestants: []Contestant{{Name: "numpy", Whole: true}, {Name: "gonum"}, {Name: "go", Ours: true}},
	}
	add := func(name string, numpy, gonum, ours float64, targets ...workload.Target) {
		results := map[string]*Result{"numpy": {Seconds: numpy}, "gonum": {Seconds: gonum}, "go": {Seconds: ours}}
		t.Add(&Row{Workload: name, MultiplyAdds: 20, Results: results}, targets)
	}
	add("win", 8, 20, 1, workload.Target{Contestant: "go", Ratio: 4}, workload.Target{Contestant: "go", Over: "gonum", Ratio: 30})
	add("loss", 3, 1, 2, workload.Target{Contestant: "go", Ratio: 2}, workload.Target{Contestant: "python", Ratio: 2})
	return &Run{Tables: []*Table{t}}
}

func wantInMarkdown(t *testing.T, run *Run, lines ...string) {
	t.Helper()
	text := strings.Join(strings.Fields(run.Markdown()), " ")
	for _, want := range lines {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in\n%s", want, run.Markdown())
		}
	}
}

func TestMarkdown(t *testing.T) {
	run := example()
	wantInMarkdown(t, run,
		"| win | numpy | 8.00 s | 0.0 | 1.00 s | 40% | 0.0 | 8.00× | 4× met |",
		"| loss | gonum | 1.00 s | 0.0 | 2.00 s | 20% | 0.0 | 0.500× | 2× **missed** | 1.50× |",
		"| go | 2 | 2.00× | 0.500× | 1 | 1 of 2 | 3.46× |",
		"| win | go | gonum | 20.0× | 30× **missed** |",
	)
	text := run.Markdown()
	if run.ReusedFrom = "old.json"; strings.Contains(text, "tuning") || !strings.Contains(run.Markdown(), "tuning only") {
		t.Error("reuse is not marked")
	}
}

func TestSortWorstFirst(t *testing.T) {
	table := example().Tables[0]
	if table.SortWorstFirst(); table.Rows[0].Workload != "loss" {
		t.Errorf("%s is first", table.Rows[0].Workload)
	}
}

func TestSaveAndLoad(t *testing.T) {
	run, dir := example(), t.TempDir()
	if err := run.Save(dir); err != nil {
		t.Fatal(err)
	}
	if loaded, err := Load(filepath.Join(dir, "results.json")); err != nil || !reflect.DeepEqual(loaded, run) {
		t.Errorf("got %+v and %v", loaded, err)
	}
	if _, err := os.Stat(filepath.Join(dir, "headline-float32-1.png")); err != nil {
		t.Error(err)
	}
}

func TestLimits(t *testing.T) {
	run := example()
	table, baseline := run.Tables[0], &workload.Workload{Call: job.Call{Function: "win"}}
	table.Add(&Row{Workload: "large", Results: map[string]*Result{"go": {Seconds: 4, PeakBytes: 5e6}}}, nil)
	table.AddLimits(workload.Workload{
		Call: job.Call{Function: "large"}, Baseline: baseline, MostBytes: 3e6,
		Limits: []workload.Limit{{Contestant: "go", Ratio: 1}, {Contestant: "go", Over: "go", Ratio: 3}, {Contestant: "python", Ratio: 1}},
	})
	wantInMarkdown(t, run,
		"| large | time of go over that of numpy on win | 0.500× | ≤ 1× met |",
		"| large | time of go over that of go on win | 4.00× | ≤ 3× **missed** |",
		"| large | peak memory of go | 5.00 MB | ≤ 3 MB **missed** |",
	)
}
