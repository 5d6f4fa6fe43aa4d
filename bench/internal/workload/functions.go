package workload

import (
	"github.com/fairkl/fairkl-go/bench/internal/job"
	"github.com/fairkl/fairkl-go/bench/internal/reference"
)

// functions has every function that a workload can call, by the name that the contestants know.
var functions = map[string]struct {
	check func(job.Call, []reference.Matrix) *reference.Check
	cost  func(Workload) Cost
}{
	"gram":             {reference.Gram, pairsCost},
	"distances":        {reference.Distances, pairsCost},
	"median":           {reference.Median, pairsCost},
	"center":           {reference.Center, readingCost},
	"centering_matrix": {reference.CenteringMatrix, centeringMatrixCost},
	"hsic":             {reference.HSIC, dependenceCost},
	"cka":              {reference.CKA, dependenceCost},
	"mmd":              {reference.MMD, mmdCost},
	"hsic_from_gram":   {reference.HSIC, readingCost},
	"cka_from_gram":    {reference.CKA, readingCost},
	"mmd_from_gram":    {reference.MMD, readingCost},
	"fourier":          {reference.Fourier, fourierCost},
	"embed":            {reference.Embed, embedCost},
	"nystrom":          {reference.Nystrom, nystromCost},
	"solve_cholesky":   {reference.Cholesky, choleskyCost},
	"solve_cg":         {reference.CG, readingCost}, // the number of iterations is up to the contestant
}

// Cost is the work that a job cannot avoid. A symmetric matrix counts half.
type Cost struct {
	MultiplyAdds float64 // of its matrix products
	Entries      float64 // kernel values or features that it computes or reads
}

// Operations is all of w's work in one number. An entry, whether of an input or
// of its Cost, weighs as much as the dozen multiply-adds of an exp or a cos.
func (w Workload) Operations() float64 {
	all := w.Cost().plus(readingCost(w))
	return all.MultiplyAdds + 12*all.Entries
}

func (c Cost) plus(other Cost) Cost {
	return Cost{c.MultiplyAdds + other.MultiplyAdds, c.Entries + other.Entries}
}

func product(rows, cols, depth int) Cost {
	entries := float64(rows) * float64(cols)
	return Cost{entries * float64(depth), entries}
}

func symmetric(rows, depth int) Cost {
	whole := product(rows, rows, depth)
	return Cost{whole.MultiplyAdds / 2, whole.Entries / 2}
}

func pairsCost(w Workload) Cost {
	x := w.Inputs[0]
	if len(w.Inputs) == 1 {
		return symmetric(x.Rows, x.Cols)
	}
	return product(x.Rows, w.Inputs[1].Rows, x.Cols)
}

func readingCost(w Workload) (c Cost) {
	for _, in := range w.Inputs {
		c = c.plus(product(in.Rows, in.Cols, 0))
	}
	return c
}

func centeringMatrixCost(w Workload) Cost { return product(w.Count, w.Count, 0) }

func dependenceCost(w Workload) Cost {
	x, y := w.Inputs[0], w.Inputs[1]
	if w.Kernel.Name == job.Linear && x.Cols+y.Cols < x.Rows {
		if w.Function == "hsic" {
			return product(x.Cols, y.Cols, x.Rows) // only XᵀY
		}
		return symmetric(x.Cols+y.Cols, x.Rows)
	}
	return symmetric(x.Rows, x.Cols).plus(symmetric(y.Rows, y.Cols))
}

func mmdCost(w Workload) Cost { return symmetric(w.Inputs[0].Rows+w.Inputs[1].Rows, w.Inputs[0].Cols) }

func fourierCost(w Workload) Cost {
	return product(w.Inputs[0].Rows, w.Inputs[1].Cols, w.Inputs[0].Cols)
}

func embedCost(w Workload) Cost {
	x := w.Inputs[0]
	return product(x.Rows, w.Count, x.Cols).plus(product(x.Cols, w.Count, 0))
}

func nystromCost(w Workload) Cost {
	n, m := w.Inputs[0].Rows, w.Inputs[1].Rows
	return pairsCost(w).plus(product(n, m, m/2)).plus(symmetric(n, m))
}

func choleskyCost(w Workload) Cost {
	n, k := w.Inputs[1].Rows, w.Inputs[1].Cols
	return symmetric(n, n/3).plus(product(n, k, n))
}
