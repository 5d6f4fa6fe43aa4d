package table

import (
	"fmt"
	"strings"
	"testing"
)

func TestFormsOfOneTable(t *testing.T) {
	const want = "[[59 32.1 0 1] [48 -0.5 1 0] [72 30 0 1]]"
	const plain = "age,bmi,sex\n59,32.1,male\n48,-0.5,female\n72,30,male\n"
	swap := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(plain) }
	for name, content := range map[string]string{
		"plain":               plain,
		"semicolons":          swap(",", ";"),
		"decimal commas":      swap(",", ";", ".", ","),
		"quoted commas":       swap("32.1", `"32,1"`, "-0.5", `"-0,5"`),
		"tabs":                swap(",", "\t"),
		"tabs and commas":     swap(",", "\t", ".", ","),
		"bars":                swap(",", "|"),
		"aligned by spaces":   swap(",", "   ", "\n", " \n "),
		"byte-order mark":     "\ufeff" + plain,
		"UTF-16":              "\xff\xfe" + strings.Join(strings.Split(plain, ""), "\x00") + "\x00",
		"CRLF":                swap("\n", "\r\n"),
		"CR":                  swap("\n", "\r"),
		"no last line end":    strings.TrimSpace(plain),
		"quotes":              `"` + strings.TrimSuffix(swap(",", `","`, "\n", "\"\n\""), `"`),
		"spaces":              swap(",", "\u00a0, ", "32.1", ` " 32.1" `),
		"blank rows":          "\n" + swap("\n", "\n \n,,\n"),
		"trailing delimiters": swap("\n", ",\n"),
		"the same, rows only": swap("male\n", "male,\n"),
		"exponents":           swap("32.1", "3.21E+1", "-0.5", "-5e-1", "30", "+30."),
		"title":               "Patients\n" + plain,
		"padded title":        "Patients,,\n,,\n" + plain,
		"wide title":          "Patients, wave 2, final\n\n" + plain,
		"metadata":            "sep=;\nRows;3\nBy;Ann, Bo\n" + swap(",", ";"),
		"letter case":         swap("age", "AGE", "bmi", "Bmi"),
		"pandas index":        swap("age", ",age", "59", "0,59", "48", "1,48", "72", "2,72"),
		"index read back":     swap("age", ",Unnamed: 0,age", "59", "0,7,59", "48", "1,8,48", "72", "2,9,72"),
		"savetxt header":      "# " + plain,
		"full-width letters":  swap("30,male", "30,ｍａｌｅ"),
	} {
		for _, spec := range []string{"", "age,bmi,sex", "1-3"} {
			if got := read(content, spec, Options{}); got != want {
				t.Errorf("%s, columns %q: got %s", name, spec, got)
			}
		}
	}
}

