package main

import (
	"flag"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/fairkl/fairkl-go/bench/internal/contest"
	"github.com/fairkl/fairkl-go/bench/internal/job"
	"github.com/fairkl/fairkl-go/bench/internal/report"
)

type settings struct {
	contest.Plan
	reuse, out string
}

func parse(args []string) (s settings, err error) {
	s.Suites, s.Precisions = slices.Clone(contest.Suites), []string{job.Float32, job.Float64}
	s.AllThreads, s.Filter = runtime.GOMAXPROCS(0), regexp.MustCompile("")
	names := []string{"ours", "peers"}

	flags := flag.NewFlagSet("bench", flag.ContinueOnError)
	list := func(name string, chosen *[]string, choices []string) {
		flags.Func(name, "a `list` from "+strings.Join(choices, ","), func(value string) error {
			*chosen = strings.Split(value, ",")
			for _, item := range *chosen {
				if !slices.Contains(choices, item) {
					return fmt.Errorf("%q is not one of %s", item, strings.Join(choices, ", "))
				}
			}
			return nil
		})
	}
	list("suite", &s.Suites, s.Suites)
	list("precision", &s.Precisions, s.Precisions)
	list("contestants", &names, contest.Names())
	flags.Func("threads", "a `list` of counts or all (default all, and for the headline 1 too)", func(value string) (err error) {
		s.Threads, err = threadCounts(value, s.AllThreads)
		return err
	})
	flags.Func("run", "only workloads that match this `regexp`", func(value string) (err error) {
		s.Filter, err = regexp.Compile(value)
		return err
	})
	flags.DurationVar(&s.Budget, "budget", 0, "how long to repeat each call, at least 3 times (default 25ms to 300ms, by suite)")
	flags.Uint64Var(&s.Seed, "seed", 1, "of the data and of the sweep's shapes")
	flags.StringVar(&s.Python, "python", "", "an `interpreter` with the packages of python/environment.yml")
	flags.StringVar(&s.reuse, "reuse", "", "for tuning: run no peer, and take their times from this `results.json`")
	flags.StringVar(&s.out, "out", "", "the `directory` for the results (default a new one in ../.build/bench)")
	if err := flags.Parse(args); err != nil {
		return s, err
	}
	if flags.NArg() > 0 {
		return s, fmt.Errorf("%q is not a flag", flags.Arg(0))
	}

	if s.Python != "" {
		if s.Python, err = exec.LookPath(s.Python); err != nil {
			return s, err
		}
		if s.Python, err = filepath.Abs(s.Python); err != nil {
			return s, err
		}
	}
	if s.reuse != "" {
		if s.Earlier, err = report.Load(s.reuse); err != nil {
			return s, fmt.Errorf("-reuse: %w", err)
		}
		if s.Earlier.Seed != s.Seed {
			return s, fmt.Errorf("%s is from seed %d, not %d", s.reuse, s.Earlier.Seed, s.Seed)
		}
	}
	s.Contestants, err = contest.Choose(names, s.Python != "")
	return s, err
}

func threadCounts(list string, all int) (counts []int, err error) {
	for item := range strings.SplitSeq(strings.ReplaceAll(list, "all", strconv.Itoa(all)), ",") {
		n, err := strconv.Atoi(item)
		if err != nil || n < 1 || n > all {
			return nil, fmt.Errorf("%q is not a count from 1 to %d", item, all)
		}
		if !slices.Contains(counts, n) {
			counts = append(counts, n)
		}
	}
	return counts, nil
}
