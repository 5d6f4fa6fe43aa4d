package reference

import (
	"cmp"
	"math"
	"slices"

	"github.com/viterin/vek"
	"gonum.org/v1/gonum/floats"

	"github.com/fairkl/fairkl-go/bench/internal/job"
)

// A learner's inputs are the training rows, their targets of 0 or 1 if it needs any,
// and last the queries. It is judged by what it gives for the first of those.
const judgedQueries = 500

// judged returns the kernel from the judged queries to the training rows, and the number of all queries.
func judged(c job.Call, in []Matrix) (k Matrix, queries int) {
	last := in[len(in)-1]
	return storedGram(c.Kernel, head(last, judgedQueries), in[0]), last.Rows
}

// Ridge checks predictions, relative to the norm of the weights, which multiplies the kernel's errors.
func Ridge(c job.Call, in []Matrix) *Check {
	weights := solveRidge(storedGram(c.Kernel, in[0], in[0]), vek.Repeat(job.Regularization, in[0].Rows), in[1].Data, 1e-14)
	k, queries := judged(c, in)
	return leading(queries, apply(k, weights), vek.Norm(weights))
}

// solveRidge solves (k + diag(ridges))·x = b by conjugate gradients, with the ridges as the preconditioner.
func solveRidge(k Matrix, ridges, b []float64, tolerance float64) []float64 {
	x, r, p := make([]float64, len(b)), slices.Clone(b), vek.Div(b, ridges)
	first := vek.Dot(r, p)
	for rz := first; rz > tolerance*tolerance*first; {
		ap, previous := vek.Add(apply(k, p), vek.Mul(ridges, p)), rz
		step := rz / vek.Dot(p, ap)
		floats.AddScaled(x, step, p)
		floats.AddScaled(r, -step, ap)
		z := vek.Div(r, ridges)
		rz = vek.Dot(r, z)
		floats.AddScaledTo(p, z, rz/previous, p)
	}
	return x
}

// scoreSlack is the error allowed to a score or a probability, whose optimiser stops at a tolerance of 10⁻³.
const scoreSlack = 5e-3

// SVMScores checks the scores of a soft-margin SVM.
func SVMScores(c job.Call, in []Matrix) *Check {
	weights, bias := optimalMargin(storedGram(c.Kernel, in[0], in[0]), in[1].Data)
	k, queries := judged(c, in)
	check := leading(queries, vek.AddNumber(apply(k, weights), bias), 1)
	check.slack = scoreSlack
	return check
}

// SVMLabels checks its labels, wherever the score leaves no doubt.
func SVMLabels(c job.Call, in []Matrix) *Check {
	scores := SVMScores(c, in)
	return labels(scores.Size, scores.Values, scoreSlack)
}

// labels checks for 1 where a score is above the doubt, and for 0 where it is as far below 0.
func labels(size int, scores []float64, doubt float64) *Check {
	check := &Check{Size: size, Scale: 1}
	for i, score := range scores {
		if math.Abs(score) > doubt {
			check.Positions, check.Values = append(check.Positions, i), append(check.Values, indicator(score > 0))
		}
	}
	return check
}

// optimalMargin solves the dual, moving weight between the two rows that most violate its conditions.
func optimalMargin(k Matrix, targets []float64) (weights []float64, bias float64) {
	weights = make([]float64, k.Rows)
	most := vek.MulNumber(targets, job.Regularization)
	least := vek.SubNumber(most, job.Regularization)
	miss := tabulate(k.Rows, func(i int) float64 { return 2*targets[i] - 1 })
	for {
		up, down, high, low := 0, 0, math.Inf(-1), math.Inf(1)
		for i, w := range weights {
			if miss[i] > high && w < most[i] {
				up, high = i, miss[i]
			}
			if miss[i] < low && w > least[i] {
				down, low = i, miss[i]
			}
		}
		if high-low < 1e-5 {
			return weights, (high + low) / 2
		}
		ku, kd := k.Row(up), k.Row(down)
		step := min((high-low)/(ku[up]+kd[down]-2*ku[down]), most[up]-weights[up], weights[down]-least[down])
		weights[up], weights[down] = weights[up]+step, weights[down]-step
		floats.AddScaled(miss, -step, ku)
		floats.AddScaled(miss, step, kd)
	}
}

