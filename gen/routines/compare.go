package routines

import "github.com/fairkl/fairkl-go/gen/vec"

// compare gathers bits down the columns, where they need not leave their lanes.
func compare(b vec.Builder) {
	below, above, src := b.SliceParam("below"), b.SliceParam("above"), b.MatrixParam("src")
	limit, rowBytes := b.Broadcast(b.ScalarParam("limit")), src.RowBytes()
	top, lows, highs := src.Data.Start(), below.Start(), above.Start()
	b.Sweep(src.Cols, 4, []vec.Int{top, lows, highs}, func(s vec.Span) {
		in, low, high := b.Offset(top, 0), vec.Repeat(s.Vectors, b.Zero), vec.Repeat(s.Vectors, b.Zero)
		b.Count(b.Read(src.Rows), []int{1}, func(int) {
			for i, x := 0, s.Load(in); i < len(x); i++ {
				b.Set(low[i:], b.PushSign(low[i:i+1], b.Sub(x[i:i+1], limit)))
				b.Set(high[i:], b.PushSign(high[i:i+1], b.Sub(limit, x[i:i+1])))
			}
			b.Assign(in, b.Plus(in, rowBytes))
		})
		s.Store(lows, low)
		s.Store(highs, high)
	})
}
