package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/fairkl/fairkl-go/fairkl"
	"github.com/fairkl/fairkl-go/internal/picture"
)

// testFlags ask for a p-value beside a statistic.
type testFlags struct {
	permutations int
	seed         uint32
	gamma        bool
}

// significance is the part of a report that a test adds.
type significance struct {
	PValue       float64 `json:"p_value"`
	Test         string  `json:"test"`
	Permutations int     `json:"permutations,omitempty"`
}

func (j *job) addTestFlags(cmd *cobra.Command) {
	cmd.Flags().IntVar(&j.test.permutations, "permutations", 0, "add the p-value from `B` permutations, such as 999")
	cmd.Flags().Uint32Var(&j.test.seed, "seed", 0, "draw the permutations from the seed `N` (default 0)")
	j.plot.addFlag(cmd, "the permutations' statistics and the observed one")
}

func (t *testFlags) check(flags *pflag.FlagSet) error {
	switch permuted := flags.Changed("permutations"); {
	case flags.Lookup("permutations") == nil:
		return nil
	case permuted && t.permutations < 1:
		return fmt.Errorf("--permutations is %d, but must be positive", t.permutations)
	case permuted && t.gamma:
		return errors.New("--permutations and --gamma-test each give a p-value; choose one")
	case t.gamma && flags.Changed("debiased"):
		return errors.New("--gamma-test is for the biased estimator; use --permutations with --debiased")
	case !permuted && flags.Changed("seed"):
		return errors.New("--seed is for --permutations, which was not given")
	case !permuted && flags.Changed("plot"):
		return errors.New("--plot draws the statistics of permutations; add --permutations 999")
	}
	return nil
}

// noteTest reports a test of the named statistic, and draws it if that was asked for.
func (j *job) noteTest(statistic string, result fairkl.TestResult) {
	r := &j.report
	if r.significance = (&significance{PValue: result.PValue, Test: "gamma"}); j.test.gamma {
		return
	}
	r.Test, r.Permutations, r.Seed = "permutation", j.test.permutations, &j.test.seed
	j.plot.picture = picture.Histogram{
		Title:    fmt.Sprintf("p = %.3g, from %d permutations", r.PValue, r.Permutations),
		Quantity: map[string]string{"hsic": "HSIC", "cka": "CKA", "mmd": "MMD²"}[statistic] + remark(r.Debiased, "debiased"),
		Values:   result.Null,
		Observed: result.Statistic,
	}
}

func (s *significance) String() string {
	if s.Permutations == 0 {
		return fmt.Sprintf("%.3g, from the gamma approximation", s.PValue)
	}
	least := s.PValue*float64(s.Permutations+1) < 1.5
	return fmt.Sprintf("%.6g, from %d permutations%s", s.PValue, s.Permutations, remark(least, "none of which reached the observed value"))
}
