package table

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/npy"
)

func must[V any](v V, err error) V {
	if err != nil {
		panic(err)
	}
	return v
}

func open(content string, opts Options) *Table {
	return must(Open("-", strings.NewReader(content), opts))
}

func show[T dense.Float](m dense.Matrix[T]) string {
	var rows [][]T
	for i := range m.Rows {
		rows = append(rows, m.Row(i))
	}
	return fmt.Sprint(rows)
}

// describe prints all of a result, or its error.
func describe[T dense.Float](d Data[T], err error) string {
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(show(d.X), " ", show(d.Y), " ", d.Groups, " ", d.Dropped, " ", d.Categories)
}

// read prints the matrix in content, or the error.
func read(content, spec string, opts Options) string {
	t, err := Open("-", strings.NewReader(content), opts)
	if err != nil {
		return err.Error()
	}
	d, err := Read[float64](t, spec)
	if err != nil {
		return err.Error()
	}
	return show(d.X)
}

func expect(t *testing.T, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

type readCase struct {
	content, spec string
	opts          Options
	want          string
}

func check(t *testing.T, cases []readCase) {
	t.Helper()
	for _, c := range cases {
		if got := read(c.content, c.spec, c.opts); !strings.Contains(got, c.want) {
			t.Errorf("%.80q, columns %q:\ngot  %.300s\nwant %s", c.content, c.spec, got, c.want)
		}
	}
}

func array[T dense.Float](cols int, values ...T) string {
	var saved bytes.Buffer
	must(0, npy.Write(&saved, dense.Of(len(values)/cols, cols, values)))
	return saved.String()
}

func TestDiabetes(t *testing.T) {
	table := must(Open("../../testdata/diabetes.csv", nil, Options{}))
	defer table.Close()
	d := must(ReadPaired[float64](table, "bmi,bp,s5", table, "progression"))
	expect(t, fmt.Sprint(d.X.Rows, d.X.Row(0), d.Y.Row(0), d.Y.Row(441)), "442 [32.1 101 4.8598] [151] [57]")
}

func TestReadPaired(t *testing.T) {
	one := func(xSpec, ySpec string) string {
		table := open("a,b,s\n1,2,f\n3,,m\n5,6,\n7,8,m\n", Options{DropMissing: true})
		return describe(ReadPaired[float64](table, xSpec, table, ySpec))
	}
	expect(t, one("a", "b"), "[[1] [5] [7]] [[2] [6] [8]] [ ] 1 []")
	expect(t, one("", "s"), `[[1 2] [7 8]] [[1 0] [0 1]] [ ] 2 [{s [f m]}]`)
	expect(t, one("a,b", "b"), "[[1 2] [5 6] [7 8]] [[2] [6] [8]]")
	expect(t, one("", ""), "choose the columns of at least one side")
	expect(t, one("1-3", ""), "no columns are left")

	two := func(x, y string) string {
		drop := Options{DropMissing: true}
		return describe(ReadPaired[float64](open(x, drop), "", open(y, drop), ""))
	}
	expect(t, two("a\n1\nNA\n3\n4\n", array(1, 5, 6, math.NaN(), 8)), "[[1] [4]] [[5] [8]] [ ] 2")
	expect(t, two("a\n1\nNA\n", "b\n1\n"), "standard input has 2 and standard input has 1")
}

func TestReadSamples(t *testing.T) {
	samples := func(x, y, spec string) string {
		drop := Options{DropMissing: true}
		return describe(ReadSamples[float64](open(x, drop), open(y, drop), spec))
	}
	expect(t, samples("n,c\n1,red\n2,blue\n,pink\n", "C,N\ngreen,3\nred,4\nred,\n", ""),
		`[[1 0 0 1] [2 1 0 0]] [[3 0 1 0] [4 0 0 1]] [ ] 2 [{c [blue green red]}]`)
	expect(t, samples("a,b\n1,2\n", "b,z,a\n3,x,4\n", "a,b"), "[[1 2]] [[4 3]]")
	expect(t, samples("a,b\n1,2\n", array(2, 3.0, 4), ""), "[[1 2]] [[3 4]]")
	expect(t, samples("a,b\n1,2\n", "a,c\n3,4\n", ""), `no column "b"`)
	expect(t, samples("a,A\n1,2\n", "a,c\n3,4\n", ""), "matches two columns")
	expect(t, samples("a,b\n1,2\n", "A\n3\n", ""), `has 1 (only one has "b"); choose them with --x`)
	expect(t, samples("a\n1\n", "a\nx\n", ""), "one has text and the other numbers")
	expect(t, samples("a\nX\n", "a\nx\n", ""), "may be one value or two")
}

func TestReadGroups(t *testing.T) {
	groups := func(content, spec, by string) string {
		return describe(ReadGroups[float64](open(content, Options{DropMissing: true}), spec, by))
	}
	const people = "n,sex,c,g\n1,male,x,1\n2,female,y,0\n3,male,x,1.0\n,other,z,2\n"
	expect(t, groups(people, "n,c", "sex"), "[[2 0 1]] [[1 1 0] [3 1 0]] [female male] 1")
	expect(t, groups(people, "n", "g"), "[[2]] [[1] [3]] [0 1] 1")
	expect(t, groups(array(2, 5.0, 1, 6, 0), "", "2"), "[[6]] [[5]] [0 1] 0")
	expect(t, groups(people, "c", "sex"), `must have 2 values to split the rows, but has 3: "female", "male", "other"`)
	expect(t, groups(people, "n", "sex,c"), "split by one column")
}

func TestArrays(t *testing.T) {
	saved := array(3, 1, 2, 3, 4, math.NaN(), math.Inf(1))
	check(t, []readCase{
		{content: saved, spec: "1", want: "[[1] [4]]"},
		{content: saved, want: "row 2, column 2: the value is missing (NaN)"},
		{content: saved, spec: "2,1", opts: Options{DropMissing: true}, want: "[[2 1]]"},
		{content: saved, spec: "3", opts: Options{DropMissing: true}, want: "row 2, column 3: +Inf is not finite"},
		{content: saved, spec: "4", want: "only the numbers 1-3"},
		{content: saved[:len(saved)-1], want: "truncated"},
		{content: strings.Replace(saved, "(2, 3), }        ", "(1, 100000000), }", 1), spec: "1-100000000", want: "too many to choose among"},
	})
	expect(t, describe(Read[float32](open("1e39", Options{}), "")), "too large for float32")
}

func TestPaths(t *testing.T) {
	t.Chdir(t.TempDir())
	var archive bytes.Buffer
	z := zip.NewWriter(&archive)
	must(io.WriteString(must(z.Create("conv:0.npy")), array[float32](2, 1, 2)))
	must(io.WriteString(must(z.Create("fc.npy")), array(1, 3.0)))
	must(0, z.Close())
	must(0, os.WriteFile("net.NPZ", archive.Bytes(), 0o666))
	must(0, os.WriteFile("x.dat", []byte(array[float32](1, 4)), 0o666))

	all := must(OpenArchive("net.NPZ", nil))
	defer all.Close()
	expect(t, fmt.Sprint(all.Names), "[conv:0 fc]")
	for path, want := range map[string]string{
		"x.dat":          "true [[4]]",
		"net.NPZ:conv:0": "true [[1 2]]",
		"net.NPZ:fc":     "false [[3]]",
		"-:fc":           "false [[3]]",
		"net.NPZ":        `net.NPZ: the file holds the arrays "conv:0", "fc"; choose one`,
		"net.NPZ:head":   `no array is named "head"`,
		"absent.csv":     "open absent.csv",
	} {
		table, err := Open(path, bytes.NewReader(archive.Bytes()), Options{})
		if err != nil {
			expect(t, err.Error(), want)
			continue
		}
		expect(t, fmt.Sprint(table.Float32(), " ", describe(Read[float32](table, ""))), want)
		table.Close()
	}
}

func TestStream(t *testing.T) {
	batches := func(content string, opts Options) string {
		s := must(NewStream[float64](open(content, opts), "3,1", false))
		out := fmt.Sprint(s.Rows, s.Cols, s.Dropped)
		for {
			m, err := s.Next(2)
			if err != nil {
				return out + " " + err.Error()
			}
			out += " " + show(m)
		}
	}
	const want = "3 2 0 [[3 1] [6 4]] [[9 7]] EOF"
	expect(t, batches("1,2,3\n4,5,6\n7,8,9\n", Options{}), want)
	expect(t, batches(array(3, 1.0, 2, 3, 4, 5, 6, 7, 8, 9), Options{}), want)
	holed := array(3, 1, 2, 3, 4, 5, 6, 7, 8, math.NaN())
	expect(t, batches(holed, Options{}), "[[3 1] [6 4]] standard input: row 3, column 3")
	expect(t, batches(holed, Options{DropMissing: true}), "2 2 1 [[3 1] [6 4]] EOF")
}
