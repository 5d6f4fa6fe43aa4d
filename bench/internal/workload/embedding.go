package workload

// Embedding returns transforms by feature maps that are built beforehand.
func Embedding() []Workload {
	// The weights and the phases are for the peers, whose features are dense.
	wide := normal(8192, 768)
	all := []Workload{with(rbf, "structured", fourier(wide, 2048).Inputs...).counting(2048).beats(5)}
	for _, shape := range [][2]int{{128, 1024}, {768, 2048}} {
		for _, rows := range []int{1, 8, 64} {
			all = append(all, fourier(normal(rows, shape[0]), shape[1]).beats(1))
		}
	}
	nystrom := func(cols, landmarks int) Workload {
		return with(scaledRBF(0.7), "nystrom_transform", normal(8192, cols), normal(landmarks, cols)).outruns("sklearn", 2)
	}
	return append(all, nystrom(32, 256), nystrom(768, 1024))
}