func TestLayouts(t *testing.T) {
	lateNote := "a,b,\n" + strings.Repeat("1,2,\n", sampleSize) + "3,4,note\n"
	check(t, []readCase{
		{content: "1,2\n3,4\n", want: "[[1 2] [3 4]]"},
		{content: "1,5;2\n3;4,5\n", want: "[[1.5 2] [3 4.5]]"},
		{content: "# made by savetxt\n1.0e+00 2.0e+00\n3.0e+00 4.0e+00\n", want: "[[1 2] [3 4]]"},
		{content: "Title\n\n1,2\n3,4\n", want: "[[1 2] [3 4]]"},
		{content: "f,1\nm,2\nf,3\n", want: "[[1 0 1] [0 1 2] [1 0 3]]"},
		{content: "id7,1.5\nid8,2\n", spec: "2", want: "[[1.5] [2]]"},
		{content: "0\n1\n1\n", want: "[[0] [1] [1]]"},
		{content: "f\nm\nf\n", want: "[[1 0] [0 1] [1 0]]"},
		{content: "city\nNew York\nSan Jose\n", want: "[[1 0] [0 1]]"},
		{content: "Title\n\"\"\np\n0.5\n", spec: "p", want: "[[0.5]]"},
		{content: "p,\n0.5,\n", spec: "p", want: "[[0.5]]"},
		{content: "p\n1\n2\n2,5\n", want: "[[1] [2] [2.5]]"},
		{content: ",0,1\n0,5,6\n1,7,8\n", spec: "1", want: "[[6] [8]]"},
		{content: "a,b\n1,x;y\n2,x;z\n", spec: "a", want: "[[1] [2]]"},
		{content: "a,b\n1,\"x,\n\"\"y\"\"\"\n2,\"Big\" Joe\n3,5\"\x00\n", spec: "a", want: "[[1] [2] [3]]"},
		{content: "a,b,b,c\n1,x,inf,1.5\n2,3,,\"2,5\"\n", spec: "a", want: "[[1] [2]]"},
		{content: lateNote, spec: "b", want: "[2] [4]]"},

		{content: lateNote, want: "line 102"},
		{content: "0,1,2\n5,6,7\n", want: "line 1 (\"0\", \"1\", \"2\") may be a header or data"},
		{content: "0\n0.5\n0.25\n", want: "may be a header or data"},
		{content: "land,2023,2024\nFR,1,2\n", want: "may be a header or data"},
		{content: "#REF!,2,3\n4,5,6\n", want: "may be a header or data"},
		{content: "0,1,2\n5,6,7\n", opts: Options{Header: "yes"}, want: "[[5 6 7]]"},
		{content: "0,1,2\n5,6,7\n", opts: Options{Header: "no"}, want: "[[0 1 2] [5 6 7]]"},
		{content: "p\n1,5\n2,5\n", want: `line 1 ("p") may be a title, or a header`},
		{content: "a,b\n1,2\n3\n4,5\n", want: `line 3 ("3") does not have the table's 2 columns`},
		{content: "a,b\n1,2\n3,4,5\n4,5\n", want: "line 3"},
		{content: "1\n2,3\n4,5\n", want: "line 1"},
		{content: "a,b\n1,x\n2,\"y\n3,z\n", want: "line 3: a quote opens"},
		{content: "a,b\n1,x\n2,\"y\n3,\"z\n", want: "line 3: a quote opens"},
		{content: "who,n\nAl,1\nBo,2\nTotal,3\n", spec: "n", want: `line 4 starts with "Total"`},
		{content: "who,n\nAl,1\nBo,2\nTotal,\n", spec: "n", want: `line 4 starts with "Total"`},
		{content: "a;b\n−1,5;2\n3;−4\n", want: "[[-1.5 2] [3 -4]]"},
		{content: "a;b\n−1,500;2\n", want: "may be a fraction or a number of thousands"},
		{content: "part,n\ntotal,1\nhalf,2\ntotal,3\n", spec: "n", want: "[[1] [2] [3]]"},
		{content: "a,b\n", want: "no rows"},
		{content: " \n", want: "the file is empty"},
		{content: "\x1f\x8b\x08\x00\x00\x00\x00\x00", want: "not delimited text"},
		{content: "1", opts: Options{Header: "maybe"}, want: "yes or no"},
	})
}

func TestDecimalMarks(t *testing.T) {
	check(t, []readCase{
		{content: "a,b\n1.234,1\n", want: "[[1.234 1]]"},
		{content: "a;b\n1,234;0,5\n", spec: "a", want: "[[1.234]]"},
		{content: "a;b\n1,234;1\n", want: `line 2, column "a": "1,234" may be a fraction or a number of thousands; pass --decimal comma`},
		{content: "a;b\n1.234;1\n", want: "pass --decimal point"},
		{content: "a;b\n1.234;0,5\n", want: "number of thousands"},
		{content: "a,b\n\"1,234\",0.5\n", want: "number of thousands"},
		{content: "a;b\n1,234;1\n", opts: Options{Decimal: "comma"}, want: "[[1.234 1]]"},
		{content: "a;b\n1,5;1\n2.5;1\n", want: `"2.5" and "1,5" on line 2 have different decimal marks`},
		{content: "1", opts: Options{Decimal: "dot"}, want: "point or comma"},
	})
}

