package routines

import (
	"slices"

	"github.com/fairkl/fairkl-go/gen/vec"
)

// side is a matrix, with where its row and column sums go.
type side struct {
	src        vec.Matrix
	rows, cols vec.Slice
	shift      vec.Vec // taken from each entry, unless it is nil
}

func sideParams(b vec.Builder, src, rows, cols string) side {
	return side{src: b.MatrixParam(src), rows: b.DoublesParam(rows), cols: b.SliceParam(cols)}
}

func (side side) load(b vec.Builder, s vec.Span, in vec.Int) vec.Vec {
	if side.shift == nil {
		return s.Load(in)
	}
	b.Prefetch(in.At(tileBytes))
	return s.Fill(b.Sub(s.Load(in), side.shift), b.Zero)
}

func margins(b vec.Builder) {
	tally(b, 4, []side{sideParams(b, "src", "rows", "cols")}, nil, vec.Slice{})
}

var momentPairs = [][2]int{{0, 1}, {0, 0}, {1, 1}}

func moments(b vec.Builder) {
	k, l := sideParams(b, "k", "kRows", "kCols"), sideParams(b, "l", "lRows", "lCols")
	tally(b, 2, []side{k, l}, momentPairs, b.DoublesParam("products"))
}

func shiftedMoments(b vec.Builder) {
	k, l := sideParams(b, "k", "kRows", "kCols"), sideParams(b, "l", "lRows", "lCols")
	products := b.DoublesParam("products")
	k.shift, l.shift = b.Broadcast(b.ScalarParam("kShift")), b.Broadcast(b.ScalarParam("lShift"))
	tally(b, 1, []side{k, l}, momentPairs, products)
}

// tally takes the margins of each side, and the sum of products of each pair of
// sides, in one pass. Several rows at a time share one update of the column sums.
func tally(b vec.Builder, height int, sides []side, pairs [][2]int, products vec.Slice) {
	shape := sides[0].src
	b.Range(shape.Rows, slices.Compact([]int{height, 1}), func(row vec.Int, height int) {
		zeros := func() vec.Vec { return vec.Repeat(height, b.Zero) }
		var ins [][]vec.Int
		var cols []vec.Int
		var rowSums, productSums []vec.Vec
		for _, side := range sides {
			ins = append(ins, b.Ladder(side.src.Row(row), side.src.RowBytes(), height))
			cols, rowSums = append(cols, side.cols.Start()), append(rowSums, zeros())
		}
		for range pairs {
			productSums = append(productSums, zeros())
		}

		b.Sweep(shape.Cols, 1, append(slices.Concat(ins...), cols...), func(s vec.Span) {
			x := make([]vec.Vec, len(sides))
			for i := range sides {
				for _, in := range ins[i] {
					x[i] = append(x[i], sides[i].load(b, s, in)...)
				}
				b.Set(rowSums[i], b.Add(rowSums[i], x[i]))
				addTo(b, cols[i], vec.Merge(b.Add, x[i]))
			}
			for i, pair := range pairs {
				b.Set(productSums[i], b.MulAdd(x[pair[0]], x[pair[1]], productSums[i]))
			}
		})

		for i, side := range sides {
			out := side.rows.Index(row)
			for r := range height {
				b.AddFirst(out.At(r*vec.Float64.Size), b.Fold(b.Add, rowSums[i][r:r+1]))
			}
		}
		for i, sums := range productSums {
			b.AddFirst(products.Start().At(i*vec.Float64.Size), b.Fold(b.Add, sums))
		}
	})
}
