package atomicfile

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func text(s string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, s)
		return err
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// wantFiles checks that dir holds these files and no others.
func wantFiles(t *testing.T, dir string, want map[string]string) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	must(t, err)
	got := map[string]string{}
	for _, e := range entries {
		content, err := os.ReadFile(filepath.Join(dir, e.Name()))
		must(t, err)
		got[e.Name()] = string(content)
	}
	if !maps.Equal(got, want) {
		t.Errorf("directory holds %q, want %q", got, want)
	}
}

func TestCreatesAndReplaces(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, content := range []string{"the first", "second"} {
		must(t, Write(t.Context(), "out", text(content)))
		wantFiles(t, ".", map[string]string{"out": content})
	}
}

func TestFailureChangesNothing(t *testing.T) {
	cause := errors.New("stop")
	for name, finish := range map[string]func(w io.Writer, interrupt func(error)) error{
		"error":               func(io.Writer, func(error)) error { return cause },
		"interrupt at end":    func(_ io.Writer, interrupt func(error)) error { interrupt(cause); return nil },
		"interrupt in middle": func(w io.Writer, interrupt func(error)) error { interrupt(cause); return text("more")(w) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			must(t, os.WriteFile("old", []byte("kept"), 0o666))
			for _, path := range []string{"old", "new"} {
				ctx, interrupt := context.WithCancelCause(t.Context())
				err := Write(ctx, path, func(w io.Writer) error {
					must(t, text("half")(w))
					return finish(w, interrupt)
				})
				if !errors.Is(err, cause) {
					t.Errorf("got %v, want %v", err, cause)
				}
			}
			wantFiles(t, ".", map[string]string{"old": "kept"})
		})
	}
}

func TestBadDestinationIsRefusedFirst(t *testing.T) {
	dir := t.TempDir()
	for _, path := range []string{dir, filepath.Join(dir, "absent", "out")} {
		err := Write(t.Context(), path, func(io.Writer) error { return errors.New("fill ran") })
		if _, ok := errors.AsType[*fs.PathError](err); !ok || !strings.Contains(err.Error(), path+":") {
			t.Errorf("got %v, want an error that names %s", err, path)
		}
	}
}
