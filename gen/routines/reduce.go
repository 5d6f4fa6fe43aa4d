package routines

import "github.com/fairkl/fairkl-go/gen/vec"

func sum(b vec.Builder) {
	summing(b, b.DoublesParam("total"), b.MatrixParam("src"), func(x vec.Vec) vec.Vec { return x })
}

// summing adds f of every entry of src to total[0]. It moves to float64 after
// each row, before the roundings of many equal terms can pile up.
func summing(b vec.Builder, total vec.Slice, src vec.Matrix, f func(x vec.Vec) vec.Vec) {
	d := b.Double()
	b.Each(src.Rows, func(row vec.Int) {
		in, sum := src.Row(row), b.Zero()
		b.Sweep(src.Cols, unroll(b), []vec.Int{in}, func(s vec.Span) {
			b.Set(sum, b.Add(sum, vec.Merge(b.Add, s.Fill(f(s.Load(in)), b.Zero))))
		})
		d.AddFirst(total.Start().At(0), d.Fold(d.Add, b.Widen(sum)))
	})
}

func accumulate(b vec.Builder) {
	dst, src, d := b.DoublesParam("dst"), b.MatrixParam("src"), b.Double()
	b.Each(src.Rows, func(row vec.Int) {
		out, in := dst.Start(), src.Row(row)
		b.Count(b.Read(src.Cols), []int{2 * b.Lanes(), b.Lanes(), 1}, func(n int) {
			if n == 1 {
				b.AddFirst(out.At(0), b.Broadcast(in.At(0)))
			} else {
				addTo(d, out, b.Widen(b.Load(in.At(0), n/b.Lanes())))
			}
			b.Advance(n*b.Type.Size, in)
			b.Advance(n*d.Type.Size, out)
		})
	})
}

func matVec(b vec.Builder) {
	dst, a, x := b.DoublesParam("dst"), b.MatrixParam("a"), b.SliceParam("x")
	b.Range(a.Rows, []int{4, 1}, func(row vec.Int, height int) {
		const unroll = 2
		rows, vector := b.Ladder(a.Row(row), a.RowBytes(), height), x.Start()
		sums := vec.Repeat(height*unroll, b.Zero)
		b.Sweep(a.Cols, unroll, append([]vec.Int{vector}, rows...), func(s vec.Span) {
			factor := s.Load(vector)
			for i, in := range rows {
				sum := sums[i*unroll:][:s.Vectors]
				b.Set(sum, b.MulAdd(factor, s.Load(in), sum))
			}
		})
		out := dst.Index(row)
		for i := range rows {
			b.AddFirst(out.At(i*vec.Float64.Size), b.Fold(b.Add, sums[i*unroll:][:unroll]))
		}
	})
}

func vecMat(b vec.Builder) {
	dst, x, a := b.SliceParam("dst"), b.SliceParam("x"), b.MatrixParam("a")
	b.Range(a.Rows, []int{4, 2, 1}, func(row vec.Int, height int) {
		var factors vec.Vec
		for i, element := 0, b.Elements(x.Index(row).At(0), false); i < height; i++ {
			factors = append(factors, element(i)...)
		}
		out, rows := dst.Start(), b.Ladder(a.Row(row), a.RowBytes(), height)
		b.Sweep(a.Cols, 4, append([]vec.Int{out}, rows...), func(s vec.Span) {
			sum := s.Load(out)
			for i, in := range rows {
				sum = b.MulAdd(factors[i:i+1], s.Load(in), sum)
			}
			s.Store(out, sum)
		})
	})
}

func extremes(b vec.Builder) {
	src := b.MatrixParam("src")
	lowest, highest := b.ScalarResult("least"), b.ScalarResult("greatest")

	first := func() vec.Vec { return b.Broadcast(src.Data.Start().At(0)) }
	least, greatest, poison := first(), first(), b.Zero()
	b.Each(src.Rows, func(row vec.Int) {
		in := src.Row(row)
		b.Sweep(src.Cols, 4, []vec.Int{in}, func(s vec.Span) {
			x := s.Fill(s.Load(in), first)
			b.Set(least, b.Min(least, vec.Merge(b.Min, x)))
			b.Set(greatest, b.Max(greatest, vec.Merge(b.Max, x)))
			b.Set(poison, b.Add(poison, vec.Merge(b.Add, b.Sub(x, x)))) // 0, unless x is not finite
		})
	})
	poison = b.Fold(b.Add, poison)
	b.StoreFirst(lowest, b.Add(b.Fold(b.Min, least), poison))
	b.StoreFirst(highest, b.Add(b.Fold(b.Max, greatest), poison))
}
