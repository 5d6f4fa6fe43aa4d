package main

import (
	"runtime"
	"runtime/debug"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/fairkl/fairkl-go/fairkl"
)

type info struct {
	Backend  string `json:"backend"`
	Threads  int    `json:"threads"`
	Platform string `json:"platform"`
	Version  string `json:"version"`
	Go       string `json:"go"`
}

func infoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "info",
		Short: "Show the back end, the number of threads and the version",
		Long: `Show the instruction set in use, the default number of threads and the version.
FAIRKL_BACKEND=generic|avx2|avx512|neon overrides the instruction set.`,
		Example: `  fairkl info
  FAIRKL_BACKEND=generic fairkl info --json`,
		Args: cobra.NoArgs,
	}
	asJSON := addJSONFlag(cmd.Flags())
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		backend, err := fairkl.Backend()
		if err != nil {
			return err
		}
		platform := runtime.GOOS + "/" + runtime.GOARCH
		return show(cmd.OutOrStdout(), info{backend, runtime.GOMAXPROCS(0), platform, version(), runtime.Version()}, *asJSON)
	}
	return cmd
}

func (i info) fields() []field {
	return []field{{"backend", i.Backend}, {"threads", strconv.Itoa(i.Threads)}, {"platform", i.Platform}, {"version", i.Version}, {"go", i.Go}}
}

func version() string {
	if build, ok := debug.ReadBuildInfo(); ok {
		return build.Main.Version
	}
	return "unknown"
}
