package contest

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fairkl/fairkl-go/bench/internal/report"
)

// Contestant is a way to start a process that answers job.Requests.
type Contestant struct {
	name                string
	ours, python, whole bool
	once                bool     // too slow to repeat, and warmed up by its loading
	suites              []string // nil for all
	env, argv           []string
}

// Serve, as this program's first argument, asks it to call worker.Serve with the other two.
const Serve = "serve"

// keepMemory has glibc reuse freed memory and ask for huge pages, as Go's heap
// and fairkl do. Page faults would otherwise double some peers' times.
var keepMemory = []string{
	"GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.mmap_max=0:glibc.malloc.trim_threshold=0x100000000",
}

// contestants lists the likely winners among the peers first, so that a hopeless one is known as such.
var contestants = []Contestant{
	{name: "torch-tiled", python: true},
	{name: "numpy-tiled", python: true},
	{name: "numpy", python: true, whole: true},
	{name: "torch", python: true, whole: true},
	{name: "jax", python: true, whole: true},
	{name: "sklearn", python: true, whole: true},
	{name: "autograd", python: true, whole: true, suites: []string{report.Answers}},
	{name: "hyppo", python: true, whole: true, once: true, suites: []string{report.Answers}},
	{name: "simd"},
	{name: "vek"},
	{name: "gonum"},
	library,
	{name: "python", ours: true, python: true},
	{name: "generic", ours: true, env: []string{"FAIRKL_BACKEND=generic"}, suites: []string{report.Headline, report.Sweep}},
	command,
}

// library is the contestant that is fairkl itself.
var library, command = Contestant{name: "go", ours: true}, Contestant{name: "command", ours: true}

// Names lists what Choose accepts.
func Names() []string {
	names := []string{"ours", "peers"}
	for _, c := range contestants {
		names = append(names, c.name)
	}
	return names
}

// Choose returns the named contestants. Without Python, a group leaves out those that need it.
func Choose(names []string, havePython bool) (chosen []Contestant, err error) {
	for _, c := range contestants {
		group := "peers"
		if c.ours {
			group = "ours"
		}
		canRun := havePython || !c.python
		if slices.Contains(names, c.name) && !canRun {
			return nil, fmt.Errorf("the contestant %s needs -python", c.name)
		}
		if canRun && (slices.Contains(names, c.name) || slices.Contains(names, group)) {
			chosen = append(chosen, c)
		}
	}
	return chosen, nil
}

// built returns c ready to start. Our command and our Python package are built into dir, so they are never stale.
func (c Contestant) built(ctx context.Context, python, dir string) (Contestant, error) {
	self, err := os.Executable()
	if c.argv = []string{self, Serve, c.name, ""}; c.python {
		c.argv, c.env = []string{python, "python/worker.py", c.name}, keepMemory
	}
	switch c.name {
	case "command":
		path := filepath.Join(dir, "fairkl")
		c.argv[3] = path
		err = build(ctx, "..", "go", "build", "-o", path, "./cmd/fairkl")
	case "hyppo": // numba would write into the environment
		c.env = slices.Concat(c.env, []string{"NUMBA_CACHE_DIR=" + filepath.Join(dir, "numba")})
	case "python":
		site := filepath.Join(dir, "site")
		c.env = slices.Concat(c.env, []string{"PYTHONPATH=" + site})
		err = build(ctx, "../python", python, "setup.py", "egg_info", "--egg-base", dir,
			"build", "--build-base", filepath.Join(dir, "build"), "--build-lib", site)
	}
	return c, err
}

func build(ctx context.Context, dir string, argv ...string) error {
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Dir = dir
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", strings.Join(argv, " "), err, output)
	}
	return nil
}
