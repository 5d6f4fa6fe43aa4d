package workload

import (
	"slices"

	"github.com/fairkl/fairkl-go/bench/internal/job"
	"github.com/fairkl/fairkl-go/bench/internal/reference"
)

// functions has every function that a workload can call, by the name that the contestants know.
// Where the products are up to the contestant, its cost is only that of reading the inputs.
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
	"solve_cg":         {reference.CG, readingCost},

	"hsic_test":     {reference.HSICTest, readingCost},
	"mmd_test":      {reference.MMDTest, readingCost},
	"hsic_gradient": {reference.HSICGradient, readingCost},
	"cka_gradient":  {reference.CKAGradient, readingCost},
	"mmd_gradient":  {reference.MMDGradient, readingCost},
	"cka_matrix":    {reference.CKAMatrix, dependenceCost},
	"minibatch_cka": {reference.MinibatchCKA, readingCost},
	"stream_cka":    {reference.CKA, dependenceCost},

	"structured":        {reference.Structured, readingCost},
	"nystrom_transform": {reference.NystromFeatures, nystromFeaturesCost},

	"ridge_fit":         {reference.Ridge, readingCost},
	"ridge_predict":     {reference.Ridge, readingCost},
	"svm_fit":           {reference.SVMScores, readingCost},
	"svm_predict":       {reference.SVMLabels, readingCost},
	"logistic_fit":      {reference.Logistic, readingCost},
	"logistic_predict":  {reference.Logistic, readingCost},
	"neighbors_fit":     {reference.Neighbors, readingCost},
	"neighbors_predict": {reference.Neighbors, readingCost},
	"pca_fit":           {reference.PCA, readingCost},
	"pca_transform":     {reference.PCA, readingCost},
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

// Products returns the multiply-adds that count towards a share of the FMA peak. There are
// none for a kernel without a product, nor for a statistic that may find a low rank instead.
func (w Workload) Products() float64 {
	statistic := w.Kernel.Name == job.RBF && slices.Contains([]string{"hsic", "cka", "mmd"}, w.Function)
	lowRank := func(x Input) bool { return x.Cols <= 3 || w.Kernel.Sigma > 100*w.Inputs[0].spread }
	if w.Kernel.Name == job.Laplacian || w.Kernel.Name == job.Delta || statistic && !w.fullRank && slices.ContainsFunc(w.Inputs, lowRank) {
		return 0
	}
	return w.Cost().MultiplyAdds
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

func dependenceCost(w Workload) (c Cost) {
	rows, cols := w.Inputs[0].Rows, 0
	for _, in := range w.Inputs {
		c, cols = c.plus(symmetric(rows, in.Cols)), cols+in.Cols
	}
	switch {
	case w.Kernel.Name != job.Linear || cols >= rows:
		return c
	case w.Function == "hsic":
		return product(w.Inputs[0].Cols, w.Inputs[1].Cols, rows) // only XᵀY
	}
	return symmetric(cols, rows)
}

func mmdCost(w Workload) Cost { return symmetric(w.Inputs[0].Rows+w.Inputs[1].Rows, w.Inputs[0].Cols) }

func fourierCost(w Workload) Cost {
	return product(w.Inputs[0].Rows, w.Inputs[1].Cols, w.Inputs[0].Cols)
}

func embedCost(w Workload) Cost {
	x := w.Inputs[0]
	return product(x.Rows, w.Count, x.Cols).plus(product(x.Cols, w.Count, 0))
}

func nystromFeaturesCost(w Workload) Cost {
	n, m := w.Inputs[0].Rows, w.Inputs[1].Rows
	return pairsCost(w).plus(product(n, m, m/2))
}

func nystromCost(w Workload) Cost {
	return nystromFeaturesCost(w).plus(symmetric(w.Inputs[0].Rows, w.Inputs[1].Rows))
}

func choleskyCost(w Workload) Cost {
	n, k := w.Inputs[1].Rows, w.Inputs[1].Cols
	return symmetric(n, n/3).plus(product(n, k, n))
}
