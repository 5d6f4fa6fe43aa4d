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
