package npy

import (
	"bytes"
	"io"

	"github.com/fairkl/fairkl-go/internal/dense"
)

// readColumnMajor gathers rows from a Fortran-order array, and transposes them
// a tile at a time so that reads are long and writes stay in cache.
func readColumnMajor[T dense.Float](r *Reader, rows int, buf []T) ([]T, error) {
	if r.data == nil {
		if err := r.bufferStream(); err != nil {
			return nil, err
		}
	}
	buf = extend(buf[:0], rows*r.Cols)
	height := min(rows, chunk/16)
	width := min(r.Cols, chunk/height)
	tile, places := make([]T, height*width), make([]int, width)
	for top := 0; top < rows; top += height {
		for left := 0; left < r.Cols; left += width {
			h, w := min(height, rows-top), min(width, r.Cols-left)
			if err := readTile(r, tile[:h*w], r.next+top, left, h); err != nil {
				return nil, err
			}
			for j := range w {
				places[j] = r.placeInRow(left + j)
			}
			for i := range h {
				row := buf[(top+i)*r.Cols:]
				for j, place := range places[:w] {
					row[place] = tile[j*h+i]
				}
			}
		}
	}
	return buf, nil
}

// readTile fills tile with runs of height values, one from each stored column.
func readTile[T dense.Float](r *Reader, tile []T, top, left, height int) error {
	if height == r.Rows {
		height = len(tile) // whole columns are adjacent, so one run has them all
	}
	for j := range len(tile) / height {
		start := (int64(left+j)*int64(r.Rows) + int64(top)) * int64(r.width)
		if err := readValues(r, io.NewSectionReader(r.data, start, r.size-start), tile[j*height:][:height]); err != nil {
			return err
		}
	}
	return nil
}

// placeInRow turns an index into the later axes from Fortran order to C order,
// so that a row is NumPy's a[i].ravel() however the array was saved.
func (h header) placeInRow(stored int) (place int) {
	for _, n := range h.shape[1:] {
		place, stored = place*n+stored%n, stored/n
	}
	return place
}

// bufferStream keeps all of a stream, because even its first row ends near the end.
func (r *Reader) bufferStream() error {
	if err := r.fits(r.Rows, r.width); err != nil {
		return err
	}
	data, err := io.ReadAll(io.LimitReader(r.src, r.size+1))
	if err != nil {
		return truncated(err)
	}
	if err := r.checkFileSize(r.offset + int64(len(data))); err != nil {
		return err
	}
	r.data = bytes.NewReader(data)
	return nil
}
