package worker

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/fairkl/fairkl-go/bench/internal/job"
	"github.com/fairkl/fairkl-go/bench/internal/process"
	"github.com/fairkl/fairkl-go/fairkl"
)

// commandTask starts the command afresh each time, so it includes reading and writing the files.
type commandTask struct {
	argv      []string
	output    string // empty for a statistic
	report    []byte
	peakBytes int64
}

// command returns nil for a function that the command does not have.
func command(path string, j job.Job) task {
	t := &commandTask{argv: []string{path}}
	if len(j.Files) == 0 {
		return nil
	}
	output := filepath.Join(filepath.Dir(j.Files[0]), "output.npy")
	switch verb, test := strings.CutSuffix(j.Function, "_test"); verb {
	case "hsic", "cka", "mmd":
		t.argv = slices.Concat(t.argv, []string{verb}, j.Files)
		if verb != "mmd" && j.KernelY.Sigma > 0 {
			t.flag("sigma-y", j.KernelY.Sigma)
		}
		if test {
			t.flag("permutations", j.Count)
		}
	case "gram":
		t.argv, t.output = slices.Concat(t.argv, []string{verb, "-o", output}, j.Files), output
	case "embed":
		t.argv, t.output = append(t.argv, verb, "-o", output, j.Files[0]), output
		t.flag("features", j.Count)
	case "structured":
		t.argv, t.output = append(t.argv, "embed", "-o", output, j.Files[0]), output
		t.flag("features", j.Count)
		t.flag("method", verb)
	default:
		return nil
	}
	t.flag("json", true)
	t.kernelFlags(j.Kernel)
	if j.Debiased {
		t.flag("debiased", true)
	}
	return t
}

func (t *commandTask) flag(name string, value any) {
	t.argv = append(t.argv, fmt.Sprintf("--%s=%v", name, value))
}

func (t *commandTask) kernelFlags(k job.Kernel) {
	switch k.Name {
	case job.Polynomial:
		t.flag("degree", k.Degree)
		t.flag("coef0", k.Coef0)
	case job.NTK:
		t.flag("depth", k.Depth)
	case job.Matern:
		k.Name += fmt.Sprint(2*k.Nu) + "2"
	}
	if k.Name != job.RBF {
		t.flag("kernel", k.Name)
	}
	if k.Sigma > 0 {
		t.flag("sigma", k.Sigma)
	}
}

func (t *commandTask) run() (err error) {
	var complaint bytes.Buffer
	cmd := exec.Command(t.argv[0], t.argv[1:]...)
	cmd.Stderr = &complaint
	if t.report, err = cmd.Output(); err != nil {
		return fmt.Errorf("%w: %s", err, bytes.TrimSpace(complaint.Bytes()))
	}
	t.peakBytes = process.FinalPeakBytes(cmd.ProcessState)
	return nil
}

func (t *commandTask) result() (mat.Matrix, error) {
	if t.output != "" {
		m, err := read[float64](t.output)
		return fairkl.Matrix[float64](m), err
	}
	var report struct {
		Value  float64
		PValue float64 `json:"p_value"` // never 0 in a test
	}
	err := json.Unmarshal(t.report, &report)
	if report.PValue > 0 {
		return column(report.Value, report.PValue), err
	}
	return column(report.Value), err
}
