package routines

import "github.com/fairkl/fairkl-go/gen/vec"

// A product of operands that are not packed sums this many rows and vectors at
// once. Each row takes an integer register, of which no target has more to spare.
const groupRows, groupVectors = 4, 3

// sumMultiples returns, for each of factors, the sum of count rows times what is
// there at the time. next moves on to the following row and factors.
func sumMultiples(b vec.Builder, count vec.Int, width int, factors []vec.Addr, row func() vec.Vec, next func()) []vec.Vec {
	sums := make([]vec.Vec, len(factors))
	for i := range sums {
		sums[i] = vec.Repeat(width, b.Zero)
	}
	b.Count(count, []int{1}, func(int) {
		x := row()
		for i, sum := range sums {
			b.Set(sum, b.MulAdd(x, b.Broadcast(factors[i]), sum))
		}
		next()
	})
	return sums
}

func matMul(b vec.Builder) {
	dst, left, right := b.MatrixParam("dst"), b.MatrixParam("a"), b.MatrixParam("b")
	corner, top := dst.Data.Start(), right.Data.Start()
	b.Sweep(right.Cols, groupVectors, []vec.Int{corner, top}, func(s vec.Span) {
		b.Range(left.Rows, []int{groupRows, 3, 2, 1}, func(row vec.Int, height int) {
			rows := b.Ladder(left.Row(row), left.RowBytes(), height)
			in, rowBytes := b.Offset(top, 0), right.RowBytes()
			sums := sumMultiples(b, b.Read(right.Rows), s.Vectors, at(rows, 0), func() vec.Vec { return s.Load(in) }, func() {
				b.Advance(b.Type.Size, rows...)
				b.Assign(in, b.Plus(in, rowBytes))
			})
			step := dst.RowBytes()
			for i, out := range b.Ladder(b.Plus(corner, b.Product(row, step)), step, height) {
				s.Store(out, b.Add(sums[i], s.Load(out)))
			}
		})
	})
}

func matVecMat(b vec.Builder) {
	ofRows, ofCols := b.DoublesParam("rows"), b.SliceParam("cols")
	left, a, right := b.SliceParam("x"), b.MatrixParam("a"), b.SliceParam("y")
	b.Range(a.Rows, []int{groupRows, 1}, func(row vec.Int, height int) {
		var factors vec.Vec
		for i, element := 0, b.Elements(left.Index(row).At(0), false); i < height; i++ {
			factors = append(factors, element(i)...)
		}
		rows, in, out := b.Ladder(a.Row(row), a.RowBytes(), height), right.Start(), ofCols.Start()
		sums, lead := vec.Repeat(height, b.Zero), b.Times(a.RowBytes(), groupRows)
		b.Sweep(a.Cols, 2, append([]vec.Int{in, out}, rows...), func(s vec.Span) {
			y, total := s.Load(in), s.Load(out)
			for i, p := range rows {
				entries, sum := s.Load(p), sums[i:i+1]
				if s.Vectors > 1 {
					b.Prefetch(b.Plus(p, lead).At(0))
				}
				total = b.MulAdd(entries, factors[i:i+1], total)
				for j := range entries {
					b.Set(sum, b.MulAdd(entries[j:j+1], y[j:j+1], sum))
				}
			}
			s.Store(out, total)
		})
		for i := range rows {
			b.AddFirst(ofRows.Index(row).At(i*vec.Float64.Size), b.Fold(b.Add, sums[i:i+1]))
		}
	})
}

func rowDots(b vec.Builder) {
	dst, left, right := b.SliceParam("dst"), b.MatrixParam("a"), b.MatrixParam("b")
	b.Each(left.Rows, func(row vec.Int) {
		const unroll = 4
		sums, in := vec.Repeat(unroll, b.Zero), []vec.Int{left.Row(row), right.Row(row)}
		b.Sweep(left.Cols, unroll, in, func(s vec.Span) {
			b.Set(sums[:s.Vectors], b.MulAdd(s.Load(in[0]), s.Load(in[1]), sums[:s.Vectors]))
		})
		b.StoreFirst(dst.Index(row).At(0), b.Fold(b.Add, sums))
	})
}

func mixRows(b vec.Builder) {
	dst, ofDst, src, ofSrc := b.MatrixParam("dst"), b.SliceParam("ofDst"), b.MatrixParam("src"), b.SliceParam("ofSrc")
	b.Each(src.Rows, func(row vec.Int) {
		kept, added := b.Broadcast(ofDst.Index(row).At(0)), b.Broadcast(ofSrc.Index(row).At(0))
		out, in := dst.Row(row), src.Row(row)
		b.Sweep(src.Cols, 4, []vec.Int{out, in}, func(s vec.Span) {
			s.Store(out, b.MulAdd(s.Load(in), added, b.Mul(kept, s.Load(out))))
		})
	})
}

func asymmetry(b vec.Builder) {
	a, mirror, result := b.MatrixParam("a"), b.MatrixParam("mirror"), b.ScalarResult("widest")
	widest, poison, rowBytes := b.Zero(), b.Zero(), mirror.RowBytes()
	b.Range(a.Rows, []int{b.Group(), 1}, func(row vec.Int, height int) {
		top, in := a.Row(row), mirror.Data.Index(row)
		b.Count(b.Read(a.Cols), []int{b.Lanes()}, func(lanes int) {
			gaps := b.LoadColumns(in, rowBytes, height)
			for i, p := range b.Ladder(top, a.RowBytes(), height) {
				gaps[i] = b.Distance(gaps[i:i+1], b.Load(p.At(0), 1))[0]
			}
			b.Set(widest, b.Max(widest, vec.Merge(b.Max, gaps)))
			b.Set(poison, b.Add(poison, vec.Merge(b.Add, gaps))) // Max may lose a NaN
			b.Assign(in, b.Plus(in, b.Times(rowBytes, lanes)))
			b.Advance(b.Target.VectorBytes, top)
		})
	})
	b.StoreFirst(result, b.Add(b.Fold(b.Max, widest), b.Fold(b.Add, b.Sub(poison, poison))))
}
