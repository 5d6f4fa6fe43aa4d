package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
)

// llvm runs one of LLVM's tools. The version is fixed because the models change with it.
func llvm(tool, input string, args ...string) (string, error) {
	command := exec.Command("llvm-"+tool+"-19", args...)
	command.Stdin, command.Stderr = strings.NewReader(input), os.Stderr
	output, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w", command, err)
	}
	return string(output), nil
}

// timing is what a turn of a loop takes.
type timing struct {
	cycles float64 // as simulated
	bound  float64 // if only the ports and the width of dispatch held it up
}

func simulate(p processor, body loop) (timing, error) {
	triple := map[string]string{"amd64": "x86_64", "arm64": "aarch64"}[p.target.Arch]
	output, err := llvm("mca", strings.Join(body, "\n")+"\n",
		"-mtriple="+triple, "-mcpu="+p.name, "-iterations=200", "-json", "-all-views=false", "-summary-view")
	if err != nil {
		return timing{}, err
	}
	var report struct {
		CodeRegions [1]struct {
			SummaryView struct{ TotalCycles, Iterations, BlockRThroughput float64 }
		}
	}
	err = json.Unmarshal([]byte(output), &report)
	summary := report.CodeRegions[0].SummaryView
	return timing{summary.TotalCycles / summary.Iterations, summary.BlockRThroughput}, err
}
