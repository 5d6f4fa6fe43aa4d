// Package table reads the command's input: chosen columns of delimited text,
// .npy and .npz files, as matrices of finite numbers. docs/files.md states the
// rules. Errors name the file and the place, and are meant for users.
package table

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/fairkl/fairkl-go/internal/npy"
)

// Options settle what a file leaves open. Errors refer to them as the flags
// --header, --decimal and --drop-missing.
type Options struct {
	Header      string // "yes", "no", or "" to tell from the file
	Decimal     string // "point", "comma", or "" to tell from the file
	DropMissing bool   // drop rows with a missing cell instead of failing
}

// A Table is an open input, whose rows can be read once.
type Table struct {
	Name string // for messages

	columns     columns
	text        *text       // set for delimited text
	array       *npy.Reader // set otherwise
	dropMissing bool
	file        *os.File     // nil for standard input
	restart     func() error // goes back to the first row; nil for a pipe
}

// Open opens a path, "FILE.npz:NAME" for one array of several, or "-" for
// stdin. The content decides the format.
func Open(path string, stdin io.Reader, opts Options) (*Table, error) {
	if opts.Header != "" && opts.Header != "yes" && opts.Header != "no" {
		return nil, fmt.Errorf("--header is yes or no, not %q", opts.Header)
	}
	if opts.Decimal != "" && decimalMarks[opts.Decimal] == 0 {
		return nil, fmt.Errorf("--decimal is point or comma, not %q", opts.Decimal)
	}
	t := &Table{Name: path, dropMissing: opts.DropMissing}
	path, arrayName := splitArrayName(path)
	src, err := t.source(path, stdin)
	if err != nil {
		return nil, err
	}
	if err := t.start(src, arrayName, opts); err != nil {
		t.Close()
		return nil, t.blame(err)
	}
	if src.size > 0 {
		t.restart = func() error {
			src.Reader = io.NewSectionReader(t.file, 0, src.size)
			return t.start(src, arrayName, opts)
		}
	}
	return t, nil
}

// File returns the file, or "-", that Open reads for path.
func File(path string) string {
	file, _ := splitArrayName(path)
	return file
}

// Rows returns the number of rows of an array.
func (t *Table) Rows() int { return t.array.Rows }

// Float32 reports whether t holds float16 or float32, and so is best read as
// float32. Everything else is best read as float64.
func (t *Table) Float32() bool { return t.array != nil && t.array.Float32() }

// IsText reports whether t is delimited text, and not an array.
func (t *Table) IsText() bool { return t.array == nil }

// Close closes the file. Matrices that were read stay valid.
func (t *Table) Close() {
	if t.file != nil {
		t.file.Close() // only read, so there is nothing to lose
	}
}

func (t *Table) blame(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", t.Name, err)
}

func splitArrayName(path string) (file, name string) {
	if name, ok := strings.CutPrefix(path, "-:"); ok {
		return "-", name
	}
	for i := len(".npz"); i < len(path); i++ {
		if strings.EqualFold(path[i-len(".npz"):i+1], ".npz:") {
			return path[:i], path[i+1:]
		}
	}
	return path, ""
}

// A source is a file's content, with a look at how it starts.
type source struct {
	io.Reader // an *io.SectionReader for a regular file
	head      string
	size      int64 // 0 if unknown
}

func (t *Table) source(path string, stdin io.Reader) (src source, err error) {
	if path == "-" {
		t.Name, src.Reader = "standard input", stdin
	} else if t.file, err = os.Open(path); err != nil {
		return src, err
	} else {
		src.Reader = t.file
	}
	buffered := bufio.NewReader(src.Reader)
	head, err := buffered.Peek(len(npy.Magic))
	if err != nil && err != io.EOF {
		t.Close()
		return src, err
	}
	src.Reader, src.head = buffered, string(head)
	if t.file != nil {
		if info, err := t.file.Stat(); err == nil && info.Mode().IsRegular() {
			src.Reader, src.size = io.NewSectionReader(t.file, 0, info.Size()), info.Size()
		}
	}
	return src, nil
}

// start reads as far as is needed to know the columns.
func (t *Table) start(src source, arrayName string, opts Options) (err error) {
	switch {
	case arrayName != "" || strings.HasPrefix(src.head, npy.ArchiveMagic):
		t.array, err = openArray(src, arrayName)
	case src.head == npy.Magic:
		t.array, err = npy.NewReader(src.Reader)
	default:
		t.text, t.columns, err = openText(src, opts)
		return err
	}
	if err != nil {
		return err
	}
	t.columns.count = t.array.Cols
	return nil
}

func openArray(src source, name string) (*npy.Reader, error) {
	archive, err := openArchive(src)
	if err != nil {
		return nil, err
	}
	if name == "" && len(archive.Names) > 1 {
		return nil, fmt.Errorf("the file holds the arrays %s; choose one by adding :NAME to its path", list(archive.Names))
	}
	return archive.Open(cmp.Or(name, archive.Names[0]))
}

func openArchive(src source) (*npy.Archive, error) {
	if !strings.HasPrefix(src.head, npy.ArchiveMagic) {
		return nil, errors.New("not a .npz file")
	}
	if file, ok := src.Reader.(io.ReaderAt); ok {
		return npy.NewArchive(file, src.size)
	}
	content, err := io.ReadAll(src) // a zip's index is at its end
	if err != nil {
		return nil, err
	}
	return npy.NewArchive(bytes.NewReader(content), int64(len(content)))
}
