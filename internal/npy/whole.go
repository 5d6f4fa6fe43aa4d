package npy

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/fairkl/fairkl-go/internal/dense"
)

// Encode returns the .npy file of m's entries, in the given shape.
func Encode[T dense.Float](m dense.Matrix[T], shape ...int) []byte {
	const headerRoom = 128
	file := appendHeader(make([]byte, 0, headerRoom+m.Rows*m.Cols*dense.SizeOf[T]()), floatName[T](), shape...)
	for i := range m.Rows {
		file = append(file, bytesOf(m.Row(i))...)
	}
	return file
}

// EncodeInteger returns the .npy file of one int64.
func EncodeInteger(n int64) []byte {
	return binary.NativeEndian.AppendUint64(appendHeader(nil, "i8"), uint64(n))
}

// EncodeText returns the .npy file of one string, which NumPy holds as UTF-32.
func EncodeText(text string) []byte {
	letters := []rune(text)
	if text == "" {
		letters = []rune{0} // NumPy has no type of width 0, and pads with NUL
	}
	file := appendHeader(nil, fmt.Sprint("U", len(letters)))
	for _, letter := range letters {
		file = binary.NativeEndian.AppendUint32(file, uint32(letter))
	}
	return file
}

// Decode returns the shape of the array in a whole .npy file, and its values in C order.
func Decode[T dense.Float](file []byte) (shape []int, values []T, err error) {
	h, err := wholeHeader(file, parseDtype)
	if err != nil || h.size == 0 {
		return h.shape, nil, err
	}
	if h.shape == nil {
		values = make([]T, 1)
		return nil, values, decode(values, bytes.Clone(file[h.offset:]), h.dtype)
	}
	r, err := NewReader(bytes.NewReader(file))
	if err != nil {
		return nil, nil, err
	}
	m, err := Read[T](r, r.Rows, nil)
	return h.shape, m.Data, err
}

// DecodeText returns the one string in a whole .npy file.
func DecodeText(file []byte) (string, error) {
	h, err := wholeHeader(file, parseTextType)
	if err != nil {
		return "", err
	}
	if h.shape != nil {
		return "", fmt.Errorf("the array has the shape %.80s, and is not one string", tuple(h.shape))
	}
	var order binary.ByteOrder = binary.LittleEndian
	if h.bigEndian {
		order = binary.BigEndian
	}
	var text strings.Builder
	for rest := file[h.offset:]; len(rest) > 0; rest = rest[4:] {
		text.WriteRune(rune(order.Uint32(rest)))
	}
	return strings.TrimRight(text.String(), "\x00"), nil
}

func parseTextType(descr string) (dtype, error) {
	length, isText := strings.CutPrefix(strings.TrimLeft(descr, "<>"), "U")
	letters, err := strconv.ParseUint(length, 10, 28) // its bytes fit any int
	if !isText || err != nil {
		return dtype{}, errors.New("the array is not text")
	}
	return dtype{'U', 4 * int(letters), descr[0] == '>'}, nil
}

func wholeHeader(file []byte, parse func(string) (dtype, error)) (header, error) {
	h, err := readHeader(bytes.NewReader(file), parse)
	if err != nil {
		return h, err
	}
	return h, h.checkFileSize(int64(len(file)))
}
