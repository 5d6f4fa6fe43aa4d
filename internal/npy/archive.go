package npy

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"strings"
)

// ArchiveMagic starts every .npz file that holds an array.
const ArchiveMagic = "PK\x03\x04"

// An Archive is a .npz file: a zip of named .npy files.
type Archive struct {
	Names []string // of the arrays, in the order saved

	files map[string]*zip.File
	size  int64
}

// NewArchive reads the list of arrays in a .npz file.
func NewArchive(src io.ReaderAt, size int64) (*Archive, error) {
	z, err := zip.NewReader(src, size)
	if err != nil {
		return nil, fmt.Errorf("the .npz file is damaged or truncated: %w", err)
	}
	a := &Archive{files: map[string]*zip.File{}, size: size}
	for _, f := range z.File {
		if name, ok := strings.CutSuffix(f.Name, ".npy"); ok {
			a.Names, a.files[name] = append(a.Names, name), f
		}
	}
	if a.Names == nil {
		return nil, errors.New("the file is a zip with no arrays in it; save a spreadsheet as CSV, and a tensor as .npy")
	}
	return a, nil
}

// Open reads the header of the array with this name.
func (a *Archive) Open(name string) (*Reader, error) {
	f, ok := a.files[name]
	if !ok {
		return nil, fmt.Errorf("no array is named %q; the arrays are %q", name, a.Names)
	}
	src, err := f.Open() // holds nothing that needs closing
	if err != nil {
		return nil, err
	}
	r, err := newStreamReader(src)
	if err != nil {
		return nil, err
	}
	if err := r.checkFileSize(int64(f.UncompressedSize64)); err != nil {
		return nil, err
	}
	// The zip's own sizes are claims too. One within the archive's length is
	// safe to allocate, and a larger one must be proved by decompressing.
	r.verified = r.size <= a.size
	return r, nil
}
