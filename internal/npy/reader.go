package npy

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/memory"
)

// chunk is the number of values converted at a time, which stay in cache.
const chunk = 1 << 16

var errTrailing = errors.New("the file holds more than its header claims; save one array to a file, or use .npz")

// A Reader reads an array as a matrix with one row per first index.
type Reader struct {
	Rows, Cols int

	header
	src      io.Reader
	data     io.ReaderAt // the array's bytes, where they can be read in any order
	verified bool        // the data is known to be all there
	next     int         // the first unread row
	scratch  []byte
}

// NewReader reads the header of a .npy file. If src has ReadAt and Size, as an
// io.SectionReader does, a truncated file is refused here. Otherwise it is
// found out by Read.
func NewReader(src io.Reader) (*Reader, error) {
	r, err := newStreamReader(src)
	if file, ok := src.(interface {
		io.ReaderAt
		Size() int64
	}); ok && err == nil {
		r.data, r.verified = io.NewSectionReader(file, r.offset, r.size), true
		err = r.checkFileSize(file.Size())
	}
	if err != nil {
		return nil, err
	}
	return r, nil
}

func newStreamReader(src io.Reader) (*Reader, error) {
	h, err := readHeader(src, parseDtype)
	switch {
	case err != nil:
		return nil, err
	case h.shape == nil:
		return nil, errors.New("the array is a single number (0-d), with no rows")
	case h.size == 0:
		return nil, fmt.Errorf("the array is empty: its shape is %.80s", tuple(h.shape))
	}
	r := &Reader{Rows: h.shape[0], Cols: int(h.size / int64(h.width) / int64(h.shape[0])), header: h, src: src}
	r.fortran = r.fortran && r.Cols > 1 // one column is the same in either order
	return r, nil
}

func (h header) checkFileSize(size int64) error {
	switch want := h.offset + h.size; {
	case size < want:
		return fmt.Errorf("%w (%d bytes, not %d)", errTruncated, size, want)
	case size > want:
		return errTrailing
	}
	return nil
}

// Float32 reports whether the array holds float16 or float32, and so is best
// read as float32. Every other array is best read as float64.
func (r *Reader) Float32() bool { return r.kind == 'f' && r.width <= 4 }

// Read returns the next rows of r, or as many as are left: Read(r, r.Rows, nil)
// is the whole array. After the last row it returns io.EOF. The result uses
// buf if that is large enough, so pass the previous batch's Data.
func Read[T dense.Float](r *Reader, rows int, buf []T) (m dense.Matrix[T], err error) {
	if r.next == r.Rows {
		return m, io.EOF
	}
	rows = min(rows, r.Rows-r.next)
	if err := r.fits(rows, dense.SizeOf[T]()); err != nil {
		return m, err
	}
	if r.fortran {
		buf, err = readColumnMajor(r, rows, buf)
	} else {
		buf, err = readRowMajor(r, rows, buf)
	}
	if err != nil {
		return m, err
	}
	r.next += rows
	return dense.Of(rows, r.Cols, buf), nil
}

// fits refuses rows that memory cannot hold, because Go cannot recover from an allocation that fails.
func (r *Reader) fits(rows, bytesEach int) error {
	size, limit := float64(rows)*float64(r.Cols)*float64(bytesEach), min(memory.Limit(), math.MaxInt)
	if size > limit {
		return fmt.Errorf("%d × %d values take %.3g GB, too much to hold in memory; the limit here is %.3g GB", rows, r.Cols, size/1e9, limit/1e9)
	}
	return nil
}

func readRowMajor[T dense.Float](r *Reader, rows int, buf []T) ([]T, error) {
	buf = buf[:0]
	for total := rows * r.Cols; len(buf) < total; {
		n := total - len(buf)
		if !r.verified {
			n = min(n, max(chunk, len(buf))) // at most double what has arrived
		}
		buf = extend(buf, n)
		if err := readValues(r, r.src, buf[len(buf)-n:]); err != nil {
			return nil, err
		}
	}
	if r.next+rows == r.Rows {
		return buf, expectEnd(r.src)
	}
	return buf, nil
}

// extend lengthens s by n arbitrary values.
func extend[T dense.Float](s []T, n int) []T {
	if len(s)+n <= cap(s) {
		return s[:len(s)+n]
	}
	longer := dense.Allocate[T](len(s) + n)
	copy(longer, s)
	return longer
}

// readValues fills dst with consecutive elements from src.
func readValues[T dense.Float](r *Reader, src io.Reader, dst []T) error {
	if r.dtype == dtypeOf[T]() {
		return readFull(src, bytesOf(dst))
	}
	for part := range slices.Chunk(dst, chunk) {
		r.scratch = slices.Grow(r.scratch[:0], len(part)*r.width)[:len(part)*r.width]
		if err := readFull(src, r.scratch); err != nil {
			return err
		}
		if err := decode(part, r.scratch, r.dtype); err != nil {
			return err
		}
	}
	return nil
}

// expectEnd reads past the array, which is also when a zip checks its checksum.
func expectEnd(src io.Reader) error {
	switch _, err := io.ReadFull(src, make([]byte, 1)); err {
	case nil:
		return errTrailing
	case io.EOF:
		return nil
	default:
		return truncated(err)
	}
}
