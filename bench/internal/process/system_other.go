//go:build !linux

package process

import (
	"os"
	"os/exec"
)

func startPinned(cmd *exec.Cmd, _ int) error { return cmd.Start() }

// Growth runs do. Memory is measured only on Linux.
func (p *Process) Growth(do func() error) (bytes int64, err error) { return 0, do() }

// FinalPeakBytes returns 0. Memory is measured only on Linux.
func FinalPeakBytes(*os.ProcessState) int64 { return 0 }
