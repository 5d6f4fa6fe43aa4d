package routines

import "github.com/fairkl/fairkl-go/gen/vec"

// mapping sets dst to f of src, entry by entry. The two may be the same matrix.
func mapping(b vec.Builder, unroll int, dst, src vec.Matrix, f func(x vec.Vec) vec.Vec) {
	b.Each(src.Rows, func(row vec.Int) {
		out, in := dst.Row(row), src.Row(row)
		b.Sweep(src.Cols, unroll, []vec.Int{out, in}, func(s vec.Span) { s.Store(out, f(s.Load(in))) })
	})
}

func power(b vec.Builder) {
	dst, src, degree := b.MatrixParam("dst"), b.MatrixParam("src"), b.IntParam("degree")
	shift := b.Broadcast(b.ScalarParam("shift"))
	mapping(b, unroll(b), dst, src, func(x vec.Vec) vec.Vec {
		product, bits := vec.Repeat(len(x), func() vec.Vec { return b.Const(1) }), b.Read(degree)
		b.While(bits, 1, func() {
			b.If(b.Modulo(bits, 2), func() { b.Set(product, b.Mul(product, x)) })
			b.Assign(bits, b.Quotient(bits, 2))
			b.If(bits, func() { b.Set(x, b.Mul(x, x)) })
		})
		return b.Sub(product, shift)
	})
}

func offset(b vec.Builder) {
	dst, src := b.MatrixParam("dst"), b.MatrixParam("src")
	shift, scale := b.Broadcast(b.ScalarParam("shift")), b.Broadcast(b.ScalarParam("scale"))
	rowOffset, colOffset := b.SliceParam("rowOffset"), b.SliceParam("colOffset")
	b.Each(src.Rows, func(row vec.Int) {
		out, in, ofCols := dst.Row(row), src.Row(row), colOffset.Start()
		ofRow := b.Broadcast(rowOffset.Index(row).At(0))
		b.Sweep(src.Cols, unroll(b), []vec.Int{out, in, ofCols}, func(s vec.Span) {
			s.Store(out, b.Sub(b.Mul(b.Sub(s.Load(in), shift), scale), b.Add(ofRow, s.Load(ofCols))))
		})
	})
}
