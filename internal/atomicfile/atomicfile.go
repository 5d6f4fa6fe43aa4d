// Package atomicfile writes files that appear whole or not at all.
package atomicfile

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"

	"github.com/fairkl/fairkl-go/internal/interrupt"
)

// Write gives path the bytes that fill writes, unbuffered, to w. If fill or
// the disk fails, or ctx ends, path stays as it was and nothing is left
// behind. Pass a context from signal.NotifyContext to extend that to Ctrl-C.
//
// As with os.Create, a new file gets 0666 less the umask, an old one keeps its
// permissions, and a link to a file is followed. A device or a pipe cannot be
// replaced, so it is written directly.
//
// Write returns as soon as ctx ends, even if fill is still blocked.
func Write(ctx context.Context, path string, fill func(w io.Writer) error) error {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return replace(ctx, path, nil, fill)
	}
	if err != nil {
		return err
	}
	// Opening the destination refuses a directory or a read-only file before
	// any work. Opening a pipe waits for its reader.
	err = interrupt.Wait(ctx, func() error {
		old, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		if !info.Mode().IsRegular() {
			err = fill(writer{ctx, old, path})
		}
		return errors.Join(err, old.Close())
	})
	if err != nil || !info.Mode().IsRegular() {
		return err
	}
	if path, err = filepath.EvalSymlinks(path); err != nil {
		return err
	}
	return replace(ctx, path, info, fill)
}

// replace fills a temporary file beside path and renames it. old is nil for a new file.
func replace(ctx context.Context, path string, old fs.FileInfo, fill func(io.Writer) error) error {
	perm := fs.FileMode(0o666) // os.CreateTemp would give 0600
	if old != nil {
		perm = old.Mode().Perm()
	}
	dir, _ := filepath.Split(path)
	temp, err := os.OpenFile(fmt.Sprintf("%s.%016x.tmp", dir, rand.Uint64()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return blame(path, err)
	}
	defer os.Remove(temp.Name())
	defer temp.Close()

	if old != nil {
		_ = temp.Chmod(perm) // undoes the umask, on file systems that have permissions
	}
	if err := interrupt.Wait(ctx, func() error { return fill(writer{ctx, temp, path}) }); err != nil {
		return err
	}
	if err := temp.Sync(); err != nil {
		return blame(path, err)
	}
	if err := temp.Close(); err != nil {
		return blame(path, err)
	}
	if err := context.Cause(ctx); err != nil {
		return err
	}
	return blame(path, os.Rename(temp.Name(), path))
}

// writer writes to file until ctx ends.
type writer struct {
	ctx  context.Context
	file *os.File
	path string
}

func (w writer) Write(p []byte) (int, error) {
	if err := context.Cause(w.ctx); err != nil {
		return 0, err
	}
	n, err := w.file.Write(p)
	return n, blame(w.path, err)
}

// blame makes an error from package os name the file that the user asked for,
// not the temporary one.
func blame(path string, err error) error {
	if cause := errors.Unwrap(err); cause != nil {
		return &fs.PathError{Op: "write", Path: path, Err: cause}
	}
	return err
}
