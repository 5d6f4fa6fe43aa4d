package workload

import "github.com/fairkl/fairkl-go/bench/internal/job"

// Learning returns the Gram matrices of the further kernels, and the learners that scikit-learn has too.
func Learning() (all []Workload) {
	for _, k := range []job.Kernel{
		{Name: job.Laplacian, Sigma: 16},
		{Name: job.Matern, Sigma: 4, Nu: 0.5}, {Name: job.Matern, Sigma: 4, Nu: 1.5}, {Name: job.Matern, Sigma: 4, Nu: 2.5},
		{Name: job.Cosine}, {Name: job.Arcsine}, {Name: job.NTK, Depth: 3},
	} {
		all = append(all, with(fixed(k), "gram", normal(4096, 16)).beats(3))
	}
	all = append(all, with(fixed(job.Kernel{Name: job.Delta}), "gram", categories(4096, 16)).beats(3))

	const rows, cols = 5000, 16
	learner := func(name, use string, count int, inputs ...Input) {
		all = append(all,
			with(rbf, name+"_fit", inputs...).counting(count).aims(Target{"go", "", 1}),
			with(rbf, name+"_"+use, inputs...).counting(count).aims(Target{"go", "", 2}))
	}
	labeled := []Input{grouped(rows, cols), binary(rows, 1), grouped(rows, cols)}
	learner("ridge", "predict", 0, labeled...)
	learner("svm", "predict", 0, labeled...)
	learner("logistic", "predict", 0, labeled...)
	learner("neighbors", "predict", 5, labeled...)
	// The spectrum has a gap after one component for each column, so the answer is well defined.
	learner("pca", "transform", cols, normal(rows, cols), normal(rows, cols))
	return all
}
