package features

import (
	"maps"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// The stream is that of Keras 3 on JAX, so that features agree with the Python
// library's. What a seed gives must never change. The second word of the key
// tells the draws of one seed apart.
const (
	weightDraw = iota
	phaseDraw
	lengthDraw
	rowDraw
	signDraw // and one more for each later round
)

// DrawFourier returns the layer with weights from N(0, 1/σ²) and phases from U(0, 2π).
func DrawFourier[T dense.Float](c engine.Call, inputs, count int, sigma float64, seed uint32) (*Layer[T], error) {
	b := engine.Take[T](c.Arena, count)
	err := draw(c.Aside(), b, seed, phaseDraw, func(dst, fractions []T) {
		for j, u := range fractions {
			dst[j] = T(float32(u) * (2 * math.Pi))
		}
	})
	if err != nil {
		return nil, err
	}
	return DrawLayer(c, inputs, count, b, sigma, seed)
}

// DrawLayer is NewLayer with weights from N(0, 1/σ²).
func DrawLayer[T dense.Float](c engine.Call, inputs, count int, b []T, sigma float64, seed uint32) (*Layer[T], error) {
	w := engine.TakeMatrix[T](c.Arena, inputs, count)
	err := draw(c, w.Data, seed, weightDraw, func(dst, fractions []T) {
		simd.For[T]().Normal(dense.Of(1, len(dst), dst), dense.Of(1, len(dst), fractions), T(math.Sqrt2/sigma))
	})
	if err != nil {
		return nil, err
	}
	return NewLayer(w, b)
}

// drawSigns fills signs with ±√(1 + jitter·v), for v from U(−1, 1).
func drawSigns[T dense.Float](c engine.Call, signs []T, jitter float64, seed uint32, round int) error {
	return draw(c, signs, seed, signDraw+uint32(round), func(dst, fractions []T) {
		for j, u := range fractions {
			negative, rest := math.Modf(2 * float64(u))
			dst[j] = T((1 - 2*negative) * math.Sqrt(1+jitter*(2*rest-1)))
		}
	})
}

// drawLengths fills lengths with scale times those of Gaussian vectors with n
// entries. The cube root of a chi-squared variable is all but normal (Wilson and
// Hilferty, 1931). They are computed in float64, so that both types get one map.
func drawLengths[T dense.Float](c engine.Call, lengths []T, n int, scale float64, seed uint32) error {
	variance, wide := 2/(9*float64(n)), engine.TakeMatrix[float64](c.Arena, 1, len(lengths))
	err := draw(c, wide.Data, seed, lengthDraw, func(dst, fractions []float64) {
		simd.For[float64]().Normal(dense.Of(1, len(dst), dst), dense.Of(1, len(dst), fractions), math.Sqrt(2*variance))
		for j, deviation := range dst {
			root := 1 - variance + deviation
			dst[j] = scale * math.Sqrt(float64(n)*root*root*root)
		}
	})
	dense.Convert(dense.Of(1, len(lengths), lengths), wide)
	return err
}

// DrawRows returns count of the numbers below rows, in order. Every such set is
// equally likely (Floyd's algorithm).
func DrawRows(rows, count int, seed uint32) []int {
	if count == rows {
		return firstRows(rows)
	}
	random, chosen := rand.NewPCG(uint64(seed), rowDraw), make(map[int]bool, count)
	for last := rows - count; last < rows; last++ {
		pick, _ := bits.Mul64(random.Uint64(), uint64(last+1))
		if chosen[int(pick)] {
			pick = uint64(last)
		}
		chosen[int(pick)] = true
	}
	return slices.Sorted(maps.Keys(chosen))
}

func firstRows(count int) []int {
	rows := make([]int, count)
	for i := range rows {
		rows[i] = i
	}
	return rows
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
