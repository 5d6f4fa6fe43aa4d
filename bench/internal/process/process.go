// Package process runs a contestant on a given number of processors, and only when it is its turn.
package process

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"

	"github.com/fairkl/fairkl-go/bench/internal/job"
)

// ErrLost is for a process that has ended, or no longer makes sense.
var ErrLost = errors.New("its process is lost")

// Process answers job.Requests.
type Process struct {
	cmd      *exec.Cmd
	requests *json.Encoder
	replies  *json.Decoder
}

// Start runs argv with the extra environment. Where the system allows it, the
// process and its children can use only the given number of processors.
func Start(ctx context.Context, threads int, env []string, argv ...string) (*Process, error) {
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Env, cmd.Stderr = append(environment(os.Environ(), threads), env...), os.Stderr
	// In a group of its own, a stopped process is hung up when we die, and not when our shell does.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	in, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	return &Process{cmd, json.NewEncoder(in), json.NewDecoder(out)}, startPinned(cmd, threads)
}

// environment sizes every thread pool, and leaves OpenBLAS to choose its own kernel.
func environment(inherited []string, threads int) []string {
	env := slices.DeleteFunc(inherited, func(setting string) bool {
		return strings.HasPrefix(setting, "OPENBLAS_CORETYPE=") || strings.HasPrefix(setting, "OPENBLAS_L2_SIZE=")
	})
	for _, name := range []string{"GOMAXPROCS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"} {
		env = append(env, fmt.Sprintf("%s=%d", name, threads))
	}
	return env
}

// Ask sends a request and waits for its reply.
func (p *Process) Ask(request job.Request) (reply job.Reply, err error) {
	if err = p.requests.Encode(request); err == nil {
		err = p.replies.Decode(&reply)
	}
	if err != nil {
		p.Close()
		return reply, fmt.Errorf("%w: %v; %v", ErrLost, err, p.cmd.ProcessState)
	}
	if reply.Error != "" {
		return reply, errors.New(reply.Error)
	}
	return reply, nil
}

// Turn lets the process run during do. At other times it is stopped, so that no
// idle thread pool spins beside another contestant.
func (p *Process) Turn(do func() error) error {
	if err := p.cmd.Process.Signal(syscall.SIGCONT); err != nil {
		return err
	}
	err := do()
	return cmp.Or(err, p.cmd.Process.Signal(syscall.SIGSTOP))
}

// Close ends the process, which has nothing to save.
func (p *Process) Close() {
	_ = p.cmd.Process.Kill()
	_ = p.cmd.Wait()
}
