package workload

// Headline returns the workloads that have targets: standard normal data and, but for one, σ = √d.
func Headline() []Workload {
	gram := func(n, d int) Workload { return with(rbf, "gram", normal(n, d)) }
	pair := func(kernel kernelOf, function string, n, dx, dy int) Workload {
		return with(kernel, function, normal(n, dx), normal(n, dy))
	}
	// Three columns have no low rank. Nor has one with a tiny σ, but PyTorch is slower where exp underflows.
	tiles := pair(scaledRBF(0.5), "hsic", 8192, 3, 3)
	tiles.fullRank = true
	overGonum := []Target{{"go", "gonum", 10}, {"generic", "gonum", 1}}
	return []Workload{
		gram(30, 2).aims(Target{"go", "", 10}, Target{"python", "", 2}),
		gram(256, 16).beats(3),
		gram(4096, 16).beats(4).aims(overGonum...),
		gram(4096, 128).beats(3).aims(overGonum...),
		gram(4096, 768).beats(2.2).aims(overGonum...),
		plain("center", gramMatrix(4096)).beats(2.5),
		pair(rbf, "hsic", 200, 1, 1).beats(6),
		pair(rbf, "hsic", 8192, 1, 1).beats(200),
		tiles.beats(30),
		pair(rbf, "hsic", 4096, 128, 8).beats(6),
		pair(rbf, "cka", 4096, 16, 16).beats(15),
		pair(rbf, "cka", 4096, 768, 768).beats(2.5),
		pair(linear, "cka", 8192, 256, 256).beats(1.8),
		pair(linear, "cka", 1024, 4096, 4096).beats(1.8),
		pair(rbf, "mmd", 100, 2, 2).beats(5),
		pair(rbf, "mmd", 4096, 16, 16).beats(12),
		pair(rbf, "mmd", 4096, 768, 768).beats(2),
		fourier(normal(1, 128), 1024).aims(Target{"go", "", 1.5}),
		fourier(normal(20000, 32), 1024).beats(4),
		fourier(normal(8192, 768), 2048).beats(1.2),
	}
}
