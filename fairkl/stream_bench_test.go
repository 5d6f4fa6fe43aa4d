package fairkl_test

import (
	"fmt"
	"testing"
)

func BenchmarkLinearStream(b *testing.B) {
	for _, size := range [][3]int{{1 << 20, 1, 1 << 14}, {16384, 256, 256}, {4096, 2048, 1024}} {
		for _, debiased := range []bool{false, true} {
			b.Run(fmt.Sprintf("%dx%d/batch=%d/debiased=%v", size[0], size[1], size[2], debiased), func(b *testing.B) {
				x, y := normal[float32](1, size[0], size[1]), normal[float32](2, size[0], size[1])
				for b.Loop() {
					must(streamed(x, y, 1, size[2:], debiasedIf(debiased)).CKA())
				}
			})
		}
	}
}
