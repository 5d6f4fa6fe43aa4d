package process

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// startPinned narrows this thread's affinity for a moment, since a child inherits it.
func startPinned(cmd *exec.Cmd, threads int) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var allowed, chosen unix.CPUSet
	if err := unix.SchedGetaffinity(0, &allowed); err != nil {
		return err
	}
	for cpu := 0; chosen.Count() < min(threads, allowed.Count()); cpu++ {
		if allowed.IsSet(cpu) {
			chosen.Set(cpu)
		}
	}
	if err := unix.SchedSetaffinity(0, &chosen); err != nil {
		return err
	}
	return errors.Join(cmd.Start(), unix.SchedSetaffinity(0, &allowed))
}

// Growth returns how far the resident memory of the process rises during do.
func (p *Process) Growth(do func() error) (bytes int64, err error) {
	dir := fmt.Sprintf("/proc/%d/", p.cmd.Process.Pid)
	const resetPeak = "5"
	if err := os.WriteFile(dir+"clear_refs", []byte(resetPeak), 0); err != nil {
		return 0, err
	}
	before, err := peakBytes(dir)
	if err != nil {
		return 0, err
	}
	if err := do(); err != nil {
		return 0, err
	}
	after, err := peakBytes(dir)
	return max(after-before, 0), err
}

func peakBytes(dir string) (int64, error) {
	status, err := os.ReadFile(dir + "status")
	if err != nil {
		return 0, err
	}
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	var kibibytes int64
	_, err = fmt.Sscan(rest, &kibibytes)
	return kibibytes << 10, err
}

// FinalPeakBytes returns the most resident memory that an ended process had.
func FinalPeakBytes(state *os.ProcessState) int64 {
	return int64(state.SysUsage().(*syscall.Rusage).Maxrss) << 10
}
