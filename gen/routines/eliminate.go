package routines

import "github.com/fairkl/fairkl-go/gen/vec"

// elimination turns each row of a tile into that row, less multiples of those
// before it, over its pivot. A group of rows stays in registers meanwhile.
type elimination struct {
	vec.Builder
	tile, u  vec.Matrix
	backward bool
}

// pivot returns the divisor of row i of a group, of which rest is what the earlier rows leave.
type pivot func(i int, row vec.Int, rest vec.Vec) vec.Vec

func forward(b vec.Builder) {
	elimination{b, b.MatrixParam("tile"), b.MatrixParam("u"), false}.substitute()
}

func backward(b vec.Builder) {
	elimination{b, b.MatrixParam("tile"), b.MatrixParam("u"), true}.substitute()
}

func (e elimination) substitute() {
	e.Range(e.tile.Rows, []int{groupRows}, func(done vec.Int, _ int) {
		top := done
		if e.backward {
			top = e.Offset(e.Minus(e.Read(e.tile.Rows), done), -groupRows)
		}
		e.strips(done, top, e.Int(0), func(i int, _ vec.Int, _ vec.Vec) vec.Vec { return e.entry(top, i, i) })
	})
}

// factor is forward with the tile as its own u. Each group finds its pivots in its first strip.
func factor(b vec.Builder) {
	u, roots := b.MatrixParam("u"), b.SliceParam("roots")
	e := elimination{b, u, u, false}
	b.Range(u.Rows, []int{groupRows}, func(top vec.Int, _ int) {
		col := b.Minus(top, b.Modulo(top, b.Lanes()))
		b.Switch(e.vectorsFrom(col), 1, groupVectors, func(width int) {
			e.strip(top, top, col, width, func(i int, row vec.Int, rest vec.Vec) vec.Vec {
				b.Store(row.At(0), rest)
				root := b.Sqrt(e.entry(top, i, i))
				b.StoreFirst(roots.Index(top).At(i*b.Type.Size), root)
				return root
			})
		})
		e.strips(top, top, col, func(i int, _ vec.Int, _ vec.Vec) vec.Vec {
			return b.Broadcast(roots.Index(top).At(i * b.Type.Size))
		})
	})
}

// entry returns u[top + i][top + j] in every lane.
func (e elimination) entry(top vec.Int, i, j int) vec.Vec {
	return e.Broadcast(e.Index(e.u.Row(e.Offset(top, i)), top).At(j * e.Type.Size))
}

func (e elimination) vectorsFrom(col vec.Int) vec.Int {
	return e.Quotient(e.Offset(e.Minus(e.Read(e.tile.Cols), col), e.Lanes()-1), e.Lanes())
}

// strips finishes the group at row top from col on, after done other rows.
func (e elimination) strips(done, top, col vec.Int, divisor pivot) {
	e.Count(e.vectorsFrom(col), []int{groupVectors, 2, 1}, func(width int) { e.strip(done, top, col, width, divisor) })
}

// strip does that for width vectors, and moves col past them.
func (e elimination) strip(done, top, col vec.Int, width int, divisor pivot) {
	sums := e.earlierRows(done, top, col, width)
	for step := range groupRows {
		i := e.rowAt(step)
		row := e.Index(e.tile.Row(e.Offset(top, i)), col)
		for j := range width {
			e.Set(sums[i][j:j+1], e.Sub(e.Load(row.At(j*e.Target.VectorBytes), 1), sums[i][j:j+1]))
		}
		by := divisor(i, row, sums[i])
		solved := e.Mul(sums[i], e.Div(e.Const(1), by))
		e.Store(row.At(0), solved)
		for later := step + 1; later < groupRows; later++ {
			k := e.rowAt(later)
			e.Set(sums[k], e.MulAdd(solved, e.entry(top, min(i, k), max(i, k)), sums[k]))
		}
	}
	e.Advance(width*e.Lanes(), col)
}

func (e elimination) rowAt(step int) int {
	if e.backward {
		return groupRows - 1 - step
	}
	return step
}

// earlierRows sums their multiples from the bottom up. The rows of a factor tend
// to shrink, steeply for a kernel, and a sum rounds less if it starts small.
func (e elimination) earlierRows(done, top, col vec.Int, width int) []vec.Vec {
	var (
		last    vec.Int
		factors []vec.Addr
		next    func()
	)
	if e.backward {
		last = e.Offset(e.Read(e.tile.Rows), -1)
		rows := e.Ladder(e.Index(e.u.Row(top), last), e.u.RowBytes(), groupRows)
		factors, next = at(rows, 0), func() { e.Advance(-e.Type.Size, rows...) }
	} else {
		last = e.Offset(top, -1)
		row, rowBytes := e.Index(e.u.Row(last), top), e.u.RowBytes()
		for i := range groupRows {
			factors = append(factors, row.At(i*e.Type.Size))
		}
		next = func() { e.Assign(row, e.Minus(row, rowBytes)) }
	}
	in, rowBytes := e.Index(e.tile.Row(last), col), e.tile.RowBytes()
	return sumMultiples(e.Builder, e.Offset(done, 0), width, factors, func() vec.Vec { return e.Load(in.At(0), width) }, func() {
		next()
		e.Assign(in, e.Minus(in, rowBytes))
	})
}
