package features

import (
	"math"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// The stream is that of Keras 3 on JAX, so that features agree with the Python
// library's. What a seed gives must never change. The second word of the key
// tells the draws of one seed apart.
const weightDraw, phaseDraw = 0, 1

// Draw fills the contiguous w with weights from N(0, 1/σ²) and b with phases from U(0, 2π).
func Draw[T dense.Float](c engine.Call, w dense.Matrix[T], b []T, sigma float64, seed uint32) error {
	err := draw(c.Aside(), b, seed, phaseDraw, func(dst, fractions []T) {
		for j, u := range fractions {
			dst[j] = T(float32(u) * (2 * math.Pi))
		}
	})
	if err != nil {
		return err
	}
	return draw(c, w.Data[:w.Rows*w.Cols], seed, weightDraw, func(dst, fractions []T) {
		simd.For[T]().Normal(dense.Of(1, len(dst), dst), dense.Of(1, len(dst), fractions), T(math.Sqrt2/sigma))
	})
}

// draw has shape turn the fractions of one draw into dst, a run at a time.
func draw[T dense.Float](c engine.Call, dst []T, seed, which uint32, shape func(dst, fractions []T)) error {
	const run, entryCycles = 1 << 12, 10 // a power of two, so no run wraps the counter's low word
	work := engine.Work{Tasks: (len(dst) + run - 1) / run, Cycles: entryCycles * float64(len(dst))}
	return engine.Each(c, work, engine.Func(func(t engine.Task) {
		part := dst[t.Index*run : min((t.Index+1)*run, len(dst))]
		fractions := engine.Take[T](t.Arena, engine.RoundUp(len(part), 16))
		simd.For[T]().Uniform(fractions, schedule(seed, which, uint64(t.Index)*run))
		shape(part, fractions[:len(part)])
	}))
}

// schedule returns Threefry's key schedule, with the first counter added in.
func schedule(key0, key1 uint32, counter uint64) []uint32 {
	const parity = 0x1bd11bda
	keys, words := [3]uint32{key0, key1, key0 ^ key1 ^ parity}, make([]uint32, 0, 12)
	for i := range uint32(6) {
		words = append(words, keys[i%3], keys[(i+1)%3]+i)
	}
	words[0] += uint32(counter >> 32)
	words[1] += uint32(counter)
	return words
}
