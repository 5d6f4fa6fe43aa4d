package workload

import (
	"math"
	"math/big"
	"math/bits"
	"math/rand/v2"

	"github.com/fairkl/fairkl-go/internal/median"
)

const maxRows, maxCols = 20000, 4096

// families lists how many workloads of each kind a sweep has.
var families = []struct {
	count int
	draw  func(d drawer) Workload
}{
	{8, func(d drawer) Workload { return with(d.bandwidth(), "gram", d.sample()) }},
	{6, func(d drawer) Workload { return with(d.bandwidth(), "gram", d.twoSamples()...) }},
	{2, func(d drawer) Workload { return with(linear, "gram", d.sample()) }},
	{2, func(d drawer) Workload { return with(polynomial(2+d.IntN(2)), "gram", d.sample()) }},
	{2, func(d drawer) Workload { return with(polynomial(3), "gram", d.twoSamples()...) }},
	{2, func(d drawer) Workload { return plain("distances", d.twoSamples()...) }},
	{3, func(d drawer) Workload { return plain("median", d.sample()) }},

	{2, func(d drawer) Workload { return plain("center", gramMatrix(d.rows())) }},
	{2, func(d drawer) Workload { return plain("center", gramMatrix(d.rows())).debiased(true) }},
	{1, func(d drawer) Workload { return plain("centering_matrix").counting(d.rows()) }},

	{7, func(d drawer) Workload { return with(d.bandwidth(), "hsic", d.paired()...).debiased(d.coin()) }},
	{7, func(d drawer) Workload { return with(d.bandwidth(), "cka", d.paired()...).debiased(d.coin()) }},
	{3, func(d drawer) Workload { return with(linear, "hsic", d.paired()...).debiased(d.coin()) }},
	{5, func(d drawer) Workload { return with(linear, "cka", d.paired()...).debiased(d.coin()) }},
	{9, func(d drawer) Workload { return with(d.bandwidth(), "mmd", d.twoSamples()...).debiased(d.coin()) }},
	{2, func(d drawer) Workload { return plain("hsic_from_gram", d.twoGrams()...) }},
	{3, func(d drawer) Workload { return plain("cka_from_gram", d.twoGrams()...).debiased(d.coin()) }},
	{2, func(d drawer) Workload {
		n, m := d.rows(), d.rows()
		return plain("mmd_from_gram", gramMatrix(n), gramMatrix(m), precomputed(n, m, 0)).debiased(d.coin())
	}},

	{5, func(d drawer) Workload { return fourier(normal(d.size(1, maxRows), d.cols()), d.size(16, maxCols)) }},
	{3, func(d drawer) Workload { // few rows, so mostly the drawing of weights
		return with(rbf, "embed", normal(d.size(2, 64), d.cols())).counting(d.size(1024, 8192))
	}},
	{3, func(d drawer) Workload {
		cols := d.size(16, maxCols)
		return with(scaledRBF(0.7), "nystrom", normal(d.rows(), cols), normal(d.size(8, 512), cols))
	}},
	{4, func(d drawer) Workload { return plain("solve_cholesky", d.equations()...) }},
	{4, func(d drawer) Workload { return plain("solve_cg", d.equations()...) }},

	{1, func(d drawer) Workload { return with(d.bandwidth(), "gram", pixels.head(d.part(pixels))) }},
	{1, func(d drawer) Workload { return with(d.bandwidth(), "gram", health.head(d.part(health))) }},
	{2, func(d drawer) Workload { return d.realDependence(pixels, digit) }},
	{2, func(d drawer) Workload { return d.realDependence(visits, health) }},
	{1, func(d drawer) Workload { return d.realMMD(pixels) }},
	{1, func(d drawer) Workload { return d.realMMD(health) }},
}

// Sweep returns workloads that nobody tuned to, drawn from the seed.
func Sweep(seed uint64) []Workload {
	// Statistics at the most rows are beyond the bound on cost, so there are just these two.
	all := []Workload{
		with(rbf, "hsic", visits.head(visits.rows), health.head(health.rows)),
		with(rbf, "mmd", normal(19997, 3), normal(11, 3)),
	}
	seen := map[string]bool{}
	for i, family := range families {
		d := drawer{rand.New(rand.NewPCG(seed, uint64(i)))}
		for left := family.count; left > 0; {
			if w := family.draw(d); w.affordable() && w.exact() && !seen[w.Name()] {
				all, seen[w.Name()] = append(all, w), true
				left--
			}
		}
	}
	return all
}

// affordable keeps the slowest contestant to about a second, and the inputs to 128 MB.
func (w Workload) affordable() bool {
	cost := w.Cost()
	return cost.MultiplyAdds <= 4e9 && cost.Entries <= 2.5e7 && readingCost(w).Entries <= 1.6e7
}

// exact rules out a median over so many rows that we would sample it while the peers do not.
func (w Workload) exact() bool {
	if !w.Kernel.Median() && w.Function != "median" {
		return true
	}
	rows := w.Inputs[0].Rows
	if pools := w.Function == "gram" || w.Function == "mmd"; pools && len(w.Inputs) == 2 {
		rows += w.Inputs[1].Rows
	}
	return rows <= median.ExactRows
}

type drawer struct{ *rand.Rand }

func (d drawer) coin() bool { return d.IntN(2) == 0 }

// size is uniform on a logarithmic scale. A third become primes, and a third powers of two.
func (d drawer) size(least, most int) int {
	n := int(float64(least) * math.Pow(float64(most+1)/float64(least), d.Float64()))
	switch d.IntN(3) {
	case 0:
		for n > least && !big.NewInt(int64(n)).ProbablyPrime(0) {
			n--
		}
	case 1:
		n = min(max(1<<(bits.Len(uint(n+n/2))-1), least), most)
	}
	return n
}

func (d drawer) rows() int          { return d.size(8, maxRows) }
func (d drawer) cols() int          { return d.size(1, maxCols) }
func (d drawer) part(c columns) int { return d.size(200, c.rows) }

func (d drawer) source() source {
	return []source{normal, normal, normal, far, clusters, outlier}[d.IntN(6)]
}

// bandwidth's narrow choice puts typical kernel values near e⁻⁴⁴, whose products are subnormal in float32.
func (d drawer) bandwidth() kernelOf {
	return []kernelOf{rbf, rbf, medianRBF, scaledRBF(0.15), scaledRBF(1000)}[d.IntN(5)]
}

func (d drawer) sample() Input { return d.source()(d.rows(), d.cols()) }

func (d drawer) twoSamples() []Input {
	data, cols := d.source(), d.cols()
	return []Input{data(d.rows(), cols), data(d.rows(), cols)}
}

func (d drawer) paired() []Input {
	x := d.sample()
	return []Input{x, normal(x.Rows, d.cols())}
}

func (d drawer) twoGrams() []Input {
	k := gramMatrix(d.rows())
	return []Input{k, k}
}

func (d drawer) equations() []Input {
	n := d.rows()
	return []Input{system(n), normal(n, []int{1, d.size(2, 64)}[d.IntN(2)])}
}

func (d drawer) realDependence(x, y columns) Workload {
	n := d.part(x)
	return with(d.bandwidth(), []string{"hsic", "cka"}[d.IntN(2)], x.head(n), y.head(n)).debiased(d.coin())
}

func (d drawer) realMMD(c columns) Workload {
	return with(d.bandwidth(), "mmd", c.head(d.part(c)), c.tail(d.part(c))).debiased(d.coin())
}
