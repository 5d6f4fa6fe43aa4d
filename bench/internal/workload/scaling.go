package workload

import "slices"

// Ladder is one function at shapes that differ a little from each to the next.
type Ladder struct {
	Name  string
	Rungs []Workload
}

var shaped = []struct {
	name string
	at   func(n, d int) Workload
}{
	{"gram", func(n, d int) Workload { return with(rbf, "gram", normal(n, d)) }},
	{"hsic", func(n, d int) Workload { return with(rbf, "hsic", normal(n, d), normal(n, d)) }},
	{"cka/linear", func(n, d int) Workload { return with(linear, "cka", normal(n, d), normal(n, d)) }},
	{"mmd", func(n, d int) Workload { return with(rbf, "mmd", normal(n, d), normal(n, d)) }},
	{"fourier", func(n, d int) Workload { return fourier(normal(n, d), 512) }},
}

// Ladders returns each function over its rows, and over its columns.
func Ladders() (all []Ladder) {
	for _, f := range shaped {
		rows, cols := Ladder{Name: f.name + "/rows"}, Ladder{Name: f.name + "/columns"}
		for _, n := range rungs(32, 2048) {
			rows.Rungs = append(rows.Rungs, f.at(n, 16))
		}
		for _, d := range rungs(1, 1024) {
			cols.Rungs = append(cols.Rungs, f.at(512, d))
		}
		all = append(all, rows, cols)
	}
	return all
}

// rungs grow by an eighth, and include each power of two with its neighbours, where blocking and caches change.
func rungs(first, last int) (sizes []int) {
	for n := first; n < last; n += max(n/8, 1) {
		sizes = append(sizes, n)
	}
	for n := 2 * first; n <= last; n *= 2 {
		sizes = append(sizes, n-1, n, n+1)
	}
	slices.Sort(sizes)
	return slices.Compact(sizes)
}

// Large returns workloads that should keep two threads busy.
func Large() (all []Workload) {
	for _, f := range shaped {
		all = append(all, f.at(8192, 16).unchecked(), f.at(4096, 256).unchecked())
	}
	return all
}

// Tenfold returns statistics in pairs, the second with ten times the rows.
func Tenfold() (all [][2]Workload) {
	for _, f := range shaped {
		if small := f.at(3000, 16); slices.Contains([]string{"hsic", "cka", "mmd"}, small.Function) {
			all = append(all, [2]Workload{small, f.at(30000, 16).unchecked()})
		}
	}
	return all
}

// Longest returns a statistic whose Gram matrix would take 40 GB in float32.
func Longest() Workload { return with(rbf, "mmd", normal(50000, 16), normal(50000, 16)).unchecked() }

// FilePart returns the embedding of some rows, which a large file repeats.
func FilePart() Workload { return with(medianRBF, "embed", normal(4096, 1024)).counting(256) }

func (w Workload) unchecked() Workload {
	w.Unchecked = true
	return w
}
