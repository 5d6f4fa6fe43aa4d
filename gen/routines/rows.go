package routines

import (
	"slices"

	"github.com/fairkl/fairkl-go/gen/vec"
)

func recurrence(b vec.Builder) {
	dst, x := b.MatrixParam("dst"), b.SliceParam("x")
	alpha, beta := b.SliceParam("alpha"), b.SliceParam("beta")
	b.Each(alpha.Len, func(k vec.Int) {
		ofLast, ofEarlier := b.Broadcast(alpha.Index(k).At(0)), b.Broadcast(beta.Index(k).At(0))
		in, rows := x.Start(), b.Ladder(dst.Row(k), dst.RowBytes(), 3)
		b.Sweep(dst.Cols, 4, append(rows, in), func(s vec.Span) {
			s.Store(rows[2], b.MulAdd(b.Mul(s.Load(in), ofLast), s.Load(rows[1]), b.Mul(s.Load(rows[0]), ofEarlier)))
		})
	})
}

func subtractSquares(b vec.Builder) {
	dst, src := b.SliceParam("dst"), b.MatrixParam("src")
	b.Range(src.Rows, []int{4, 1}, func(row vec.Int, height int) {
		out, rows := dst.Start(), b.Ladder(src.Row(row), src.RowBytes(), height)
		b.Sweep(src.Cols, 4, append(rows, out), func(s vec.Span) {
			x := s.Load(rows[0])
			sum := b.Mul(x, x)
			for _, in := range rows[1:] {
				x = s.Load(in)
				sum = b.MulAdd(x, x, sum)
			}
			s.Store(out, b.Sub(s.Load(out), sum))
		})
	})
}

func spread(b vec.Builder) {
	x, origin, rest := b.SliceParam("x"), b.SliceParam("origin"), b.SliceParam("rest")
	scale, result := b.Broadcast(b.ScalarParam("scale")), b.ScalarResult("sum")
	const unroll = 4
	sums, in := vec.Repeat(unroll, b.Zero), []vec.Int{x.Start(), origin.Start(), rest.Start()}
	b.Sweep(x.Len, unroll, in, func(s vec.Span) {
		difference, sum := b.Mul(b.Sub(b.Sub(s.Load(in[0]), s.Load(in[1])), s.Load(in[2])), scale), sums[:s.Vectors]
		b.Set(sum, b.MulAdd(difference, difference, sum))
	})
	b.StoreFirst(result, b.Fold(b.Add, sums))
}

// inner keeps a vector of sums for each pair of three rows and four, which with
// those three and one of the four fills sixteen registers.
func inner(b vec.Builder) {
	dst, stride := b.DoublesParam("dst"), b.IntParam("stride")
	left, right := b.MatrixParam("a"), b.MatrixParam("b")
	b.Range(left.Rows, []int{3, 2, 1}, func(i vec.Int, height int) {
		b.Range(right.Rows, []int{4, 2, 1}, func(j vec.Int, width int) {
			rows, cols := b.Ladder(left.Row(i), left.RowBytes(), height), b.Ladder(right.Row(j), right.RowBytes(), width)
			sums := vec.Repeat(height*width, b.Zero)
			b.Count(b.Read(left.Cols), []int{4 * b.Lanes(), b.Lanes()}, func(step int) {
				for offset := 0; offset < step*b.Type.Size; offset += b.Target.VectorBytes {
					var factors vec.Vec
					for _, row := range rows {
						factors = append(factors, b.Load(row.At(offset), 1)...)
					}
					for c, col := range cols {
						sum := sums[c*height:][:height]
						b.Set(sum, b.MulAdd(factors, b.Load(col.At(offset), 1), sum))
					}
				}
				b.Advance(step*b.Type.Size, slices.Concat(rows, cols)...)
			})
			for r := range rows {
				out := dst.Index(b.Plus(b.Product(b.Read(stride), b.Offset(i, r)), j))
				for c := range cols {
					b.AddFirst(out.At(c*vec.Float64.Size), b.Fold(b.Add, sums[c*height+r:][:1]))
				}
			}
		})
	})
}
