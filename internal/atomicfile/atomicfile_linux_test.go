package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"strings"
	"syscall"
	"testing"
)

func TestPermissionsAndLinks(t *testing.T) {
	t.Chdir(t.TempDir())
	defer syscall.Umask(syscall.Umask(0o022))
	must(t, os.WriteFile("old", nil, 0o600))
	must(t, os.Chmod("old", 0o660))
	must(t, os.Symlink("old", "link"))

	must(t, Write(t.Context(), "new", text("a")))
	must(t, Write(t.Context(), "link", text("b")))
	wantFiles(t, ".", map[string]string{"new": "a", "old": "b", "link": "b"})
	for path, want := range map[string]fs.FileMode{"new": 0o644, "old": 0o660} {
		info, err := os.Stat(path)
		must(t, err)
		if info.Mode() != want {
			t.Errorf("%s has mode %v, want %v", path, info.Mode(), want)
		}
	}
}

// A limit on file size fails a write midway, as a full disk does.
func TestFullDisk(t *testing.T) {
	t.Chdir(t.TempDir())
	var limit syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: limit.Max}))
	err := Write(t.Context(), "out", text(strings.Repeat("x", 2<<20)))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit))
	if !errors.Is(err, syscall.EFBIG) || !strings.HasPrefix(err.Error(), "write out:") {
		t.Errorf("got %v, want out to be too large", err)
	}
	wantFiles(t, ".", nil)
}

func TestPipeIsWrittenDirectly(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, syscall.Mkfifo("pipe", 0o600))
	received := make(chan string)
	go func() {
		content, _ := os.ReadFile("pipe")
		received <- string(content)
	}()
	must(t, Write(t.Context(), "pipe", text("through")))
	if got := <-received; got != "through" {
		t.Errorf("the pipe gave %q", got)
	}
}
