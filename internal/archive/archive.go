// Package archive saves maps and models as versioned .npz files, which
// numpy.load opens without pickle.
//
// A file has named arrays, numbers and strings. Two are always there: "kind",
// which says what the others mean, and "version", which counts that kind's
// formats from 1.
package archive

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/fairkl/fairkl-go/internal/npy"
)

// ErrFile is the kind of every error that is the fault of a file's contents.
var ErrFile = errors.New("fairkl: bad file")

// File is the contents of a file. Its getters return zeros for what is missing or
// malformed, and keep the first such fault for Err.
type File struct {
	entries map[string][]byte // each a .npy file
	err     error
}

// New returns a file with nothing but its kind and version.
func New(kind string, version int) *File {
	f := &File{entries: map[string][]byte{}}
	f.PutText("kind", kind)
	f.PutInteger("version", int64(version))
	return f
}

// Write writes f. The same contents give the same bytes.
func (f *File) Write(dst io.Writer) error {
	firstDay := time.Date(1980, 1, 1, 0, 0, 0, 0, time.UTC) // that a zip can name
	z := zip.NewWriter(dst)
	for _, name := range slices.Sorted(maps.Keys(f.entries)) {
		entry, err := z.CreateHeader(&zip.FileHeader{Name: name + ".npy", Modified: firstDay})
		if err != nil {
			return err
		}
		if _, err := entry.Write(f.entries[name]); err != nil {
			return err
		}
	}
	return z.Close()
}

// Read reads a file of one of the kinds, in a version up to newest, and checks all
// its checksums. It refuses one that takes more than limit bytes, packed or not.
func Read(src io.Reader, limit int64, newest int, kinds ...string) (*File, error) {
	packed, err := readZip(src, limit)
	if err != nil {
		return nil, err
	}
	f := &File{entries: map[string][]byte{}}
	if err := f.unpack(packed, limit); err != nil {
		return nil, err
	}
	if !f.Has("kind") || !f.Has("version") {
		return nil, fmt.Errorf(`%w: fairkl did not save it: it lacks the arrays "kind" and "version"`, ErrFile)
	}
	switch kind, version := f.Kind(), f.Integer("version"); {
	case !slices.Contains(kinds, kind):
		f.Failf("its kind is %.40q, not %s", kind, strings.Join(kinds, " or "))
	case version > int64(newest):
		f.Failf("its format is version %d, but this release reads only up to %d; upgrade fairkl", version, newest)
	case version < 1:
		f.Failf("it is damaged: its version is %d", version)
	}
	if f.err != nil {
		return nil, f.err
	}
	return f, nil
}

// readZip returns the bytes of src, but reads little of what is no zip.
func readZip(src io.Reader, limit int64) ([]byte, error) {
	start, err := io.ReadAll(io.LimitReader(src, int64(len(npy.ArchiveMagic))))
	if err != nil {
		return nil, err
	}
	if string(start) != npy.ArchiveMagic {
		return nil, fmt.Errorf("%w: it is not a .npz file", ErrFile)
	}
	packed, err := io.ReadAll(io.MultiReader(bytes.NewReader(start), io.LimitReader(src, limit)))
	if err == nil && int64(len(packed)) > limit {
		err = tooLarge(limit)
	}
	return packed, err
}

func (f *File) unpack(packed []byte, limit int64) error {
	z, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	if err != nil {
		return fmt.Errorf("%w: it is damaged or truncated: %v", ErrFile, err)
	}
	left := uint64(limit)
	for _, entry := range z.File {
		if entry.UncompressedSize64 > left {
			return tooLarge(limit)
		}
		left -= entry.UncompressedSize64
	}
	for _, entry := range z.File {
		name := strings.TrimSuffix(entry.Name, ".npy")
		if !hasItsName(entry, packed) {
			return fmt.Errorf("%w: the name %.40q is damaged", ErrFile, name)
		}
		if f.entries[name], err = contents(entry, len(packed)); err != nil {
			return fmt.Errorf("%w: %.40q is damaged: %v", ErrFile, name, err)
		}
	}
	return nil
}

// hasItsName reports whether an entry's name in the directory is also before its data.
// No checksum covers names, and an optional array with a damaged one would go unnoticed.
func hasItsName(entry *zip.File, packed []byte) bool {
	const mostBetween = 1 << 16
	end, err := entry.DataOffset()
	if err != nil || end > int64(len(packed)) {
		return false
	}
	return bytes.LastIndex(packed[max(0, int(end)-mostBetween-len(entry.Name)):end], []byte(entry.Name)) >= 0
}

// contents trusts an entry's size up to that of the whole file. More must be
// proved by decompressing, which fails beyond the size that was claimed.
func contents(entry *zip.File, trusted int) ([]byte, error) {
	src, err := entry.Open() // holds nothing that needs closing
	if err != nil {
		return nil, err
	}
	var all bytes.Buffer
	all.Grow(int(min(entry.UncompressedSize64, uint64(trusted))) + bytes.MinRead)
	_, err = all.ReadFrom(src)
	return all.Bytes(), err
}

func tooLarge(limit int64) error {
	return fmt.Errorf("%w: it is damaged, or holds more than the memory limit of %.3g bytes", ErrFile, float64(limit))
}

// Failf notes a fault in the file's contents, unless there is one already.
func (f *File) Failf(format string, args ...any) {
	if f.err == nil {
		f.err = fmt.Errorf("%w: %s", ErrFile, fmt.Sprintf(format, args...))
	}
}

// Err returns the first fault, which is an [ErrFile].
func (f *File) Err() error { return f.err }
