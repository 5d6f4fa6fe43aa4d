package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/internal/api"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/interrupt"
)

// A job is what the commands that read samples share: flags, open files, and
// the report that they fill in.
type job struct {
	inputs
	kernel  kernelFlags
	test    testFlags
	output  output
	plot    plotFile
	threads int

	ctx      context.Context
	progress *progress
	report   report
}

// define gives cmd the flags that every job has, and has it run whichever
// instance of its work suits the files' precision.
func (j *job) define(cmd *cobra.Command, single, double func() error) *cobra.Command {
	j.inputs.addFlags(cmd.Flags())
	return j.defineWork(cmd, &j.report, func(paths []string) error { return j.compute(paths, cmd.InOrStdin(), single, double) })
}

// defineWork has cmd check its flags, do the work on its files, and show the outcome.
func (j *job) defineWork(cmd *cobra.Command, outcome interface{ fields() []field }, work func(paths []string) error) *cobra.Command {
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.IntVar(&j.threads, "threads", 0, "use at most `N` threads (default: all)")
	asJSON := addJSONFlag(flags)

	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if j.threads < 0 {
			return fmt.Errorf("--threads is %d, but may not be negative", j.threads)
		}
		if err := cmp.Or(j.kernel.check(flags), j.test.check(flags), oneStandardInput(paths)); err != nil {
			return err
		}
		if j.kernel.name == "ntk" {
			j.report.Depth = j.kernel.depth
		}
		if err := j.perform(cmd, paths, func() error { return work(paths) }); err != nil {
			return err
		}
		return show(cmd.OutOrStdout(), outcome, *asJSON)
	}
	return cmd
}

// asStatistic has cmd report a statistic of one or two files.
func (j *job) asStatistic(cmd *cobra.Command) {
	cmd.Args = files(2)
	j.report.estimate = &estimate{Statistic: cmd.Name()}
	addDebiasedFlag(cmd.Flags(), &j.report.Debiased)
	j.addTestFlags(cmd)
}

func addDebiasedFlag(flags *pflag.FlagSet, debiased *bool) {
	flags.BoolVar(debiased, "debiased", false, "use the unbiased estimator, which may be negative")
}

func (j *job) perform(cmd *cobra.Command, paths []string, work func() error) (err error) {
	if _, err := fairkl.Backend(); err != nil {
		return err
	}
	if err := j.plot.check(cmd, paths, j.output.path); err != nil {
		return err
	}
	j.ctx, j.progress = cmd.Context(), newProgress(cmd.ErrOrStderr())
	defer j.progress.close()

	if j.report.Plot = j.plot.path; j.output.path == "" {
		err = interrupt.Wait(j.ctx, work)
	} else {
		err = j.output.fill(cmd, paths, work)
	}
	if err != nil {
		return err
	}
	return j.plot.write(cmd)
}

func (j *job) compute(paths []string, stdin io.Reader, single, double func() error) error {
	defer j.inputs.close()
	if err := j.inputs.open(paths, stdin); err != nil {
		return err
	}
	j.report.Standardized = j.standardize
	if j.inputs.allFloat32() {
		j.report.Dtype = "float32"
		return j.explain(single())
	}
	j.report.Dtype = "float64"
	return j.explain(double())
}

// options are those for a call of the library, which is the named stage of the job.
func (j *job) options(stage string) []fairkl.Option {
	opts := append(j.limits(), fairkl.Progress(j.progress.stage(stage)))
	if j.report.estimate != nil && j.report.Debiased {
		opts = append(opts, fairkl.Debiased())
	}
	return opts
}

// within runs a stage that the library has no function for, with the library's options and errors.
func within[F fairkl.Float](j *job, stage string, work func(engine.Call) error) (err error) {
	var c api.Call[F]
	api.Apply(&c.Options, j.options(stage))
	if err := c.Begin(nil); err != nil {
		return err
	}
	defer c.End(&err)
	return work(c.Engine)
}

func (j *job) limits() []fairkl.Option {
	return []fairkl.Option{fairkl.Context(j.ctx), fairkl.Threads(j.threads), fairkl.MemoryLimit(int64(j.output.memoryLimit))}
}

// explain ties an error of the library to what was on the command line.
func (j *job) explain(err error) error {
	switch {
	case errors.Is(err, fairkl.ErrTooLarge) && j.report.estimate == nil:
		return fmt.Errorf("%w; see --memory-limit", err)
	case errors.Is(err, fairkl.ErrTooFewRows), errors.Is(err, fairkl.ErrOverflow), errors.Is(err, fairkl.ErrNotFinite):
		return fmt.Errorf("%w (%s)", err, j.report.legend())
	}
	return err
}
