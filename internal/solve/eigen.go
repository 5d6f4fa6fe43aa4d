package solve

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/fairkl/fairkl-go/internal/dense"
	"github.com/fairkl/fairkl-go/internal/engine"
	"github.com/fairkl/fairkl-go/internal/simd"
)

// Spectrum is eigenvalues from the greatest down, and a row of Vectors for each.
type Spectrum struct {
	Values  []float64
	Vectors dense.Matrix[float64]
	// Noise is about how far rounding has moved the product of an operator and a unit vector.
	Noise float64
}

// Eigen returns every eigenvalue of the symmetric matrix a, and the vectors of
// the count greatest, in c's arena. Only a's upper triangle counts.
//
// Reflections make a tridiagonal, and rotations make that diagonal. The vectors
// are rows so that both run along memory.
func Eigen[T dense.Float](c engine.Call, a dense.Matrix[T], count int) (Spectrum, error) {
	n := a.Rows
	s := Spectrum{Values: engine.Take[float64](c.Arena, n), Vectors: engine.TakeMatrix[float64](c.Arena, count, n)}
	defer c.Arena.Rewind(c.Arena.Mark())
	work := engine.TakeMatrix[float64](c.Arena, n, n)
	for i := range n {
		for j := i; j < n; j++ {
			entry := float64(a.Row(i)[j])
			work.Row(i)[j], work.Row(j)[i] = entry, entry
		}
	}
	largest, err := engine.Largest(work)
	if err != nil {
		return s, err
	}
	unit := math.Ldexp(1, engine.Exponent[float64](largest))
	floats.Scale(1/unit, work.Data)
	t, err := tridiagonalize(c.Part(0, 0.3), work)
	if err != nil {
		return s, err
	}
	rotations := engine.TakeMatrix[float64](c.Arena, n, n)
	values, err := t.diagonalize(c.Part(0.3, 0.8), rotations)
	if err != nil {
		return s, err
	}
	order := make([]int, n)
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(values[j], values[i]) })
	for k, i := range order {
		if s.Values[k] = values[i] * unit; k < count {
			copy(s.Vectors.Row(k), rotations.Row(i))
		}
	}
	err = reflectBack(c.Part(0.8, 1), s.Vectors, work)
	s.fixSigns()
	return s, cmp.Or(err, engine.Finite(s.Values[0], s.Values[n-1]))
}

// fixSigns makes the entry of greatest magnitude in each vector positive.
func (s Spectrum) fixSigns() {
	for i := range s.Vectors.Rows {
		if least, greatest := engine.Extremes(s.Vectors.Row(i)); -least > greatest {
			floats.Scale(-1, s.Vectors.Row(i))
		}
	}
}

// tridiagonal is a symmetric matrix. beside[i] is entry (i, i+1), and the last is 0.
type tridiagonal struct{ diagonal, beside []float64 }

// tridiagonalize leaves in row k of a, right of the diagonal, the v of the k-th
// reflection I − vvᵀ. A reflection takes vwᵀ + wvᵀ from the rest of a, which is
// put off until the next one reads those rows anyway.
func tridiagonalize(c engine.Call, a dense.Matrix[float64]) (tridiagonal, error) {
	n, routines := a.Rows, simd.For[float64]()
	t := tridiagonal{engine.Take[float64](c.Arena, n), engine.Zeros[float64](c.Arena, n)}
	pending, w := dense.Of(2, n, engine.Zeros[float64](c.Arena, 2*n)), engine.Take[float64](c.Arena, n)
	update := func(i, from int, factors []float64) {
		factors[0], factors[1] = -pending.Row(1)[i], -pending.Row(0)[i]
		routines.VecMat(a.Row(i)[from:], factors, pending.View(0, from, 2, n-from))
	}
	factors := engine.Take[float64](c.Arena, 2)
	for k := range n {
		update(k, k, factors)
		t.diagonal[k] = a.Row(k)[k]
		v, rest := a.Row(k)[k+1:], n-k-1
		if rest == 0 {
			break
		}
		t.beside[k] = reflector(v)
		clear(w)
		const rowsAtOnce = 4
		done := 1 - math.Pow(float64(rest)/float64(n), 3)
		work := engine.Work{Tasks: engine.Pieces(rest, engine.Unit), Cycles: float64(rest) * float64(rest) / 2}
		if err := engine.Each(c.Part(done, done), work, engine.Func(func(task engine.Task) {
			top, factors := k+1+task.Index*engine.Unit, engine.Take[float64](task.Arena, 2)
			for i := top; i < min(top+engine.Unit, n); i += rowsAtOnce {
				rows := a.View(i, k+1, min(rowsAtOnce, n-i), rest)
				for j := range rows.Rows {
					update(i+j, k+1, factors)
				}
				routines.MatVec(w[i:], rows, v)
			}
		})); err != nil {
			return t, err
		}
		copy(pending.Row(0)[k+1:], v)
		floats.AddScaledTo(pending.Row(1)[k+1:], w[k+1:], -floats.Dot(v, w[k+1:])/2, v)
	}
	return t, nil
}

