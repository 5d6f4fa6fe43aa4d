package routines

import (
	"github.com/fairkl/fairkl-go/gen/vec"
)

func weigh(b vec.Builder) {
	w, wScale := b.MatrixParam("w"), b.Broadcast(b.ScalarParam("wScale"))
	k, kScale := b.MatrixParam("k"), b.Broadcast(b.ScalarParam("kScale"))
	rowOffset, colOffset := b.SliceParam("rowOffset"), b.SliceParam("colOffset")
	slope, shift, least := b.MatrixParam("slope"), b.Broadcast(b.ScalarParam("shift")), b.Broadcast(b.ScalarParam("least"))
	b.Each(w.Rows, func(row vec.Int) {
		out, other, slopes, ofCols := w.Row(row), k.Row(row), slope.Row(row), colOffset.Start()
		ofRow := b.Broadcast(rowOffset.Index(row).At(0))
		b.Sweep(w.Cols, unroll(b), []vec.Int{out, other, slopes, ofCols}, func(s vec.Span) {
			weight := b.MulAdd(s.Load(other), kScale, b.Mul(s.Load(out), wScale))
			weight = b.Sub(weight, b.Add(ofRow, s.Load(ofCols)))
			s.Store(out, b.Mul(weight, b.Max(b.Add(shift, s.Load(slopes)), least)))
		})
	})
}

func blend(b vec.Builder)   { pulling(b, false) }
func attract(b vec.Builder) { pulling(b, true) }

// pulling keeps a few vectors of a and their sums in registers while those of b
// stream past. Each weight is read once, and serves both ends of its pair.
func pulling(b vec.Builder, subtract bool) {
	aSums, bSums := b.SliceParam("aSums"), b.SliceParam("bSums")
	w, left, right := b.MatrixParam("w"), b.SliceParam("a"), b.SliceParam("b")
	// Two registers for each row, and four to work in, are all that AVX2 has.
	heights, size := []int{6, 2, 1}, b.Target.VectorBytes

	pull := func(mutual bool) {
		b.Range(w.Rows, heights, func(row vec.Int, height int) {
			x, sums := b.Load(left.Index(b.Times(row, b.Lanes())).At(0), height), vec.Repeat(height, b.Zero)
			weights, in, out := b.Ladder(w.Row(row), w.RowBytes(), height), right.Start(), bSums.Start()
			b.Count(b.Read(w.Cols), []int{4, 1}, func(step int) {
				for j := range step {
					y := b.Load(in.At(j*size), 1)
					var reaction vec.Vec
					for i := range height {
						toRow, toCol := y, x[i:i+1]
						if subtract {
							toRow = b.Sub(y, toCol)
							toCol = toRow
						}
						weight := b.Broadcast(weights[i].At(j * b.Type.Size))
						b.Set(sums[i:i+1], b.MulAdd(toRow, weight, sums[i:i+1]))
						if mutual && i == 0 {
							reaction = b.Mul(toCol, weight)
						} else if mutual {
							reaction = b.MulAdd(toCol, weight, reaction)
						}
					}
					if mutual && subtract {
						b.Store(out.At(j*size), b.Sub(b.Load(out.At(j*size), 1), reaction))
					} else if mutual {
						b.Store(out.At(j*size), b.Add(reaction, b.Load(out.At(j*size), 1)))
					}
				}
				b.Advance(step*b.Type.Size, weights...)
				b.Advance(step*size, in, out)
			})
			addTo(b, aSums.Index(b.Times(row, b.Lanes())), sums)
		})
	}
	b.IfElse(b.Read(bSums.Len), func() { pull(true) }, func() { pull(false) })
}
