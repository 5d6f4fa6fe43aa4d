package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// misuse points from a mistake on the command line to the help.
func misuse(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w; see '%s --help'", err, cmd.CommandPath())
}

// files accepts the file X and, if most is 2, the file Y.
func files(most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, paths []string) error {
		if len(paths) == 0 || len(paths) > most {
			wanted := map[int]string{1: "one file", 2: "one or two files"}[most]
			return misuse(cmd, fmt.Errorf("%s takes %s, but was given %q", cmd.Name(), wanted, paths))
		}
		return nil
	}
}

// refuseLostValues makes errors of two slips that would change a result
// silently: a repeated flag, and the empty value of an unset shell variable.
func refuseLostValues(flags *pflag.FlagSet) {
	flags.VisitAll(func(f *pflag.Flag) { f.Value = strictValue{f.Value, f} })
}

type strictValue struct {
	pflag.Value
	flag *pflag.Flag
}

func (v strictValue) Set(text string) error {
	switch {
	case v.flag.Changed:
		return errors.New("the flag was given already")
	case text == "":
		return errors.New("it is empty")
	}
	return v.Value.Set(text)
}
