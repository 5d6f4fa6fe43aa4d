// Fairkl computes HSIC, CKA, MMD, Gram matrices and random features from
// delimited text, .npy and .npz files. docs/command.md is its manual.
package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
)

const (
	exitFailed      = 1
	exitInterrupted = 130 // what shells report for Ctrl-C
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	status := run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
	stop()
	os.Exit(status)
}

// run is the whole program. It returns the exit status.
func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := rootCommand()
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	switch err := root.ExecuteContext(ctx); {
	case err == nil:
		return 0
	case ctx.Err() != nil:
		fmt.Fprintln(stderr, "fairkl: interrupted")
		return exitInterrupted
	default:
		// The library's errors start with the program's name already.
		fmt.Fprintln(stderr, "fairkl:", printable(strings.TrimPrefix(err.Error(), "fairkl: ")))
		return exitFailed
	}
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "fairkl",
		Short: "Kernel statistics, Gram matrices and random features of CSV, .npy and .npz files",
		Example: `  fairkl cka testdata/diabetes.csv --x bmi,bp,s5 --y progression
  fairkl mmd before.npy after.npy --json`,
		Version:           version(),
		SilenceErrors:     true,
		SilenceUsage:      true,
		CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 {
				return misuse(cmd, fmt.Errorf("unknown command %q", args[0]))
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	root.SetFlagErrorFunc(misuse)
	root.AddCommand(hsicCommand(), ckaCommand(), mmdCommand(), compareCommand(), gramCommand(), embedCommand(), infoCommand())
	root.InitDefaultHelpCmd()
	for _, cmd := range root.Commands() {
		refuseLostValues(cmd.Flags())
		if cmd.Name() == "help" {
			cmd.Example = "  fairkl help cka"
		}
	}
	return root
}
