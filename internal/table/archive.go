package table

import (
	"fmt"
	"io"

	"github.com/fairkl/fairkl-go/internal/npy"
)

// An Archive is an open .npz file, of which several arrays are wanted.
type Archive struct {
	Name  string   // for messages
	Names []string // of the arrays, in the order saved

	file   *Table
	arrays *npy.Archive
}

// OpenArchive opens a path as Open does. With ":NAME" it lists only that array.
func OpenArchive(path string, stdin io.Reader) (*Archive, error) {
	path, only := splitArrayName(path)
	file := &Table{Name: path}
	src, err := file.source(path, stdin)
	if err != nil {
		return nil, err
	}
	arrays, err := openArchive(src)
	if err != nil {
		file.Close()
		return nil, file.blame(err)
	}
	a := &Archive{Name: file.Name, Names: arrays.Names, file: file, arrays: arrays}
	if only != "" {
		a.Names = []string{only}
	}
	return a, nil
}

// Open opens one array, which can be read until the archive is closed.
func (a *Archive) Open(name string) (t *Table, err error) {
	t = &Table{Name: fmt.Sprintf("%s:%s", a.Name, name)}
	if t.array, err = a.arrays.Open(name); err != nil {
		return nil, t.blame(err)
	}
	t.columns.count = t.array.Cols
	return t, nil
}

// Close closes the file. Matrices that were read stay valid.
func (a *Archive) Close() { a.file.Close() }
