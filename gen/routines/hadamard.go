package routines

import "github.com/fairkl/fairkl-go/gen/vec"

// hadamardRadix is the most vectors that a pass holds. One more stage would
// take more registers than AVX2 has.
const hadamardRadix = 8

// hadamard combines entries at the distances 1, 2, 4 and so on, in that order
// whatever the width of a vector, and several distances in each pass over a row.
func hadamard(b vec.Builder) {
	dst, src, signs := b.MatrixParam("dst"), b.MatrixParam("src"), b.MatrixParam("signs")
	b.Each(dst.Rows, func(row vec.Int) {
		out, in, diagonal, group := dst.Row(row), src.Row(row), signs.Row(row), hadamardRadix*b.Lanes()
		laneSigns := alternations(b)
		b.Count(b.Read(dst.Cols), []int{group}, func(int) {
			var halves vec.Vec
			for range 2 {
				const half = hadamardRadix / 2
				x := b.Mul(b.Load(in.At(0), half), b.Load(diagonal.At(0), half))
				for stage := range laneSigns {
					x = b.MulAdd(x, laneSigns[stage:stage+1], b.Exchange(x, 1<<stage))
				}
				halves = append(halves, x...)
				b.Advance(half*b.Target.VectorBytes, in, diagonal)
			}
			b.Store(out.At(0), butterflies(b, halves, 1))
			b.Advance(group*b.Type.Size, out)
		})

		runs, runBytes := b.Quotient(b.Read(dst.Cols), group), b.Int(group*b.Type.Size)
		for radix := hadamardRadix; radix > 1; radix /= 2 {
			b.While(runs, radix, func() {
				b.Assign(runs, b.Quotient(runs, radix))
				joinRuns(b, dst.Row(row), b.Offset(runs, 0), runBytes, radix)
				b.Assign(runBytes, b.Times(runBytes, radix))
			})
		}
	})
}

// joinRuns makes count transforms, each from radix that are runBytes long.
func joinRuns(b vec.Builder, p, count, runBytes vec.Int, radix int) {
	b.Count(count, []int{1}, func(int) {
		const leastVectors = 4 // in a turn, to repay its counting
		width := max(leastVectors/radix, 1)
		b.Count(b.Offset(runBytes, 0), []int{width * b.Target.VectorBytes}, func(step int) {
			// x86 has too few registers to keep a pointer to each run.
			inEachRun := func(visit func(i int, at vec.Int)) {
				at := p
				for i := range radix {
					if i > 0 {
						at = b.Plus(at, runBytes)
					}
					visit(i, at)
				}
			}
			var x vec.Vec
			inEachRun(func(_ int, at vec.Int) { x = append(x, b.Load(at.At(0), width)...) })
			x = butterflies(b, x, width)
			inEachRun(func(i int, at vec.Int) { b.Store(at.At(0), x[i*width:][:width]) })
			b.Advance(step, p)
		})
		b.Assign(p, b.Minus(b.Plus(p, b.Times(runBytes, radix)), runBytes))
	})
}

// alternations returns a vector for each distance within one: −1 in the upper
// lane of each pair, and 1 in the lower.
func alternations(b vec.Builder) (all vec.Vec) {
	for distance := 1; distance < b.Lanes(); distance *= 2 {
		all = append(all, b.Pattern(func(lane int) float64 { return float64(1 - 2*(lane/distance%2)) })...)
	}
	return all
}

// butterflies transforms a bundle across its vectors, from the given distance up.
func butterflies(b vec.Builder, x vec.Vec, distance int) vec.Vec {
	for ; distance < len(x); distance *= 2 {
		for i := range x {
			if j := i + distance; i&distance == 0 {
				low, high := x[i:i+1], x[j:j+1]
				x[i], x[j] = b.Add(low, high)[0], b.Sub(low, high)[0]
			}
		}
	}
	return x
}