func TestCells(t *testing.T) {
	var many strings.Builder
	for i := range maxLevels + 2 {
		fmt.Fprintf(&many, "id%d\n", i)
	}
	drop := Options{DropMissing: true}
	check(t, []readCase{
		{content: "a,b\r\n1,\"x\r\ny\"\r\n\r\n,z\r\n", want: `standard input: line 5, column "a": the value is missing ("")`},
		{content: "1,2\n3,NA\n", want: `line 2, column 2: the value is missing ("NA")`},
		{content: "a\n1\n\"\"\n2\n", want: `line 3, column "a": the value is missing`},
		{content: "a,b\n1,x\nnan,y\n3,N/A\n4,z\n", opts: drop, want: "[[1 1 0] [4 0 1]]"},
		{content: "a,b\n1,\n", opts: drop, want: "every row has a missing value"},
		{content: "a\n1\n-Inf\n", opts: drop, want: `line 3, column "a": "-Inf" is not finite`},
		{content: "a\n1\n1e999\n", want: `line 3, column "a": "1e999"`},
		{content: "a\n1\n2\nthree\n", want: `line 4, column "a": "three" is text, but "1" on line 2 is a number`},
		{content: "a,b\nkg,m\n1,2\n", want: `"1" is a number, but "kg" on line 2 is text`},
		{content: "a,b\n12%,1\n15%,2\n", want: `"12%" is not a plain number`},
		{content: "a;b\n1;$1,200.50\n", want: "not a plain number"},
		{content: "age\n18-25\n65+\n", want: "[[1 0] [0 1]]"},
		{content: "city\nS\u00e3o Paulo\nSa\u0303o\u00a0Paulo\n", want: "[[1] [1]]"},
		{content: "sex\nmale\nMale.\n", want: `"Male." and "male" may be one value or two`},
		{content: many.String(), want: "more than 1000 different texts"},
	})
}

func TestChoosingColumns(t *testing.T) {
	const content = "id,ID,s-1,s-2,\"w, kg\",x,x,a,a-b,b-c,c\n1,2,3,4,5,6,7,8,9,10,11\n"
	var cases []readCase
	for spec, want := range map[string]string{
		"ID,id":      "[[2 1]]",
		"S-1-s-2, 7": "[[3 4 7]]",
		"4 - 6":      "[[4 5 6]]",
		"w, kg":      "[[5]]",
		`"w, kg",1`:  "[[5 1]]",
		"Id":         "columns 1 and 2 are both named",
		"x":          "columns 6 and 7 are both named",
		"idd":        `no column "idd": the columns (1-11) are "id", "ID", "s-1"`,
		"0":          "no column",
		"3-12":       "no column",
		"4-3":        "runs backwards",
		"a-b-c":      "can be read in 2 ways",
		"1-3,s-1":    `column "s-1" is chosen twice`,
		",":          "not a list of columns",
	} {
		cases = append(cases, readCase{content: content, spec: spec, want: want})
	}
	check(t, append(cases, readCase{content: "1,2\n", spec: "age", want: "no names, only the numbers 1-2"}))
}

func TestTextLimit(t *testing.T) {
	_, err := readText(source{size: maxTextBytes() + 1})
	if err == nil || !strings.Contains(err.Error(), "longer than the limit") {
		t.Errorf("got %v", err)
	}
}

func BenchmarkMillionRows(b *testing.B) {
	content := "age,sex,income,score\n" + strings.Repeat("59,female,26656.25,0.8444218515250481\n48,male,980.5,0.25891675029296335\n", 500_000)
	b.SetBytes(int64(len(content)))
	for b.Loop() {
		must(Read[float64](open(content, Options{}), ""))
	}
}