// Logistic checks the probabilities of both classes under a logistic regression.
func Logistic(c job.Call, in []Matrix) *Check {
	weights, bias := optimalOdds(storedGram(c.Kernel, in[0], in[0]), in[1].Data)
	k, queries := judged(c, in)
	var both []float64
	for _, f := range apply(k, weights) {
		both = append(both, sigmoid(-f-bias), sigmoid(f+bias))
	}
	check := leading(2*queries, both, 1)
	check.slack = scoreSlack
	return check
}

func sigmoid(score float64) float64 { return 1 / (1 + math.Exp(-score)) }

// optimalOdds takes Newton's steps. Each is a ridge regression with a ridge for each row, and weights that sum to 0.
func optimalOdds(k Matrix, targets []float64) (weights []float64, bias float64) {
	n := k.Rows
	scores, ones := make([]float64, n), vek.Ones(n)
	for moved := 1.0; moved > 1e-3; { // the error that is left is about its square
		ridges, aims := make([]float64, n), make([]float64, n)
		for i, score := range scores {
			p := sigmoid(score)
			ridges[i], aims[i] = 1/(job.Regularization*p*(1-p)), score+(targets[i]-p)/(p*(1-p))
		}
		weights = solveRidge(k, ridges, aims, 1e-7)
		level := solveRidge(k, ridges, ones, 1e-7)
		bias = vek.Sum(weights) / vek.Sum(level)
		floats.AddScaled(weights, -bias, level)
		next := vek.AddNumber(apply(k, weights), bias)
		scores, moved = next, floats.Distance(scores, next, math.Inf(1))
	}
	return weights, bias
}

// Neighbors checks the vote of the Count nearest rows under an RBF kernel, unless the next is as near.
func Neighbors(c job.Call, in []Matrix) *Check {
	k, queries := judged(c, in)
	votes := make([]float64, k.Rows)
	for i := range votes {
		order, near := upTo(k.Cols), k.Row(i)
		slices.SortFunc(order, func(a, b int) int { return cmp.Compare(near[b], near[a]) })
		if near[order[c.Count-1]]-near[order[c.Count]] > 2e-5 {
			for _, j := range order[:c.Count] {
				votes[i] += 2*in[1].Data[j] - 1
			}
		}
	}
	return labels(queries, votes, 0)
}

// PCA checks the projection on Count components, after which the eigenvalues must fall several times over.
func PCA(c job.Call, in []Matrix) *Check {
	a := storedGram(c.Kernel, in[0], in[0])
	means := rowMeans(a)
	basis := topSubspace(centerOn(means, a), c.Count)
	k, queries := judged(c, in)
	projected := dots(centerOn(means, k), basis)
	return rotated(queries, c.Count, throughInverse(dots(basis, dots(basis, a)), projected.Row))
}

// topSubspace returns orthonormal rows that span the top eigenvectors, by subspace iteration.
func topSubspace(a Matrix, count int) Matrix {
	basis := head(a, count)
	for moved := 1.0; moved > 1e-12; {
		next := transposed(dots(a, basis))
		moved = 0
		for i := range count {
			v := next.Row(i)
			removeAlong(v, head(next, i))
			vek.DivNumber_Inplace(v, vek.Norm(v))
			moved = max(moved, vek.Norm(removeAlong(slices.Clone(v), basis)))
		}
		basis = next
	}
	return basis
}

func removeAlong(v []float64, basis Matrix) []float64 {
	for i := range basis.Rows {
		floats.AddScaled(v, -vek.Dot(v, basis.Row(i)), basis.Row(i))
	}
	return v
}