// reflector replaces x with the v for which (I − vvᵀ)x is 0 after its first entry, and returns that.
func reflector(x []float64) (first float64) {
	const negligible = 0x1p-200 // as the square of a length, beside entries near 1
	tail := floats.Dot(x[1:], x[1:])
	if first = x[0]; tail < negligible {
		clear(x)
		return first
	}
	first = -math.Copysign(math.Sqrt(tail+x[0]*x[0]), x[0])
	x[0] -= first
	floats.Scale(1/math.Sqrt(-first*x[0]), x)
	return first
}

// reflectBack turns eigenvectors of the tridiagonal matrix into those of the original.
func reflectBack(c engine.Call, vectors, reflectors dense.Matrix[float64]) error {
	const height = 8
	n, routines := vectors.Cols, simd.For[float64]()
	work := engine.Work{Tasks: engine.Pieces(vectors.Rows, height), Cycles: float64(vectors.Rows) * float64(n) * float64(n) / 4}
	return engine.Each(c, work, engine.Func(func(t engine.Task) {
		top, shares := t.Index*height, engine.Take[float64](t.Arena, height)
		for k := n - 2; k >= 0; k-- {
			v, rows := reflectors.View(k, k+1, 1, n-k-1), vectors.View(top, k+1, min(height, vectors.Rows-top), n-k-1)
			clear(shares)
			routines.MatVec(shares, rows, v.Data)
			for i := range rows.Rows {
				shares[i] = -shares[i]
				routines.VecMat(rows.Row(i), shares[i:], v)
			}
		}
	}))
}

// diagonalize returns t's eigenvalues and writes its vectors. Each task repeats
// the cheap iteration, to rotate a strip of columns that stays in cache.
func (t tridiagonal) diagonalize(c engine.Call, vectors dense.Matrix[float64]) ([]float64, error) {
	const widestStrip = 512
	n, values := vectors.Rows, engine.Take[float64](c.Arena, vectors.Rows)
	strips := engine.Pieces(n, widestStrip)
	width := engine.RoundUp(engine.Pieces(n, strips), 8)
	work := engine.Work{Tasks: engine.Pieces(n, width), Cycles: math.Pow(float64(n), 3)}
	return values, engine.Each(c, work, engine.Func(func(task engine.Task) {
		left, stride := task.Index*width, width+8 // a power of two would crowd the cache
		strip := dense.Of(n, stride, engine.Zeros[float64](task.Arena, n*stride)).View(0, 0, n, min(width, n-left))
		for j := range strip.Cols {
			strip.Row(left + j)[j] = 1
		}
		own := tridiagonal{slices.Clone(t.diagonal), slices.Clone(t.beside)}
		for top := 0; top < n && (c.Context == nil || c.Context.Err() == nil); {
			if !own.sweep(top, strip, task.Arena) {
				top++
			}
		}
		engine.Copy(vectors.View(0, left, n, strip.Cols), strip)
		if task.Index == 0 {
			copy(values, own.diagonal)
		}
	}))
}

// sweep is one implicit QL step with Wilkinson's shift, which always converges.
// It returns false, and does nothing, if diagonal[top] is an eigenvalue already.
func (t tridiagonal) sweep(top int, vectors dense.Matrix[float64], a *engine.Arena) bool {
	d, e, bottom := t.diagonal, t.beside, top
	for math.Abs(e[bottom]) > Epsilon[float64]()/2*max(math.Abs(d[bottom])+math.Abs(d[min(bottom+1, len(d)-1)]), 0.5) {
		bottom++
	}
	if bottom == top {
		return false
	}
	defer a.Rewind(a.Mark())
	routines, shears := simd.For[float64](), engine.Take[float64](a, 2)
	half := (d[top+1] - d[top]) / 2
	shift := d[top] - e[top]*e[top]/(half+math.Copysign(math.Hypot(half, e[top]), half))
	// Each rotation moves bulge into kept, and makes a new bulge one row higher.
	kept, bulge := d[bottom]-shift, e[bottom-1]
	for i := bottom - 1; i >= top && bulge != 0; i-- {
		length := math.Copysign(math.Hypot(kept, bulge), kept)
		cos, sin := kept/length, bulge/length
		if i+1 < bottom {
			e[i+1] = length
		}
		mixed := (d[i]-d[i+1])*sin + 2*cos*e[i]
		d[i], d[i+1], e[i] = d[i]-sin*mixed, d[i+1]+sin*mixed, cos*mixed-e[i]
		if kept = e[i]; i > top {
			bulge, e[i-1] = sin*e[i-1], cos*e[i-1]
		}
		// A rotation is three shears, none steeper than 1 since cos is not negative.
		upper, lower := vectors.View(i, 0, 1, vectors.Cols), vectors.View(i+1, 0, 1, vectors.Cols)
		shears[0], shears[1] = -sin/(1+cos), sin
		routines.VecMat(upper.Data, shears, lower)
		routines.VecMat(lower.Data, shears[1:], upper)
		routines.VecMat(upper.Data, shears, lower)
	}
	e[bottom] = 0
	return true
}
