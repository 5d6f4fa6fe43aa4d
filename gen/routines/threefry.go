package routines

import "github.com/fairkl/fairkl-go/gen/vec"

// uniform is Threefry-2x32 (Salmon and others, 2011) with one counter in each lane.
func uniform(b vec.Builder) {
	dst, schedule, words := b.SliceParam("dst"), b.WordsParam("schedule"), b.Single()
	rotations := [2][4]int{{13, 15, 26, 6}, {17, 29, 16, 24}}

	out, keys, done := dst.Start(), schedule.Start(), words.Zero()
	key := func(i int) vec.Vec { return words.Broadcast(keys.At(4 * i)) }
	b.Count(b.Read(dst.Len), []int{4 * words.Lanes(), words.Lanes()}, func(n int) {
		x, y := key(0), words.AddWords(words.Counting(n/words.Lanes()), words.AddWords(key(1), done))
		for group := range 5 {
			for _, bits := range rotations[group%2] {
				x = words.AddWords(x, y)
				y = words.Xor(words.Rotate(y, bits), x)
			}
			x, y = words.AddWords(x, key(2*group+2)), words.AddWords(y, key(2*group+3))
		}
		fractions := words.Fraction(words.Xor(x, y))
		if b.Type == vec.Float64 {
			fractions = words.Widen(fractions)
		}
		b.Store(out.At(0), fractions)
		b.Advance(n*b.Type.Size, out)
		words.Set(done, words.AddWords(done, words.Word(uint32(n))))
	})
}
