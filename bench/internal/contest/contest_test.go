package contest

import (
	"context"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/fairkl/fairkl-go/bench/internal/job"
	"github.com/fairkl/fairkl-go/bench/internal/report"
	"github.com/fairkl/fairkl-go/bench/internal/worker"
)

// The contestants' processes are this binary again.
func TestMain(m *testing.M) {
	if len(os.Args) == 4 && os.Args[1] == Serve {
		_ = worker.Serve(os.Args[2], os.Args[3], os.Stdin, os.Stdout)
		return
	}
	m.Run()
}

func smallMMD(t *testing.T, earlier *report.Run) (*report.Run, *report.Row) {
	chosen, err := Choose([]string{"go", "generic", "peers"}, false)
	if err != nil {
		t.Fatal(err)
	}
	run := new(report.Run)
	if err := Run(context.Background(), Plan{
		Suites: []string{report.Headline}, Precisions: []string{job.Float64}, Threads: []int{1},
		Filter: regexp.MustCompile("^mmd/rbf/100x2"), Contestants: chosen, Budget: 1, Earlier: earlier,
	}, run); err != nil {
		t.Fatal(err)
	}
	return run, run.Tables[0].Rows[0]
}

func TestRunAndReuse(t *testing.T) {
	run, row := smallMMD(t, nil)
	if len(run.Failures)+len(run.Notes) > 0 || len(row.Results) != 5 {
		t.Fatalf("got %d results, with %v and %v", len(row.Results), run.Failures, run.Notes)
	}
	for _, c := range run.Tables[0].Contestants {
		if !strings.HasSuffix(c.About, "GOMAXPROCS 1") || c.Name == "generic" && !strings.Contains(c.About, "on generic") {
			t.Errorf("%s ran as %q", c.Name, c.About)
		}
	}

	// Against a reference that is a little off, only ours fail.
	row.Results["gonum"].Seconds = 1e-12
	row.Reference.Values[0] += 1e-10 * row.Reference.Scale
	run, row = smallMMD(t, run)
	if row.BestPeer != "gonum" || row.Results["gonum"].Seconds != 1e-12 {
		t.Errorf("the best peer is %s, and gonum has %v", row.BestPeer, row.Results["gonum"])
	}
	if len(run.Failures) != 2 || !strings.Contains(run.Failures[0], "is off by") {
		t.Errorf("the failures are %q", run.Failures)
	}
}

func TestChoose(t *testing.T) {
	if _, err := Choose([]string{"numpy"}, false); err == nil {
		t.Error("numpy was accepted without Python")
	}
	if chosen, _ := Choose([]string{"ours", "peers"}, true); len(chosen) != len(contestants) {
		t.Errorf("with Python, got only %v", chosen)
	}
}

func TestRepeat(t *testing.T) {
	for _, c := range []struct {
		each, budget float64
		least, most  int
	}{{1, 0.1, 3, 3}, {0.001, 0.1, 90, 101}, {1e-6, 0.1, 99000, 101000}} {
		disturbed := 8 * c.each
		median, calls, _ := repeat(disturbed, c.budget, func(batches, calls int) (seconds []float64, _ error) {
			for range batches {
				seconds = append(seconds, c.each*float64(calls))
			}
			return seconds, nil
		})
		if median < 0.999*c.each || median > 1.001*c.each || calls < c.least || calls > c.most {
			t.Errorf("%+v: got a median of %v from %d calls", c, median, calls)
		}
	}
}

func TestSteepest(t *testing.T) {
	if cheap, dear := steepest([]float64{1, 1.5, 4, 1.2, 2}); cheap != 3 || dear != 2 {
		t.Errorf("got %d and %d, want 3 and 2", cheap, dear)
	}
}
