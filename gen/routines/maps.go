package routines

import "github.com/fairkl/fairkl-go/gen/vec"

// mapping sets dst to f of src, entry by entry. The two may be the same matrix.
func mapping(b vec.Builder, unroll int, dst, src vec.Matrix, f func(x vec.Vec) vec.Vec) {
	b.Each(src.Rows, func(row vec.Int) {
		out, in := dst.Row(row), src.Row(row)
		b.Sweep(src.Cols, unroll, []vec.Int{out, in}, func(s vec.Span) {
			prefetchNextTile(b, s, out)
			s.Store(out, f(s.Load(in)))
		})
	})
}

// tileBytes is the usual width of a tile.
const tileBytes = 768

// prefetchNextTile asks for the same span of the tile to the right. The rows of
// a tile are too short for the processor to foresee that.
func prefetchNextTile(b vec.Builder, s vec.Span, p vec.Int) {
	for offset := 0; offset+cacheLine <= s.Vectors*b.Target.VectorBytes; offset += cacheLine {
		b.Prefetch(p.At(tileBytes + offset))
	}
}

func copyEntries(b vec.Builder) {
	mapping(b, unroll(b), b.MatrixParam("dst"), b.MatrixParam("src"), func(x vec.Vec) vec.Vec { return x })
}

// power squares and multiplies. It carries each number as a part that all
// entries share and a part of their own, so the two never have to cancel.
func power(b vec.Builder) {
	dst, src := b.MatrixParam("dst"), b.MatrixParam("src")
	degree, center := b.IntParam("degree"), b.ScalarParam("center")
	mapping(b, unroll(b), dst, src, func(x vec.Vec) vec.Vec {
		base, shared, own, bits := b.Broadcast(center), b.Const(1), vec.Repeat(len(x), b.Zero), b.Read(degree)
		b.While(bits, 1, func() {
			b.If(b.Modulo(bits, 2), func() {
				b.Set(own, b.Mul(own, b.Add(x, base)))
				b.Set(own, b.MulAdd(x, shared, own))
				b.Set(shared, b.Mul(shared, base))
			})
			b.Assign(bits, b.Quotient(bits, 2))
			b.If(bits, func() {
				b.Set(x, b.Mul(x, b.Add(x, b.Add(base, base))))
				b.Set(base, b.Mul(base, base))
			})
		})
		return own
	})
}

func offset(b vec.Builder) { offsetBy(b, b.Sweep) }

func streamOffset(b vec.Builder) {
	offsetBy(b, b.Stream)
	b.Fence()
}

func offsetBy(b vec.Builder, sweep func(count vec.Addr, unroll int, pointers []vec.Int, body func(vec.Span))) {
	dst, src := b.MatrixParam("dst"), b.MatrixParam("src")
	shift, scale := b.Broadcast(b.ScalarParam("shift")), b.Broadcast(b.ScalarParam("scale"))
	rowOffset, colOffset := b.SliceParam("rowOffset"), b.SliceParam("colOffset")
	b.Each(src.Rows, func(row vec.Int) {
		out, in, ofCols := dst.Row(row), src.Row(row), colOffset.Start()
		ofRow := b.Broadcast(rowOffset.Index(row).At(0))
		sweep(src.Cols, unroll(b), []vec.Int{out, in, ofCols}, func(s vec.Span) {
			prefetchNextTile(b, s, in)
			s.Store(out, b.Sub(b.Mul(b.Sub(s.Load(in), shift), scale), b.Add(ofRow, s.Load(ofCols))))
		})
	})
}
