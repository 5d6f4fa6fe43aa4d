package workload

import "slices"

// Answers returns the p-values, the gradients, the audits of one column, and CKA of layers and streams.
func Answers() []Workload {
	test := func(function string) Workload {
		return with(rbf, function, normal(1000, 8), normal(1000, 8)).counting(1000).outruns("hyppo", 100)
	}
	all := []Workload{test("hsic_test"), test("mmd_test").outruns("numpy", 1.5)}

	for _, statistic := range []string{"hsic", "cka", "mmd"} {
		x := grouped(4096, 16)
		all = append(all, with(rbf, statistic+"_gradient", x, x).outruns("jax", 5).
			within(with(rbf, statistic, x, x), Limit{"go", "go", 3}, Limit{"python", "python", 3}))
	}

	for _, statistic := range []string{"hsic", "cka"} {
		for _, sensitive := range []source{grouped, binary} {
			audit := func(rows int) Workload { return with(rbf, statistic, grouped(rows, 1), sensitive(rows, 1)) }
			million := audit(1_000_000).within(audit(8192).beats(200), Limit{"go", "", 1}, Limit{"python", "", 1})
			million.Alone, million.MostBytes = true, 300e6
			all = append(all, million)
		}
		all = append(all, with(rbf, statistic, grouped(4096, 128), categories(4096, 1)).beats(6))
	}

	layers := func(count, rows, cols int) []Input { return slices.Repeat([]Input{grouped(rows, cols)}, count) }
	return append(all,
		with(rbf, "cka_matrix", layers(6, 2048, 64)...).beats(2),
		with(linear, "cka_matrix", layers(6, 4096, 128)...).beats(1.8),
		with(linear, "minibatch_cka", layers(6, 4096, 512)...).counting(256).debiased(true).beats(1.8),
		with(linear, "stream_cka", layers(2, 32768, 128)...).counting(256).beats(1.8),
	)
}
