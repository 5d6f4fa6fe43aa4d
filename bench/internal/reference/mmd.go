package reference

import "github.com/fairkl/fairkl-go/bench/internal/job"

// MMD checks the squared discrepancy of two samples under an RBF kernel or,
// without a kernel, of the matrices Kxx, Kyy and Kxy.
func MMD(c job.Call, in []Matrix) *Check {
	sizes := [2]int{in[0].Rows, in[1].Rows}
	n, all := sizes[0], sizes[0]+sizes[1]
	var k entries
	if c.Kernel.Name == job.RBF {
		k = leveledRBF(resolved(c.Kernel, in...).Sigma, pooled(in))
	} else {
		k = leveled(all, joined(in[0], in[1], in[2]))
	}
	sample := func(i int) int { return min(i/n, 1) }

	type sums struct {
		blocks          [3]total // below the diagonal: xx, xy, yy
		least, greatest float64
	}
	parts := eachPair(all, func() *sums { return new(sums) }, func(s *sums, first, end, j int) {
		for i := first; i < end; i++ {
			value := k(i, j)
			s.blocks[sample(i)+sample(j)].add(value)
			s.least, s.greatest = min(s.least, value), max(s.greatest, value)
		}
	})
	var blocks [3]float64
	var least, greatest float64 // leveled entries lie on both sides of 0
	for _, part := range parts {
		for b := range blocks {
			blocks[b] += part.blocks[b].sum
		}
		least, greatest = min(least, part.least), max(greatest, part.greatest)
	}
	var traces [2]total
	for i := range all {
		traces[sample(i)].add(k(i, i))
		greatest = max(greatest, k(i, i))
	}

	value := -2 * blocks[1] / float64(sizes[0]) / float64(sizes[1])
	for s, size := range sizes {
		if size := float64(size); c.Debiased {
			value += 2 * blocks[2*s] / (size * (size - 1))
		} else {
			value += (2*blocks[2*s] + traces[s].sum) / (size * size)
		}
	}
	return scalar(value, (greatest-least)/10)
}

// joined returns the lower triangle of the Gram matrix of both samples together.
func joined(kxx, kyy, kxy Matrix) entries {
	n := kxx.Rows
	return func(i, j int) float64 {
		switch {
		case i < n:
			return kxx.Row(i)[j]
		case j < n:
			return kxy.Row(j)[i-n]
		}
		return kyy.Row(i - n)[j-n]
	}
}
