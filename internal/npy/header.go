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
	shape   []int
	offset  int64 // of the data in the file
	size    int64 // of the data, in bytes
}

// The header is a Python dictionary with these three entries in any order.
var (
	descrEntry = regexp.MustCompile(`['"]descr['"]\s*:\s*(\[|['"][^'"]*)`)
	orderEntry = regexp.MustCompile(`['"]fortran_order['"]\s*:\s*(True|False)`)
	shapeEntry = regexp.MustCompile(`['"]shape['"]\s*:\s*\(([^)]*)\)`)
)

// readHeader reads the header of an array whose type parse accepts.
func readHeader(src io.Reader, parse func(descr string) (dtype, error)) (header, error) {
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
	return parseHeader(string(dict), int64(len(start)+lengthSize+len(dict)), parse)
}

func parseHeader(dict string, offset int64, parse func(descr string) (dtype, error)) (header, error) {
	descr := descrEntry.FindStringSubmatch(dict)
	order := orderEntry.FindStringSubmatch(dict)
	shape := shapeEntry.FindStringSubmatch(dict)
	if descr == nil || order == nil || shape == nil {
		return header{}, errors.New("the header is damaged: it lacks descr, fortran_order or shape")
	}
	element, err := parse(strings.TrimLeft(descr[1], `'"`))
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
		case err != nil || int64(n) > math.MaxInt64/2/max(h.size, 1) || h.shape != nil && n > math.MaxInt/max(cols, 1):
			return header{}, fmt.Errorf("the shape (%.80s) is too large", shape[1])
		}
		if h.shape != nil {
			cols *= n
		}
		h.shape, h.size = append(h.shape, n), h.size*int64(n)
	}
	return h, nil
}

// appendHeader appends the header of an array in C order.
func appendHeader(dst []byte, element string, shape ...int) []byte {
	order := '<'
	if hostBigEndian {
		order = '>'
	}
	dict := fmt.Sprintf("{'descr': '%c%s', 'fortran_order': False, 'shape': %s, }", order, element, tuple(shape))
	const start = Magic + "\x01\x00"
	dict += strings.Repeat(" ", 63-(len(start)+2+len(dict))%64) + "\n" // the format aligns the data to 64 bytes
	return append(binary.LittleEndian.AppendUint16(append(dst, start...), uint16(len(dict))), dict...)
}

// tuple writes a shape as Python does.
func tuple(shape []int) string {
	axes := strings.ReplaceAll(strings.Trim(fmt.Sprint(shape), "[]"), " ", ", ")
	if len(shape) == 1 {
		axes += ","
	}
	return "(" + axes + ")"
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
