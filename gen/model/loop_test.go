package main

import (
	"slices"
	"testing"

	"github.com/fairkl/fairkl-go/gen/vec"
)

func TestBusiestLoopIsInnermost(t *testing.T) {
	const listing = `
0000000000001000 <routine>:
    1000:      	fmla	v0.4s, v1.4s, v1.4s
    1004:      	ldr	q1, [x4]
    1008:      	fmla	v2.4s, v1.4s, v1.4s
    100c:      	fmla	v3.4s, v1.4s, v1.4s
    1010:      	b.ge	0x1004 <routine+0x4>
    1014:      	fmla	v4.4s, v1.4s, v1.4s
    1018:      	b.ge	0x1014 <routine+0x14>
    101c:      	fmla	v5.4s, v1.4s, v1.4s
    1020:      	fmla	v6.4s, v1.4s, v1.4s
    1024:      	fmla	v7.4s, v1.4s, v1.4s
    1028:      	b.ge	0x1000 <routine>
`
	want := loop{"ldr\tq1, [x4]", "fmla\tv2.4s, v1.4s, v1.4s", "fmla\tv3.4s, v1.4s, v1.4s", "b.ge ."}
	if got := busiestLoop(listing); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSpillsAreRefused(t *testing.T) {
	for _, spill := range []string{"vmovups\t%zmm1, 0x40(%rax)", "vmovups\t0x8(%rsp), %zmm1", "str\tq1, [x4]", "ldr\tq1, [sp, #0x10]"} {
		if cell, err := shareOfPeak(false)(processors[0], vec.Float32, loop{spill}); cell != "spills" || err == nil {
			t.Errorf("%s gives %q and error %v", spill, cell, err)
		}
	}
}
