package npy

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/fairkl/fairkl-go/internal/dense"
)

func must[V any](v V, err error) V {
	if err != nil {
		panic(err)
	}
	return v
}

func wantError(t *testing.T, name string, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("%s: got error %v, want %q", name, err, want)
	}
}

// file makes a version 2 .npy file.
func file(descr, fortran, shape string, data []byte) []byte {
	dict := fmt.Sprintf("{'descr': '%s', 'fortran_order': %s, 'shape': (%s)}\n", descr, fortran, shape)
	head := binary.LittleEndian.AppendUint32([]byte(Magic+"\x02\x00"), uint32(len(dict)))
	return slices.Concat(head, []byte(dict), data)
}

func zipped(content []byte) []byte {
	var out bytes.Buffer
	z := zip.NewWriter(&out)
	must(must(z.CreateHeader(&zip.FileHeader{Name: "a.npy"})).Write(content))
	must(0, z.Close())
	return out.Bytes()
}

func openZip(content []byte, name string) (*Reader, error) {
	a, err := NewArchive(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return nil, err
	}
	return a.Open(name)
}

// sources are the ways that a .npy file can arrive.
var sources = map[string]func([]byte) (*Reader, error){
	"file":   func(b []byte) (*Reader, error) { return NewReader(bytes.NewReader(b)) },
	"stream": func(b []byte) (*Reader, error) { return NewReader(bytes.NewBuffer(b)) },
	"zip":    func(b []byte) (*Reader, error) { return openZip(zipped(b), "a") },
}

func whole(r *Reader, err error) (dense.Matrix[float64], error) {
	if err != nil {
		return dense.Matrix[float64]{}, err
	}
	return Read[float64](r, r.Rows, nil)
}

func counting(from, n int) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = float64(from + i)
	}
	return values
}

