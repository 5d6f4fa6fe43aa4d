package worker

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"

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
	t := &commandTask{argv: slices.Concat([]string{path, j.Function, "--json"}, j.Files)}
	flag := func(name string, value any) { t.argv = append(t.argv, fmt.Sprintf("--%s=%v", name, value)) }
	givenSigma := j.Kernel.Name == job.RBF && !j.Kernel.Median()
	switch j.Function {
	case "hsic", "cka":
		if givenSigma {
			flag("sigma-y", j.KernelY.Sigma)
		}
	case "mmd":
	case "embed":
		flag("features", j.Count)
		fallthrough
	case "gram":
		t.output = filepath.Join(filepath.Dir(j.Files[0]), "output.npy")
		t.argv = append(t.argv, "-o", t.output)
	default:
		return nil
	}
	if givenSigma {
		flag("sigma", j.Kernel.Sigma)
	}
	if j.Kernel.Name != job.RBF {
		flag("kernel", j.Kernel.Name)
	}
	if j.Kernel.Name == job.Polynomial {
		flag("degree", j.Kernel.Degree)
		flag("coef0", j.Kernel.Coef0)
	}
	if j.Debiased {
		flag("debiased", true)
	}
	return t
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
	var report struct{ Value float64 }
	err := json.Unmarshal(t.report, &report)
	return single(report.Value), err
}
