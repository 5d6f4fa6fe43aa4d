package npy

import (
	"fmt"
	"io"

	"github.com/fairkl/fairkl-go/internal/dense"
)

// Write writes m as a .npy file in C order.
func Write[T dense.Float](dst io.Writer, m dense.Matrix[T]) error {
	w, err := NewWriter[T](dst, m.Rows, m.Cols)
	if err != nil {
		return err
	}
	return w.Write(m)
}

// A Writer writes a .npy file in C order, a batch of rows at a time.
type Writer[T dense.Float] struct {
	dst        io.Writer
	left, cols int
}

// NewWriter writes the header of a rows × cols array.
func NewWriter[T dense.Float](dst io.Writer, rows, cols int) (*Writer[T], error) {
	if _, err := dst.Write(appendHeader(nil, floatName[T](), rows, cols)); err != nil {
		return nil, err
	}
	return &Writer[T]{dst, rows, cols}, nil
}

// Write appends the rows of m.
func (w *Writer[T]) Write(m dense.Matrix[T]) error {
	if m.Cols != w.cols || m.Rows > w.left {
		return fmt.Errorf("npy: a %d × %d batch does not fit the %d × %d values left to write", m.Rows, m.Cols, w.left, w.cols)
	}
	w.left -= m.Rows
	if m.Stride == m.Cols {
		m = dense.Of(1, m.Rows*m.Cols, m.Data) // one write for all
	}
	for i := range m.Rows {
		if _, err := w.dst.Write(bytesOf(m.Row(i))); err != nil {
			return err
		}
	}
	return nil
}

// Close checks that every promised row was written. It does not close the destination.
func (w *Writer[T]) Close() error {
	if w.left > 0 {
		return fmt.Errorf("npy: %d rows were never written", w.left)
	}
	return nil
}
