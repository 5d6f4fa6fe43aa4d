// Package fairkl computes kernel matrices, the statistics built on them, and
// random features, fast and accurately, on any CPU.
//
// Rows are samples. Every function is generic over float32 and float64, takes
// its kernel as a value, and returns an error rather than panic on bad input:
//
//	x := fairkl.FromDense(activations)
//	q := fairkl.Column(sensitive)
//	cka, err := fairkl.CKA(fairkl.RBFMedian(), fairkl.Linear(), x, q, fairkl.Debiased())
//
// Inputs are never changed or kept, and all calls are safe from many
// goroutines. Statistics take O(n·d) memory: none stores an n × n matrix.
//
// # Where to look
//
//   - Data: a [Matrix] views it, by [FromSlice], [Column] or [FromDense].
//   - Kernels: [RBF], [Linear] and the other constructors of a [Kernel], which [Sum] and [Product] combine.
//   - Matrices: [Gram], [CrossGram], [Center], [MulGram], [Eigen] and [CheckMercer].
//   - Statistics: [HSIC], [CKA] and [MMD]; p-values from [HSICTest] and [MMDTest]; derivatives from [CKAGradient].
//   - Many layers or batches: [CKAMatrix], [LinearStream] and [MinibatchCKA].
//   - Features: [FeatureMap], and statistics from them in linear time, such as [ApproximateMMD].
//   - Linear systems: [SolveCholesky] and [SolveCG].
//   - Estimator, threads, cancellation and memory: [Option].
//   - Regression, classification and kernel PCA: package [github.com/fairkl/fairkl-go/fairkl/learn].
//
// # Accuracy
//
// Results are within 10⁻⁵ in float32, and 10⁻¹¹ in float64, of their
// definitions evaluated in extended precision, relative to their natural scale.
// That holds for data far from the origin, with outliers, and at any bandwidth,
// but for a few extreme cases in float64 that docs/accuracy.md describes.
// On one back end the bits of a result do not depend on the number of threads.
//
// # Back ends
//
// The fastest of AVX-512, AVX2, NEON and pure Go is chosen at start-up; see
// [Backend]. The build tags purego and noasm leave out all assembly.
package fairkl
