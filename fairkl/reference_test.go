package fairkl_test

import (
	"math"
	"slices"

	"github.com/fairkl/fairkl-go/fairkl"
)

// The definitions in plain float64, on whole matrices, with the oracle's scales.

type table [][]float64

func tabulate(rows, cols int, entry func(i, j int) float64) table {
	t := make(table, rows)
	for i := range t {
		t[i] = make([]float64, cols)
		for j := range t[i] {
			t[i][j] = entry(i, j)
		}
	}
	return t
}

func tableOf[F fairkl.Float](m fairkl.Matrix[F]) table { return tabulate(m.Rows, m.Cols, m.At) }

// sumOf adds pairwise, which keeps the reference's own error out of the way.
func sumOf(from, to int, term func(i int) float64) (sum float64) {
	if to-from > 16 {
		return sumOf(from, (from+to)/2, term) + sumOf((from+to)/2, to, term)
	}
	for i := from; i < to; i++ {
		sum += term(i)
	}
	return sum
}

func (t table) sum(term func(i, j int) float64) float64 {
	return sumOf(0, len(t), func(i int) float64 {
		return sumOf(0, len(t[i]), func(j int) float64 { return term(i, j) })
	})
}

func (t table) at(i, j int) float64 { return t[i][j] }

func (t table) apply(f func(float64) float64) table {
	return tabulate(len(t), len(t[0]), func(i, j int) float64 { return f(t[i][j]) })
}

func (t table) bounds() (least, greatest float64) {
	all := slices.Concat(t...)
	return slices.Min(all), slices.Max(all)
}

func (t table) longestRow() float64 {
	var longest float64
	for _, row := range t {
		longest = max(longest, math.Sqrt(products(table{row}, table{row})[0][0]))
	}
	return longest
}

func products(x, y table) table {
	return tabulate(len(x), len(y), func(i, j int) (sum float64) {
		for k, v := range x[i] {
			sum += v * y[j][k]
		}
		return sum
	})
}

func distances(x, y table) table {
	return tabulate(len(x), len(y), func(i, j int) (sum float64) {
		for k, v := range x[i] {
			sum += (v - y[j][k]) * (v - y[j][k])
		}
		return sum
	})
}

// referenceKernel is a kernel beside its definition.
type referenceKernel struct {
	fairkl.Kernel
	// gram returns the matrix and its scale.
	gram func(x, y table) (table, float64)
	// shifted returns a Gram matrix less whatever centering removes, chosen to keep digits.
	shifted func(x table) table
}

func referenceRBF(sigma float64) referenceKernel {
	exponents := func(x, y table) table {
		return distances(x, y).apply(func(d float64) float64 { return -d / sigma / sigma / 2 })
	}
	return referenceKernel{
		Kernel: fairkl.RBF(sigma),
		gram:   func(x, y table) (table, float64) { return exponents(x, y).apply(math.Exp), 1 },
		shifted: func(x table) table {
			t := exponents(x, x)
			if least, _ := t.bounds(); least > -1 {
				return t.apply(math.Expm1)
			}
			return t.apply(math.Exp)
		},
	}
}

func referencePolynomial(degree int, coef0, scale float64) referenceKernel {
	k := referenceKernel{Kernel: fairkl.ScaledPolynomial(degree, coef0, scale)}
	power := func(dot float64) float64 { return math.Pow(scale*dot+coef0, float64(degree)) }
	k.gram = func(x, y table) (table, float64) {
		return products(x, y).apply(power), math.Pow(scale*x.longestRow()*y.longestRow()+math.Abs(coef0), float64(degree))
	}
	k.shifted = func(x table) table {
		if degree == 1 {
			origin := x[len(x)/2]
			x = tabulate(len(x), len(origin), func(i, j int) float64 { return x[i][j] - origin[j] })
		}
		return products(x, x).apply(power)
	}
	return k
}

func centered(k table, debiased bool) table {
	n := float64(len(k))
	perRow, overall := n, n*n
	if debiased {
		perRow, overall = n-2, (n-1)*(n-2)
	}
	zeroDiagonal := func(entry func(i, j int) float64) table {
		return tabulate(len(k), len(k), func(i, j int) float64 {
			if debiased && i == j {
				return 0
			}
			return entry(i, j)
		})
	}
	k = zeroDiagonal(k.at)
	rows, cols, all := make([]float64, len(k)), make([]float64, len(k)), k.sum(k.at)
	for i := range k {
		rows[i] = sumOf(0, len(k), func(j int) float64 { return k[i][j] })
		cols[i] = sumOf(0, len(k), func(j int) float64 { return k[j][i] })
	}
	return zeroDiagonal(func(i, j int) float64 { return k[i][j] - (rows[i]+cols[j])/perRow + all/overall })
}

// referenceHSIC returns HSIC and its scale. Their ratio is CKA.
func referenceHSIC(k, l table, debiased bool) (value, scale float64) {
	k, l = centered(k, debiased), centered(l, debiased)
	inner := func(a, b table) float64 { return a.sum(func(i, j int) float64 { return a[i][j] * b[i][j] }) }
	pairs := len(k) * len(k)
	if debiased {
		pairs = len(k) * (len(k) - 3)
	}
	return inner(k, l) / float64(pairs), math.Sqrt(inner(k, k)) * math.Sqrt(inner(l, l)) / float64(pairs)
}

// referenceMMD takes the Gram matrix of both samples, of which the first has n rows.
func referenceMMD(k table, n int, debiased bool) (value, scale float64) {
	sizes := map[bool]float64{true: float64(n), false: float64(len(k) - n)}
	within, across := [2]float64{sizes[false], sizes[true]}, sizes[true]*sizes[false]
	for s, size := range within {
		if within[s] *= size; debiased {
			within[s] -= size
		}
	}
	least, greatest := k.bounds()
	return k.sum(func(i, j int) float64 {
		switch {
		case (i < n) != (j < n):
			return -k[i][j] / across
		case debiased && i == j:
			return 0
		case i < n:
			return k[i][j] / within[1]
		}
		return k[i][j] / within[0]
	}), (greatest - least) / 10
}

func referenceMedian(x table) float64 {
	var all []float64
	for i, row := range distances(x, x).apply(math.Sqrt) {
		all = append(all, row[:i]...)
	}
	slices.Sort(all)
	for _, values := range [][]float64{all, slices.DeleteFunc(slices.Clone(all), func(d float64) bool { return d == 0 })} {
		if n := len(values); n > 0 && values[n/2] > 0 {
			return (values[(n-1)/2] + values[n/2]) / 2
		}
	}
	return 1
}
