package features

import (
	"math"
	"math/bits"
)

// The stream is that of Keras 3 on JAX, so that features agree with the Python
// library's. What a seed gives must never change.

// threefry is Threefry-2x32 with 20 rounds (Salmon and others, 2011), with its two words XORed.
func threefry(key0, key1 uint32, counter uint64) uint32 {
	const parity = 0x1bd11bda
	key2 := key0 ^ key1 ^ parity
	x, y := uint32(counter>>32)+key0, uint32(counter)+key1
	mix := func(a, b, c, d int) {
		x += y
		y = bits.RotateLeft32(y, a) ^ x
		x += y
		y = bits.RotateLeft32(y, b) ^ x
		x += y
		y = bits.RotateLeft32(y, c) ^ x
		x += y
		y = bits.RotateLeft32(y, d) ^ x
	}
	mix(13, 15, 26, 6)
	x, y = x+key1, y+key2+1
	mix(17, 29, 16, 24)
	x, y = x+key2, y+key0+2
	mix(13, 15, 26, 6)
	x, y = x+key0, y+key1+3
	mix(17, 29, 16, 24)
	x, y = x+key1, y+key2+4
	mix(13, 15, 26, 6)
	return (x + key2) ^ (y + key0 + 5)
}

// The second word of the key tells the draws of one seed apart.
const weightDraw, phaseDraw = 0, 1

// uniform returns element i of a draw from [0, 1).
func uniform(seed, draw uint32, i int) float32 {
	return float32(threefry(seed, draw, uint64(i))>>9) * 0x1p-23
}

// normal returns element i of a seed's standard normal weights.
func normal(seed uint32, i int) float64 {
	const aboveMinusOne = -1 + 0x1p-24
	return math.Sqrt2 * math.Erfinv(float64(2*uniform(seed, weightDraw, i)+aboveMinusOne))
}

// phase returns element i of a seed's phases.
func phase(seed uint32, i int) float32 { return uniform(seed, phaseDraw, i) * (2 * math.Pi) }
