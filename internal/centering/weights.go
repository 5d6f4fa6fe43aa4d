package centering

// Weights returns what centering multiplies a row's sum, and the sum of all, by.
func Weights(rows int, debiased bool) (perRow, overall float64) {
	n := float64(rows)
	if debiased {
		return 1 / (n - 2), 1 / ((n - 1) * (n - 2))
	}
	return 1 / n, 1 / (n * n)
}

// UProduct returns the inner product of two symmetric matrices with zero diagonals
// after U-centering, from that of their entries, of their row sums and of their totals.
func UProduct(n, entries, rowSums, totals float64) float64 {
	return entries - 2*rowSums/(n-2) + totals/((n-1)*(n-2))
}
