package table

import (
	"fmt"
	"strings"
	"testing"
)

func TestInvisibleCharactersMakeNoNewValue(t *testing.T) {
	const text = "age\u200e,sex\n1,male\n2,male\x00\n3,\u200bmale\n4,fe\u00admale\n5,\ufeff\n"
	d := must(Read[float64](must(Open("-", strings.NewReader(text), Options{DropMissing: true})), "age,sex"))
	expect(t, fmt.Sprint(d.Categories, d.Dropped), "[{sex [female male]}] 1")
}

func TestStrayCharactersMakeNoNewValue(t *testing.T) {
	const start = "n,town\n1,New York\n2,Ayr\n3,"
	check(t, []readCase{
		{content: start + "\x1b[01;31m\x1b[KAyr\x1b[m\x1b[K\n", spec: "town", want: "[[0 1] [1 0] [1 0]]"},
		{content: start + "\"New\nYork\"\n4,New\tYork\n", spec: "town", want: "[[0 1] [1 0] [0 1] [0 1]]"},
		{content: start + "A\tyr\n", want: "may be one value or two"},
		{content: start + "\"A\nyr\"\n", want: "may be one value or two"},
		{content: start + "Ayr\a\n", want: "may be one value or two"},
		{content: "n,m\n1,\x1b[31m5\x1b[0m\n2,\x1b[31m6\x1b[0m\n", want: "is not a plain number"},
	})
}
