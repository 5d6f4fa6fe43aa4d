// Command bench times fairkl beside its peers, and checks every result against
// a float64 reference. It runs in its own directory. README.md has the method.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/klauspost/cpuid/v2"

	"github.com/fairkl/fairkl-go/bench/internal/contest"
	"github.com/fairkl/fairkl-go/bench/internal/report"
	"github.com/fairkl/fairkl-go/bench/internal/worker"
)

func main() {
	log.SetFlags(0)
	var err error
	if len(os.Args) == 4 && os.Args[1] == contest.Serve {
		err = worker.Serve(os.Args[2], os.Args[3], os.Stdin, os.Stdout)
	} else {
		err = run(os.Args[1:])
	}
	if err != nil && !errors.Is(err, flag.ErrHelp) {
		log.Fatal("bench: ", err)
	}
}

func run(args []string) error {
	s, err := parse(args)
	if err != nil {
		return err
	}
	if _, err := os.Stat("python/worker.py"); err != nil {
		return fmt.Errorf("run this in the bench directory: %w", err)
	}
	if s.out == "" {
		s.out = filepath.Join("..", ".build", "bench", time.Now().Format("20060102-150405"))
	}
	if err := os.MkdirAll(s.out, 0o777); err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	machine := fmt.Sprintf("%s, %d logical processors, %s/%s", cpuid.CPU.BrandName, runtime.NumCPU(), runtime.GOOS, runtime.GOARCH)
	results := &report.Run{Machine: machine, Seed: s.Seed, ReusedFrom: s.reuse}
	if s.Python == "" && s.reuse == "" && !slices.Equal(s.Suites, []string{report.Scaling}) {
		results.Notes = append(results.Notes, "Without Python, the strongest peers did not run. The targets assume them.")
	}
	if err = contest.Run(ctx, s.Plan, results); err != nil {
		results.Failures = append(results.Failures, "The run is incomplete: "+err.Error())
	}
	if len(results.Tables) == 0 {
		return cmp.Or(err, fmt.Errorf("no workload matches %q", s.Filter))
	}
	fmt.Print(results.Markdown())
	if err := results.Save(s.out); err != nil {
		return err
	}
	log.Print("The results are in ", s.out)
	if len(results.Failures) > 0 {
		return errors.New("failed:\n" + strings.Join(results.Failures, "\n"))
	}
	return nil
}
