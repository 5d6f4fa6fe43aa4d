package routines

import "github.com/fairkl/fairkl-go/gen/vec"

const cacheLine = 64

func packRows(b vec.Builder) {
	dst, src, shift := b.SliceParam("dst"), b.MatrixParam("src"), b.SliceParam("shift")
	scale, norms := b.Broadcast(b.ScalarParam("scale")), b.SliceParam("norms")

	out, rowBytes := dst.Start(), src.RowBytes()
	b.Range(src.Rows, []int{b.Lanes()}, func(row vec.Int, _ int) {
		// The norm is summed exactly as Dot sums, so equal rows cancel exactly.
		in, center, norm := src.Row(row), shift.Start(), b.Zero()
		b.Count(b.Read(src.Cols), []int{b.Group(), 1}, func(n int) {
			x := b.LoadColumns(in, rowBytes, n)
			for k := range x {
				packed := b.Mul(b.Sub(x[k:k+1], b.Broadcast(center.At(k*b.Type.Size))), scale)
				b.Store(out.At(k*b.Target.VectorBytes), packed)
				b.Set(norm, b.MulAdd(packed, packed, norm))
			}
			b.Advance(n*b.Type.Size, in, center)
			b.Advance(n*b.Target.VectorBytes, out)
		})
		addTo(b, norms.Index(row), norm)
	})
}

func packColumns(b vec.Builder) {
	dst, src, shift := b.SliceParam("dst"), b.MatrixParam("src"), b.SliceParam("shift")
	scale, sums := b.Broadcast(b.ScalarParam("scale")), b.SliceParam("sums")

	top, center, total, panel := src.Data.Start(), shift.Start(), sums.Start(), dst.Start()
	rowBytes := src.RowBytes()
	b.Sweep(src.Cols, 4, []vec.Int{top, center, total}, func(s vec.Span) {
		mean, sum := s.Load(center), vec.Repeat(s.Vectors, b.Zero)
		in, outs := b.Offset(top, 0), b.Ladder(panel, b.Times(b.Read(src.Rows), b.Target.VectorBytes), s.Vectors)
		b.Count(b.Read(src.Rows), []int{1}, func(int) {
			packed := b.Mul(b.Sub(s.Load(in), mean), scale)
			// The processor does not foresee a walk down columns: fetch the next ones.
			for offset := 0; offset < s.Vectors*b.Target.VectorBytes && s.Vectors > 1; offset += cacheLine {
				b.Prefetch(in.At(s.Vectors*b.Target.VectorBytes + offset))
			}
			for i, out := range outs {
				b.Store(out.At(0), packed[i:i+1])
			}
			b.Set(sum, b.Add(sum, packed))
			b.Assign(in, b.Plus(in, rowBytes))
			b.Advance(b.Target.VectorBytes, outs...)
		})
		b.Assign(panel, b.Offset(outs[len(outs)-1], 0))
		addTo(b, total, sum)
	})
}

func transpose(b vec.Builder) {
	dst, src := b.MatrixParam("dst"), b.MatrixParam("src")

	// A few rows of dst at a time, each from end to end: dst is the one in main memory.
	rowBytes, lead := src.RowBytes(), b.Times(dst.RowBytes(), 8)
	b.Range(src.Cols, []int{b.Group(), 1}, func(col vec.Int, n int) {
		in, out := src.Data.Index(col), dst.Row(col)
		b.Count(b.Read(src.Rows), []int{b.Lanes()}, func(lanes int) {
			x := b.LoadColumns(in, rowBytes, n)
			for k, row := range b.Ladder(out, dst.RowBytes(), n) {
				b.Store(row.At(0), x[k:k+1])
				b.Prefetch(b.Plus(row, lead).At(0))
			}
			b.Assign(in, b.Plus(in, b.Times(rowBytes, lanes)))
			b.Advance(b.Target.VectorBytes, out)
		})
	})
}

// addTo adds x to the whole vectors at p.
func addTo(b vec.Builder, p vec.Int, x vec.Vec) { b.Store(p.At(0), b.Add(x, b.Load(p.At(0), len(x)))) }
