package main

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fairkl/fairkl-go/internal/atomicfile"
	"github.com/fairkl/fairkl-go/internal/picture"
)

// plotFile is the picture that a job draws, if --plot is given.
type plotFile struct {
	path    string
	picture picture.Picture // set by the job
}

func (p *plotFile) addFlag(cmd *cobra.Command, what string) {
	cmd.Flags().StringVar(&p.path, "plot", "", "draw "+what+" in a .png or .svg `FILE`")
}

func (p *plotFile) format() string {
	return strings.ToLower(strings.TrimPrefix(filepath.Ext(p.path), "."))
}

// check tries the file before the work, so that a bad path wastes none.
func (p *plotFile) check(cmd *cobra.Command, inputs []string, array string) error {
	if p.path == "" {
		return nil
	}
	if !slices.Contains(picture.Formats, p.format()) {
		return fmt.Errorf("--plot needs a name that ends in .png or .svg, not %s", p.path)
	}
	if filepath.Clean(p.path) == filepath.Clean(array) {
		return fmt.Errorf("--plot and --output both name %s", p.path)
	}
	if err := (&output{path: p.path}).check(cmd, inputs); err != nil {
		return err
	}
	onlyATrial := errors.New("only a trial")
	if err := atomicfile.Write(cmd.Context(), p.path, func(io.Writer) error { return onlyATrial }); !errors.Is(err, onlyATrial) {
		return err
	}
	return nil
}

func (p *plotFile) write(cmd *cobra.Command) error {
	if p.path == "" {
		return nil
	}
	return atomicfile.Write(cmd.Context(), p.path, func(w io.Writer) error { return picture.Write(w, p.picture, p.format()) })
}
