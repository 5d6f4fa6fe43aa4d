package api

import (
	"cmp"
	"encoding"
	"io"

	"github.com/fairkl/fairkl-go/internal/archive"
	"github.com/fairkl/fairkl-go/internal/memory"
)

// Read reads a saved file of one of the kinds, within the memory limit.
func (o *Options) Read(r io.Reader, newest int, kinds ...string) (*archive.File, error) {
	return archive.Read(r, cmp.Or(o.MemoryLimit, int64(memory.Limit())), newest, kinds...)
}

// PutKernel stores a public kernel as its text.
func PutKernel(file *archive.File, name string, k encoding.TextMarshaler) error {
	text, err := k.MarshalText()
	file.PutText(name, string(text))
	return err
}

// GetKernel reads what PutKernel stored, or leaves an error in the file.
func GetKernel(file *archive.File, name string, k encoding.TextUnmarshaler) {
	if err := k.UnmarshalText([]byte(file.Text(name))); err != nil {
		file.Failf("its kernel cannot be read: %v", err)
	}
}
