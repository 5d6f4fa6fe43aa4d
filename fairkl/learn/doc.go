// Package learn fits the classic kernel methods: [Ridge] regression, with an
// optional [Fairness] penalty; the classifiers [Logistic], [SVM], [Perceptron]
// and [Neighbors]; and the projections [PCA] and [CCA].
//
// Rows are samples, and any [fairkl.Kernel] will do. A median bandwidth is fixed
// on the training rows. A model keeps its own copy of what it needs, never
// changes, and is safe from many goroutines.
//
// The options and the kinds of error are package fairkl's. An iteration that has
// not converged returns its last model together with [fairkl.ErrNotConverged].
// Any other error comes with a nil model.
package learn
