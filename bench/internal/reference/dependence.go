package reference

import (
	"math"
	"slices"

	"github.com/viterin/vek"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/fairkl/fairkl-go/bench/internal/job"
	"github.com/fairkl/fairkl-go/internal/dense"
)

// HSIC checks HSIC of two samples or, without a kernel, of two symmetric Gram matrices.
func HSIC(c job.Call, in []Matrix) *Check {
	cross, norm := align(c, in[0], in[1])
	n := float64(in[0].Rows)
	pairs := n * n
	if c.Debiased {
		pairs = n * (n - 3)
	}
	return scalar(cross/pairs, norm/pairs)
}

// CKA is like HSIC.
func CKA(c job.Call, in []Matrix) *Check {
	if cross, norm := align(c, in[0], in[1]); norm > 0 {
		return scalar(cross/norm, 1)
	}
	return scalar(0, 1)
}

// moments are the sums that two Gram matrices give, off their diagonals, and those diagonals.
type moments struct {
	products        [2][2]total // only [0][0], [0][1] and [1][1]
	rows, diagonals [2][]float64
}

func newMoments(n int) *moments {
	vectors := func() [2][]float64 { return [2][]float64{make([]float64, n), make([]float64, n)} }
	return &moments{rows: vectors(), diagonals: vectors()}
}

var sidePairs = [][2]int{{0, 0}, {0, 1}, {1, 1}}

// align returns ⟨K̃, L̃⟩ and ‖K̃‖‖L̃‖.
func align(c job.Call, x, y Matrix) (cross, norm float64) {
	if x.Rows > mostPairedRows && c.Kernel.Name == job.RBF && x.Cols+y.Cols == 2 && !c.Debiased {
		return alignColumns(newBumps(c.Kernel.Sigma, x.Data), newBumps(c.KernelY.Sigma, y.Data))
	}
	var m *moments
	if c.Kernel.Name == job.Linear && c.KernelY.Name == job.Linear && x.Cols+y.Cols < x.Rows/4 {
		m = featureMoments([2]Matrix{centered(x), centered(y)})
	} else {
		m = pairMoments(x.Rows, side(c.Kernel, x), side(c.KernelY, y))
	}
	perRow, perTotal := divisors(x.Rows, c.Debiased)
	if !c.Debiased {
		for _, p := range sidePairs {
			m.products[p[0]][p[1]].add(vek.Dot(m.diagonals[p[0]], m.diagonals[p[1]]))
		}
		floats.Add(m.rows[0], m.diagonals[0])
		floats.Add(m.rows[1], m.diagonals[1])
	}
	inner := func(a, b int) float64 {
		return m.products[a][b].sum - 2*vek.Dot(m.rows[a], m.rows[b])/perRow + vek.Sum(m.rows[a])*vek.Sum(m.rows[b])/perTotal
	}
	return inner(0, 1), math.Sqrt(max(inner(0, 0), 0)) * math.Sqrt(max(inner(1, 1), 0))
}

// side returns a matrix that centers to the same as the Gram matrix of x.
func side(k job.Kernel, x Matrix) entries {
	switch k.Name {
	case "":
		return leveled(x.Rows, stored(x))
	case job.RBF:
		return leveledRBF(resolved(k, x).Sigma, x)
	case job.Linear:
		x = centered(x)
	}
	return leveled(x.Rows, gram(k, x, x))
}

func centered(x Matrix) Matrix {
	x = dense.Of(x.Rows, x.Cols, slices.Clone(x.Data[:x.Rows*x.Cols]))
	for range 2 { // the second pass removes the rounding of the first mean
		sum := make([]float64, x.Cols)
		for i := range x.Rows {
			floats.Add(sum, x.Row(i))
		}
		for i := range x.Rows {
			floats.AddScaled(x.Row(i), -1/float64(x.Rows), sum)
		}
	}
	return x
}

func pairMoments(n int, k, l entries) *moments {
	parts := eachPair(n, func() *moments { return newMoments(n) }, func(m *moments, first, end, j int) {
		var kk, kl, ll, kSum, lSum float64
		for i := first; i < end; i++ {
			a, b := k(i, j), l(i, j)
			kk, kl, ll, kSum, lSum = kk+a*a, kl+a*b, ll+b*b, kSum+a, lSum+b
			m.rows[0][i] += a
			m.rows[1][i] += b
		}
		m.rows[0][j] += kSum
		m.rows[1][j] += lSum
		m.products[0][0].add(2 * kk)
		m.products[0][1].add(2 * kl)
		m.products[1][1].add(2 * ll)
	})
	m := parts[0]
	for _, part := range parts[1:] {
		for _, p := range sidePairs {
			m.products[p[0]][p[1]].add(part.products[p[0]][p[1]].sum)
		}
		floats.Add(m.rows[0], part.rows[0])
		floats.Add(m.rows[1], part.rows[1])
	}
	for i := range n {
		m.diagonals[0][i], m.diagonals[1][i] = k(i, i), l(i, i)
	}
	return m
}

// featureMoments uses ⟨XXᵀ, YYᵀ⟩ = ‖XᵀY‖², and that the rows of XXᵀ sum to 0 for a centered X.
func featureMoments(sides [2]Matrix) *moments {
	m := newMoments(sides[0].Rows)
	for s, x := range sides {
		for i := range x.Rows {
			m.diagonals[s][i] = vek.Dot(x.Row(i), x.Row(i))
			m.rows[s][i] = -m.diagonals[s][i]
		}
	}
	for _, p := range sidePairs {
		var product mat.Dense
		product.Mul(gonum(sides[p[0]]).T(), gonum(sides[p[1]]))
		data := product.RawMatrix().Data
		m.products[p[0]][p[1]].add(vek.Dot(data, data) - vek.Dot(m.diagonals[p[0]], m.diagonals[p[1]]))
	}
	return m
}

func gonum(x Matrix) *mat.Dense { return mat.NewDense(x.Rows, x.Cols, x.Data) }