func TestArraysSavedByNumPy(t *testing.T) {
	saved := must(os.ReadFile("testdata/arrays.npz"))
	want := map[string]dense.Matrix[float64]{
		"vector":   dense.Of(3, 1, counting(0, 3)),
		"booleans": dense.Of(2, 2, []float64{1, 0, 0, 1}),
		"extremes": dense.Of(3, 1, []float64{-1 << 63, 1 << 53, 1<<62 + 1<<10}),
	}
	for code := range strings.FieldsSeq("f2 f4 f8 i1 i2 i4 i8 u1 u2 u4 u8") {
		first := map[byte]int{'f': -12, 'i': -12, 'u': 0}[code[0]]
		for _, layout := range []string{" little C", " little F", " big C", " big F"} {
			want[code+layout] = dense.Of(2, 12, counting(first, 24))
		}
	}
	for name, want := range want {
		r := must(openZip(saved, name))
		if r.Float32() != (name[:2] == "f2" || name[:2] == "f4") {
			t.Errorf("%s: Float32 is %t", name, r.Float32())
		}
		if got := must(whole(r, nil)); got.Rows != want.Rows || !slices.Equal(got.Data, want.Data) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
	for name, want := range map[string]string{
		"inexact": "9007199254740993, which float64 cannot hold", "inexact unsigned": "18446744073709551615",
		"complex": "complex numbers", "object": "Python objects", "structured": "structured records",
		"text": "holds text", "scalar": "0-d", "empty": "is empty", "absent": `the arrays are ["vector" "booleans"`,
	} {
		_, err := whole(openZip(saved, name))
		wantError(t, name, err, want)
	}
}

func TestEveryHalf(t *testing.T) {
	for h := range 1 << 16 {
		exponent, fraction := h>>10&31, float64(h&1023)
		want := math.Ldexp(1024+fraction, exponent-25)
		switch {
		case exponent == 0:
			want = math.Ldexp(fraction, -24)
		case exponent == 31 && fraction == 0:
			want = math.Inf(1)
		case exponent == 31:
			want = math.NaN()
		}
		want = math.Copysign(want, float64(0x7fff-h))
		if got := float64(fromHalf(uint16(h))); math.Float64bits(got) != math.Float64bits(want) && !(math.IsNaN(got) && math.IsNaN(want)) {
			t.Fatalf("%#04x is %v, want %v", h, got, want)
		}
	}
}

// The shapes cross the chunk and tile boundaries in both directions.
func TestBatches(t *testing.T) {
	for _, shape := range [][2]int{{4099, 35}, {3, 30000}} {
		rows, cols := shape[0], shape[1]
		for _, fortran := range []string{"False", "True"} {
			var data []byte
			for k := range rows * cols {
				if fortran == "True" {
					k = k%rows*cols + k/rows
				}
				data = binary.BigEndian.AppendUint32(data, uint32(k))
			}
			for name, open := range sources {
				for _, size := range []int{rows/3 + 1, rows} {
					r := must(open(file(">i4", fortran, fmt.Sprint(rows, ",", cols), data)))
					var got []float64
					batch, err := Read[float64](r, size, nil)
					for ; err == nil; batch, err = Read(r, size, batch.Data) {
						got = append(got, batch.Data...)
					}
					if err != io.EOF || !slices.Equal(got, counting(0, rows*cols)) {
						t.Errorf("%v from a %s, Fortran %s, by %d: wrong values or error %v", shape, name, fortran, size, err)
					}
				}
			}
		}
	}
}

// spy records where each read lands.
type spy struct {
	*bytes.Reader
	reads [][]byte
}

func (s *spy) Read(p []byte) (int, error) {
	s.reads = append(s.reads, p)
	return s.Reader.Read(p)
}

func TestNativeFloatsAreReadInPlace(t *testing.T) {
	var saved bytes.Buffer
	must(0, Write(&saved, dense.Of(3*chunk, 1, counting(0, 3*chunk))))
	src := &spy{Reader: bytes.NewReader(saved.Bytes())}
	r := must(NewReader(src))
	src.reads = nil
	got := bytesOf(must(whole(r, nil)).Data)
	if first := src.reads[0]; &first[0] != &got[0] || len(first) != len(got) {
		t.Errorf("the first read took %d of %d bytes, or went through a buffer", len(first), len(got))
	}
}

// wantRefusal checks that opening and reading fails, and cheaply.
func wantRefusal(t *testing.T, name, want string, open func() (*Reader, error)) {
	t.Helper()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := whole(open())
	runtime.ReadMemStats(&after)
	wantError(t, name, err, want)
	if used := after.TotalAlloc - before.TotalAlloc; used > 2<<20 {
		t.Errorf("%s: allocated %d bytes", name, used)
	}
}

func TestBadFiles(t *testing.T) {
	data := make([]byte, 16)
	for _, c := range []struct {
		content []byte
		want    string
	}{
		{file("<f8", "False", "10000, 10000", data), "truncated"},
		{file("<f8", "True", "10000, 10000", data), "truncated"},
		{file("<f2", "False", "1, 100000000", data), "truncated"},
		{file("<f8", "False", "1,", data), "more than its header claims"},
		{file("<f4", "True", "1, 2", data), "more than its header claims"},
		{file("<f8", "False", "2147483647, 2147483647, 4", data), "too large"},
		{file("<f8", "False", "99999999999999999999,", data), "too large"},
		{file("<f8", "False", "-1, -2", data), "damaged"},
		{file("<f8", "Maybe", "2,", data), "damaged"},
		{file("<f16", "False", "1,", data), `the type "<f16"`},
		{[]byte(Magic + "\x02\x00\xff\xff\xff\xff"), "4294967295 bytes long"},
		{[]byte(Magic + "\x04\x00"), "version 4"},
		{[]byte("age,sex,bmi\n"), "not a .npy file"},
	} {
		for name, open := range sources {
			wantRefusal(t, fmt.Sprintf("%s %q", name, c.content), c.want, func() (*Reader, error) { return open(c.content) })
		}
	}
}

func TestEveryTruncation(t *testing.T) {
	saved := must(os.ReadFile("testdata/matrix.npy"))
	for n := range saved {
		for name, open := range sources {
			_, err := whole(open(saved[:n]))
			if !errors.Is(err, errTruncated) {
				t.Errorf("%d bytes from a %s: got %v", n, name, err)
			}
		}
	}
}

func TestBadArchives(t *testing.T) {
	head := file("<f8", "False", "100000000,", nil)
	var deflated bytes.Buffer
	f := must(flate.NewWriter(&deflated, flate.BestSpeed))
	must(f.Write(head))
	must(0, f.Close())
	for method, stored := range map[uint16][]byte{zip.Store: head, zip.Deflate: deflated.Bytes()} {
		var out bytes.Buffer
		z := zip.NewWriter(&out)
		must(must(z.CreateRaw(&zip.FileHeader{
			Name: "a.npy", Method: method, CompressedSize64: uint64(len(stored)), UncompressedSize64: uint64(len(head)) + 8e8,
		})).Write(stored))
		must(0, z.Close())
		wantRefusal(t, "a zip that backs the header's lie", "truncated", func() (*Reader, error) { return openZip(out.Bytes(), "a") })
	}
	for _, fortran := range []string{"False", "True"} {
		good := zipped(file("|u1", fortran, "2, 2", []byte("abcd")))
		_, err := whole(openZip(bytes.Replace(good, []byte("abcd"), []byte("abce"), 1), "a"))
		wantError(t, "a changed byte", err, "checksum")
		_, err = openZip(good[:len(good)-30], "a")
		wantError(t, "a cut zip", err, "truncated")
		_, err = openZip(bytes.ReplaceAll(good, []byte("a.npy"), []byte("a.xml")), "a")
		wantError(t, "a spreadsheet", err, "no arrays")
	}
}

func TestArrayBeyondMemoryIsRefusedUnread(t *testing.T) {
	for _, fortran := range []string{"False", "True"} {
		_, err := whole(NewReader(bytes.NewBuffer(file("<f8", fortran, "100000000, 10000000", nil))))
		wantError(t, "eight petabytes in a pipe", err, "too much to hold in memory")
	}
}

func TestWriteMatchesNumPy(t *testing.T) {
	if hostBigEndian {
		t.Skip("the saved file is little-endian")
	}
	want := must(os.ReadFile("testdata/matrix.npy"))
	var all, batched bytes.Buffer
	must(0, Write(&all, dense.Of(3, 2, []float32{1, 2.5, -3, 4, 5, 6})))

	wide := dense.Of(3, 3, []float32{1, 2.5, 9, -3, 4, 9, 5, 6, 9})
	w := must(NewWriter[float32](&batched, 3, 2))
	must(0, w.Write(wide.View(0, 0, 2, 2)))
	wantError(t, "too few rows", w.Close(), "1 rows were never written")
	wantError(t, "too many rows", w.Write(wide.View(0, 0, 2, 2)), "does not fit")
	wantError(t, "too many columns", w.Write(wide.View(0, 0, 1, 3)), "does not fit")
	must(0, w.Write(wide.View(2, 0, 1, 2)))
	must(0, w.Close())
	if !bytes.Equal(all.Bytes(), want) || !bytes.Equal(batched.Bytes(), want) {
		t.Errorf("got\n%q and\n%q, want\n%q", &all, &batched, want)
	}
}

// FuzzRead checks that no file panics, and that every source agrees on it.
func FuzzRead(f *testing.F) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		content := file(">i2", []string{"False", "True"}[rng.IntN(2)], "2, 3, 2", []byte("abcdefghijklmnopqrstuvwx"))
		const alphabet = "\x00\x01\xff0123468,()'<>|fiub "
		for range rng.IntN(3) {
			content[rng.IntN(len(content))] = alphabet[rng.IntN(len(alphabet))]
		}
		f.Add(content)
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		want, wantErr := whole(sources["file"](content))
		for name, open := range sources {
			got, err := whole(open(content))
			if (err == nil) != (wantErr == nil) || !bytes.Equal(bytesOf(got.Data), bytesOf(want.Data)) {
				t.Errorf("a %s gives %v, %v; a file gives %v, %v", name, got, err, want, wantErr)
			}
		}
	})
}
