// Package npy reads NumPy's .npy and .npz files as matrices, and writes .npy.
//
// No size in a file is trusted: memory is allocated only for data that is
// known to be there or that has already arrived.
package npy

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// Magic starts every .npy file.
const Magic = "\x93NUMPY"

// maxHeader is far above the 2 kB that NumPy's 64 axes can need.
const maxHeader = 1 << 16

var errTruncated = errors.New("the file is truncated: it holds less than its header claims")

// A header describes the array that follows it.
type header struct {
	dtype
	fortran bool
	shape   []int // at least one axis, and none of length 0
	offset  int64 // of the data in the file
	size    int64 // of the data, in bytes
}

// The header is a Python dictionary with these three entries in any order.
var (
	descrEntry = regexp.MustCompile(`['"]descr['"]\s*:\s*(\[|['"][^'"]*)`)
	orderEntry = regexp.MustCompile(`['"]fortran_order['"]\s*:\s*(True|False)`)
	shapeEntry = regexp.MustCompile(`['"]shape['"]\s*:\s*\(([^)]*)\)`)
)

func readHeader(src io.Reader) (header, error) {
	var start [len(Magic) + 2]byte
	if err := readFull(src, start[:]); err != nil {
		return header{}, err
	}
	if string(start[:len(Magic)]) != Magic {
		return header{}, errors.New("not a .npy file")
	}
	var length [4]byte
	lengthSize := len(length)
	switch version := start[len(Magic)]; version {
	case 1:
		lengthSize = 2
	case 2, 3:
	default:
		return header{}, fmt.Errorf("unknown .npy version %d", version)
	}
	if err := readFull(src, length[:lengthSize]); err != nil {
		return header{}, err
	}
	n := binary.LittleEndian.Uint32(length[:])
	if n > maxHeader {
		return header{}, fmt.Errorf("the header claims to be %d bytes long; the limit is %d", n, maxHeader)
	}
	dict := make([]byte, n)
	if err := readFull(src, dict); err != nil {
		return header{}, err
	}
	return parseHeader(string(dict), int64(len(start)+lengthSize+len(dict)))
}

func parseHeader(dict string, offset int64) (header, error) {
	descr := descrEntry.FindStringSubmatch(dict)
	order := orderEntry.FindStringSubmatch(dict)
	shape := shapeEntry.FindStringSubmatch(dict)
	if descr == nil || order == nil || shape == nil {
		return header{}, errors.New("the header is damaged: it lacks descr, fortran_order or shape")
	}
	element, err := parseDtype(strings.TrimLeft(descr[1], `'"`))
	if err != nil {
		return header{}, err
	}
	h := header{dtype: element, fortran: order[1] == "True", offset: offset, size: int64(element.width)}
	cols := 1
	for axis := range strings.FieldsSeq(strings.ReplaceAll(shape[1], ",", " ")) {
		n, err := strconv.Atoi(strings.TrimSuffix(axis, "L")) // Python 2 wrote 3L
		switch {
		case errors.Is(err, strconv.ErrSyntax) || n < 0:
			return header{}, fmt.Errorf("the header is damaged: its shape is %.80q", shape[1])
		case n == 0:
			return header{}, fmt.Errorf("the array is empty: its shape is (%.80s)", shape[1])
		case err != nil || int64(n) > math.MaxInt64/2/h.size || h.shape != nil && n > math.MaxInt/cols:
			return header{}, fmt.Errorf("the shape (%.80s) is too large", shape[1])
		}
		if h.shape != nil {
			cols *= n
		}
		h.shape, h.size = append(h.shape, n), h.size*int64(n)
	}
	if h.shape == nil {
		return header{}, errors.New("the array is a single number (0-d), with no rows")
	}
	return h, nil
}

// readFull fills p with bytes that the file has promised.
func readFull(src io.Reader, p []byte) error {
	_, err := io.ReadFull(src, p)
	return truncated(err)
}

// truncated explains an early end of input, and passes other errors on.
func truncated(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errTruncated
	}
	return err
}
